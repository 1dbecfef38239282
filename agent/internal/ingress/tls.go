package ingress

import (
	"crypto/tls"
	"errors"

	"github.com/passpad/passpad/agent/internal/site"
	"github.com/passpad/passpad/agent/model"
)

func (m *Manager) tlsConfig(r model.Reach) site.TLSConfig {
	return site.TLSConfig{
		Cert: r.TLSCert, Key: r.TLSKey, Domain: r.Domain, Directory: r.ACMEDirectory, CA: r.ACMECA, Email: r.ACMEEmail,
		StateDir: m.cfg.StateDir, Log: m.cfg.Log,
	}
}

func (m *Manager) currentTLS(*tls.ClientHelloInfo) (*tls.Config, error) {
	if cert := m.current.Load().cert; cert != nil {
		return cert.Config, nil
	}
	return nil, errors.New("there is no certificate")
}
