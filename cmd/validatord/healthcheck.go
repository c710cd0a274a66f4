package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/validatord/validatord/server"
)

func healthcheckCommand() *cobra.Command {
	var addr string
	var useTLS bool
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:   "healthcheck",
		Short: "Exit 0 if a running server is ready, and 1 if not",
		Long: "Exit 0 if a running server is ready, and 1 if not.\n\n" +
			"It reads the same variables as serve, so in the server's container it needs no flags.",
		Args:    cobra.NoArgs,
		PreRunE: readEnvironment,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, cancel := context.WithTimeout(cmd.Context(), timeout)
			defer cancel()
			if err := askReady(ctx, addr, useTLS); err != nil {
				complain(cmd.ErrOrStderr(), err)
				return exit(exitInvalid)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&addr, "http-addr", server.DefaultConfig().HTTPAddr,
		"the server's HTTP listener: HOST:PORT or unix:PATH")
	cmd.Flags().BoolVar(&useTLS, "tls", os.Getenv("VALIDATORD_TLS_CERT_FILE") != "",
		"speak TLS, without verifying the server, as a kubelet's probe does")
	cmd.Flags().DurationVar(&timeout, "timeout", 2*time.Second, "time to wait")
	return cmd
}

func askReady(ctx context.Context, addr string, useTLS bool) error {
	network, address := server.SplitAddr(addr)
	transport := &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, address)
		},
		//nolint:gosec // It sends nothing, and the certificate names a Service.
		TLSClientConfig:   &tls.Config{InsecureSkipVerify: true},
		DisableKeepAlives: true,
	}
	url := "http://localhost/readyz"
	if useTLS {
		url = "https://localhost/readyz"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return fmt.Errorf("asking %s: %w", addr, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s is not ready: %s", addr, response.Status)
	}
	return nil
}
