package site

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"log/slog"
	"math/big"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const domain = "play.test"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// selfSign writes a certificate and its key. Its files are as old as its serial number says.
func selfSign(t *testing.T, dir string, serial int64) (cert, key string) {
	t.Helper()
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(serial), NotAfter: time.Now().Add(time.Hour),
		DNSNames: []string{domain}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	must(t, err)
	secret, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	cert, key = filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")
	for name, block := range map[string]*pem.Block{cert: {Type: "CERTIFICATE", Bytes: signed}, key: {Type: "PRIVATE KEY", Bytes: secret}} {
		must(t, os.WriteFile(name, pem.EncodeToMemory(block), 0o600))
		must(t, os.Chtimes(name, time.Time{}, time.Unix(serial, 0)))
	}
	return cert, key
}

func listen(t *testing.T) (_ net.Listener, port int) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener, listener.Addr().(*net.TCPAddr).Port
}

func serve(t *testing.T, listener net.Listener) {
	server := &http.Server{Handler: Pages(func() string { return "" }), ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug)}
	go server.Serve(listener) //nolint:errcheck // it ends when closed
	t.Cleanup(func() { _ = server.Close() })
}

// serveTLS returns a way to read the log.
func serveTLS(t *testing.T, listener net.Listener, cfg TLSConfig) (logged func() string) {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	must(t, err)
	t.Cleanup(func() { _ = log.Close() })
	cfg.Log = slog.New(slog.NewTextHandler(log, nil))
	certificate, err := OpenCertificate(cfg)
	must(t, err)
	t.Cleanup(certificate.Close)
	serve(t, tls.NewListener(listener, certificate.Config))
	return func() string {
		text, _ := os.ReadFile(log.Name())
		return string(text)
	}
}

// presented is nil if the handshake fails.
func presented(listener net.Listener) *x509.Certificate {
	conn, err := tls.Dial("tcp", listener.Addr().String(), &tls.Config{ServerName: domain, InsecureSkipVerify: true})
	if err != nil {
		return nil
	}
	defer conn.Close()
	return conn.ConnectionState().PeerCertificates[0]
}

func TestARenewedCertificateIsTakenUpOnceItIsWhole(t *testing.T) {
	dir := t.TempDir()
	cert, key := selfSign(t, dir, 1)
	listener, _ := listen(t)
	logged := serveTLS(t, listener, TLSConfig{Cert: cert, Key: key, Domain: " Play.Test. "})
	expect := func(serial int64) {
		t.Helper()
		if got := presented(listener).SerialNumber.Int64(); got != serial {
			t.Fatalf("certificate %d is served, not %d", got, serial)
		}
	}
	expect(1)
	must(t, os.WriteFile(key, []byte("half"), 0o600))
	expect(1)
	if !strings.Contains(logged(), "the old one stays") {
		t.Errorf("the log says %q", logged())
	}
	selfSign(t, dir, 2)
	expect(2)
}

func TestMistakesInTLSSettingsGiveAdvice(t *testing.T) {
	cert, key := selfSign(t, t.TempDir(), 1)
	_, otherKey := selfSign(t, t.TempDir(), 2)
	const directory = "https://127.0.0.1:1/dir"
	for want, cfg := range map[string]TLSConfig{
		"add --tls-cert":            {Key: key},
		"give --tls-key a PEM file": {Cert: cert, Key: key + "x"},
		"--tls-key its key":         {Cert: cert, Key: otherKey},
		"is for another name":       {Cert: cert, Key: key, Domain: "other.test", Directory: directory},
		"a name alone":              {Domain: "https://play.test/", Directory: directory, StateDir: t.TempDir()},
		"add --state-dir":           {Domain: domain, Directory: directory},
		"begins with https://":      {Domain: domain, Directory: "http://127.0.0.1:1/", StateDir: t.TempDir()},
		"holds no certificate":      {Domain: domain, Directory: directory, StateDir: t.TempDir(), CA: key},
	} {
		if _, err := OpenCertificate(cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
