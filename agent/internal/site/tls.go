package site

import (
	"cmp"
	"crypto/tls"
	"errors"
	"log/slog"
	"strings"
)

// TLSConfig says where the certificate comes from: the files Cert and Key, or else an authority, for Domain.
type TLSConfig struct {
	// Cert and Key are PEM files. Key may be left out if Cert holds both.
	Cert, Key string
	Domain    string
	// Directory is the ACME authority's URL (Let's Encrypt's), and CA a PEM file of the roots to trust it by (the system's).
	Directory, CA string
	Email         string
	// StateDir keeps the ACME account and the certificate.
	StateDir string
	Log      *slog.Logger
}

// NormalizeDomain is a typed name as certificates and links spell it.
func NormalizeDomain(typed string) string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(typed)), ".")
}

// Certificate is a server's certificate, which is kept up to date until it is closed.
type Certificate struct {
	// Config presents it.
	Config *tls.Config
	stop   func()
}

// OpenCertificate returns nil if neither files nor a domain are given. It does not wait for an ACME order, since the
// authority must first reach the caller's port. A failed order is logged and retried.
func OpenCertificate(cfg TLSConfig) (*Certificate, error) {
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	cfg.Domain = NormalizeDomain(cfg.Domain)
	// HTTP/2 is left out: a WebSocket would need a second connection, and a second handshake.
	server := &tls.Config{MinVersion: tls.VersionTLS12, NextProtos: []string{"http/1.1"}}
	switch {
	case cfg.Cert != "":
		files, err := openCertFiles(cfg)
		if err != nil {
			return nil, err
		}
		server.GetCertificate = files.current
		return &Certificate{server, func() {}}, nil
	case cfg.Key != "":
		return nil, errors.New("--tls-key needs its certificate: add --tls-cert")
	case cfg.Domain != "":
		stop, err := manageCertificate(cfg, server)
		if err != nil {
			return nil, err
		}
		return &Certificate{server, stop}, nil
	}
	return nil, nil
}

// Close stops the renewals.
func (c *Certificate) Close() { c.stop() }
