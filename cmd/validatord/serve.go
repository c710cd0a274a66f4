package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/klog/v2"

	"github.com/validatord/validatord/server"
	"github.com/validatord/validatord/server/quotawatch"
)

type serveOptions struct {
	config                             server.Config
	admissionMode, logLevel, logFormat *choice
	enforceQuotas                      bool
	kubeconfig, instanceTypes          string
}

func serveCommand() *cobra.Command {
	o := &serveOptions{config: server.DefaultConfig()}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve gRPC, REST and the admission webhook",
		Long: "Serve gRPC, REST and the admission webhook.\n\n" +
			"Each flag is also a variable: VALIDATORD_HTTP_ADDR for --http-addr, and so on.",
		Args:    cobra.NoArgs,
		PreRunE: readEnvironment,
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.serve(cmd) },
	}
	addServerFlags(cmd.Flags(), &o.config)
	cmd.Flags().StringVar(&o.instanceTypes, "instance-types", "",
		"file with the output of 'aws ec2 describe-instance-types', in place of the built-in table")
	o.admissionMode = addChoice(cmd, "admission-mode", "", "what the webhook does on an error", "deny", "warn")
	cmd.Flags().BoolVar(&o.enforceQuotas, "enforce-quotas", false,
		"watch the cluster's ResourceQuotas, and have the webhook enforce them")
	cmd.Flags().StringVar(&o.kubeconfig, "kubeconfig", "",
		"cluster for --enforce-quotas (default the one that it runs in)")
	o.logLevel = addChoice(cmd, "log-level", "", "least level to log; debug logs every call",
		"info", "debug", "warn", "error")
	o.logFormat = addChoice(cmd, "log-format", "", "form of the log", "json", "text")
	return cmd
}

func addServerFlags(flags *pflag.FlagSet, c *server.Config) {
	flags.StringVar(&c.GRPCAddr, "grpc-addr", c.GRPCAddr, "where to serve gRPC: HOST:PORT or unix:PATH")
	flags.StringVar(&c.HTTPAddr, "http-addr", c.HTTPAddr, "where to serve REST, the webhook, probes and metrics")
	flags.StringVar(&c.CertFile, "tls-cert-file", "", "PEM certificate; with it, both listeners speak only TLS")
	flags.StringVar(&c.KeyFile, "tls-key-file", "", "PEM key of the certificate")
	flags.StringVar(&c.ClientCAFile, "tls-client-ca-file", "",
		"PEM authorities; with them, callers need a client certificate")

	addKubernetesVersion(flags, &c.KubernetesVersion)

	addDocumentLimits(flags, &c.Limits)
	addLimit(flags, &c.Limits.Documents, "max-documents", "documents in one request")
	addLimit(flags, &c.Limits.BatchItems, "max-batch-items", "items in one batch")
	addLimit(flags, &c.RequestBytes, "max-request-bytes", "size of one body or message")
	addLimit(flags, &c.InFlightRequests, "max-in-flight-requests", "requests being answered at once")
	addLimit(flags, &c.InFlightBytes, "max-in-flight-bytes",
		"room for large requests while they arrive, again while they wait, and again for unread replies")
	addLimit(flags, &c.LargeRequests, "max-large-requests", "large requests worked on at once, at most one to a core")
	addLimit(flags, &c.Limits.Values, "max-values",
		"keys and values in one request, with aliases expanded (default 3 for each 8 of --max-request-bytes)")
	addLimit(flags, &c.Limits.ReplyBytes, "max-reply-bytes",
		"size of one reply (default 4Mi, or --max-request-bytes if that is more)")

	flags.DurationVar(&c.HeaderTimeout, "header-timeout", c.HeaderTimeout,
		"time for a handshake or a request's headers")
	flags.DurationVar(&c.ReadTimeout, "read-timeout", c.ReadTimeout, "time to read a request")
	flags.DurationVar(&c.WriteTimeout, "write-timeout", c.WriteTimeout, "time for a client to get its reply")
	flags.DurationVar(&c.IdleTimeout, "idle-timeout", c.IdleTimeout, "time that an idle connection is kept")
	flags.DurationVar(&c.ConnectionAge, "max-connection-age", c.ConnectionAge,
		"age at which a client is asked to reconnect")
	flags.DurationVar(&c.ShutdownDelay, "shutdown-delay", c.ShutdownDelay,
		"time after SIGTERM in which calls are still taken")
	flags.DurationVar(&c.ShutdownTimeout, "shutdown-timeout", c.ShutdownTimeout,
		"time that open calls then have to end")

	flags.StringSliceVar(&c.AdmissionDisable, "admission-disable", nil,
		"rules that the webhook does not apply, by id or dotted prefix")
	flags.BoolVar(&c.Pprof, "pprof", false, "serve /debug/pprof/")
}

func (o *serveOptions) serve(cmd *cobra.Command) error {
	ctx, stop := untilSignal(cmd.Context())
	defer stop()
	config := o.config
	config.Version, config.Logger = currentVersion(), o.logger(cmd)
	config.AdmissionWarnOnly = o.admissionMode.value == "warn"
	if !config.Pprof {
		runtime.MemProfileRate = 0
	}
	if _, err := memlimit.Set(); err != nil {
		config.Logger.DebugContext(ctx, "no memory limit was taken from a cgroup", "error", err)
	}

	if o.instanceTypes != "" {
		file, err := os.ReadFile(o.instanceTypes)
		if err != nil {
			return fmt.Errorf("--instance-types: %w", err)
		}
		config.InstanceTypes = file
	}
	if o.enforceQuotas {
		klog.SetSlogLogger(config.Logger)
		watch, err := quotawatch.New(o.kubeconfig)
		if err != nil {
			return err
		}
		config.Quotas = watch
	} else if o.kubeconfig != "" {
		return errors.New("--kubeconfig is only for --enforce-quotas")
	}
	flush, err := startTracing(ctx, &config)
	if err != nil {
		return err
	}
	defer flush()

	s, err := server.Listen(ctx, config)
	if err != nil {
		return err
	}
	return s.Serve(ctx)
}

func (o *serveOptions) logger(cmd *cobra.Command) *slog.Logger {
	var level slog.Level
	// The flag allows only names that slog knows.
	_ = level.UnmarshalText([]byte(o.logLevel.value))
	if o.logFormat.value == "text" {
		return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
	}
	return slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
}

// untilSignal ends the context at the first SIGTERM or SIGINT. A second one ends the process.
func untilSignal(parent context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, os.Interrupt)
	go func() {
		defer signal.Stop(signals)
		select {
		case received := <-signals:
			if received == os.Interrupt {
				cancel(server.ErrInterrupted)
			}
			cancel(nil)
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}
