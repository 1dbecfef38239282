package site

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"fmt"
	"os"
	"sync"
	"time"
)

// certFiles reloads a certificate when its files change, so that a renewal needs no restart.
type certFiles struct {
	TLSConfig

	mu      sync.Mutex
	version string
	loaded  *tls.Certificate
}

func openCertFiles(cfg TLSConfig) (_ *certFiles, err error) {
	cfg.Key = cmp.Or(cfg.Key, cfg.Cert)
	f := &certFiles{TLSConfig: cfg}
	f.version = f.currentVersion()
	f.loaded, err = f.load()
	return f, err
}

func (f *certFiles) current(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if version := f.currentVersion(); version != f.version {
		f.version = version
		if fresh, err := f.load(); err == nil {
			f.loaded = fresh
		} else {
			f.Log.Warn("the certificate's files changed, but the old one stays in use", "cause", err)
		}
	}
	return f.loaded, nil
}

func (f *certFiles) currentVersion() string { return fileVersion(f.Cert) + fileVersion(f.Key) }

func fileVersion(name string) string {
	info, err := os.Stat(name)
	if err != nil {
		return "missing"
	}
	return fmt.Sprintln(info.ModTime(), info.Size(), info.Mode())
}

func (f *certFiles) load() (*tls.Certificate, error) {
	chain, err := readPEM(f.Cert, "--tls-cert")
	if err != nil {
		return nil, err
	}
	key, err := readPEM(f.Key, "--tls-key")
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return nil, fmt.Errorf("%s and %s are not a certificate and its key (%w): give --tls-cert the chain, such as "+
			"fullchain.pem, and --tls-key its key with no password, such as privkey.pem", f.Cert, f.Key, err)
	}
	if f.Domain != "" {
		if err := pair.Leaf.VerifyHostname(f.Domain); err != nil {
			return nil, fmt.Errorf("%s is for another name (%w): correct --domain, or give that name's certificate", f.Cert, err)
		}
	}
	if end := pair.Leaf.NotAfter; time.Now().After(end) {
		f.Log.Warn("the certificate has expired, so browsers will refuse it: renew it", "file", f.Cert, "expired", end.Format(time.DateOnly))
	}
	return &pair, nil
}

func readPEM(name, flag string) ([]byte, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, fmt.Errorf("%w: give %s a PEM file that this user may read", err, flag)
	}
	return bytes.TrimPrefix(data, []byte("\ufeff")), nil
}
