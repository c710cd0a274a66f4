package server

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"
)

// recheck is the least time between two looks at the files.
const recheck = time.Second

// certificates follows the files as they are rotated. Connections that are open keep what they began with.
type certificates struct {
	config *Config

	mu      sync.Mutex
	checked time.Time
	files   [3][]byte
	pair    tls.Certificate
	clients *x509.CertPool
}

func loadCertificates(config *Config) (*certificates, error) {
	c := &certificates{config: config, checked: time.Now()}
	_, err := c.load()
	return c, err
}

func (c *certificates) load() (changed bool, err error) {
	var files [3][]byte
	for i, path := range [...]string{c.config.CertFile, c.config.KeyFile, c.config.ClientCAFile} {
		if path == "" {
			continue
		}
		if files[i], err = os.ReadFile(path); err != nil {
			return false, fmt.Errorf("reading a TLS file: %w", err)
		}
	}
	if c.pair.Leaf != nil && slices.EqualFunc(files[:], c.files[:], bytes.Equal) {
		return false, nil
	}
	pair, err := tls.X509KeyPair(files[0], files[1])
	if err != nil {
		return false, fmt.Errorf("loading %s and %s: %w", c.config.CertFile, c.config.KeyFile, err)
	}
	clients := x509.NewCertPool()
	if c.config.ClientCAFile != "" && !clients.AppendCertsFromPEM(files[2]) {
		return false, fmt.Errorf("%s holds no PEM certificate", c.config.ClientCAFile)
	}
	c.files, c.pair, c.clients = files, pair, clients
	return true, nil
}

// current returns the newest files that loaded. Half-way through a rotation they may not.
func (c *certificates) current() (tls.Certificate, *x509.CertPool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.checked) >= recheck {
		c.checked = time.Now()
		if changed, err := c.load(); err != nil {
			c.config.Logger.Error("keeping the earlier certificate", "error", err)
		} else if changed {
			c.config.Logger.Info("reloaded the certificate", "expires", c.pair.Leaf.NotAfter)
		}
	}
	return c.pair, c.clients
}

// tlsConfig returns a listener's settings. auth applies if there is a client CA.
func (c *certificates) tlsConfig(auth tls.ClientAuthType, protocols ...string) *tls.Config {
	if c.config.ClientCAFile == "" {
		auth = tls.NoClientCert
	}
	return &tls.Config{
		MinVersion: tls.VersionTLS12,
		GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) {
			pair, clients := c.current()
			return &tls.Config{
				MinVersion: tls.VersionTLS12, NextProtos: protocols, Certificates: []tls.Certificate{pair},
				ClientAuth: auth, ClientCAs: clients,
				// A resumed session would outlive the CA that it was checked against.
				SessionTicketsDisabled: auth != tls.NoClientCert,
			}, nil
		},
	}
}
