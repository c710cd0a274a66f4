// Package testcert makes throwaway certificates for tests.
package testcert

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"testing"
	"time"
)

// Cert is a certificate for 127.0.0.1 that is its own authority. It serves clients and servers.
type Cert struct {
	PEM, KeyPEM []byte
	Pair        tls.Certificate
}

// New makes a certificate.
func New(tb testing.TB) Cert {
	tb.Helper()
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	template.Subject.CommonName = rand.Text()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		tb.Fatal(err)
	}
	der, derErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
	c := Cert{
		PEM:    pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}),
		KeyPEM: pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}),
	}
	if c.Pair, err = tls.X509KeyPair(c.PEM, c.KeyPEM); err != nil {
		tb.Fatal(errors.Join(derErr, keyErr, err))
	}
	return c
}

// Write saves the certificate and its key.
func (c Cert) Write(tb testing.TB, certFile, keyFile string) {
	tb.Helper()
	if err := errors.Join(os.WriteFile(certFile, c.PEM, 0o600), os.WriteFile(keyFile, c.KeyPEM, 0o600)); err != nil {
		tb.Fatal(err)
	}
}

// Trusting returns a client's settings for servers with any of the certificates.
func Trusting(certs ...Cert) *tls.Config {
	pool := x509.NewCertPool()
	for _, c := range certs {
		pool.AddCert(c.Pair.Leaf)
	}
	return &tls.Config{RootCAs: pool, MinVersion: tls.VersionTLS12}
}
