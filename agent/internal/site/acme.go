package site

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/caddyserver/certmagic"
	"github.com/mholt/acmez/v3"
	"github.com/mholt/acmez/v3/acme"
	"go.uber.org/zap"
)

// manageCertificate obtains and renews the domain's certificate in the background, and has server present it.
func manageCertificate(cfg TLSConfig, server *tls.Config) (stop func(), _ error) {
	issuer, err := newIssuer(cfg)
	if err != nil {
		return nil, err
	}
	var magic *certmagic.Config
	cache := certmagic.NewCache(certmagic.CacheOptions{
		GetConfigForCert: func(certmagic.Certificate) (*certmagic.Config, error) { return magic, nil },
		Logger:           zap.NewNop(),
	})
	magic = certmagic.New(cache, certmagic.Config{
		Storage:           &certmagic.FileStorage{Path: filepath.Join(cfg.StateDir, "certificates")},
		DefaultServerName: cfg.Domain,
		OCSP:              certmagic.OCSPConfig{DisableStapling: true},
		OnEvent:           cfg.report,
		Logger:            zap.NewNop(),
	})
	magic.Issuers = []certmagic.Issuer{certmagic.NewACMEIssuer(magic, issuer)}

	ctx, cancel := context.WithCancel(context.Background())
	stop = func() {
		cancel()
		cache.Stop()
	}
	if err := magic.ManageAsync(ctx, []string{cfg.Domain}); err != nil {
		stop()
		return nil, fmt.Errorf("the saved certificate cannot be read (%w): delete %s to get a new one", err, magic.Storage)
	}
	server.GetCertificate = magic.GetCertificate
	server.NextProtos = append(server.NextProtos, acmez.ACMETLS1Protocol)
	return stop, nil
}

func newIssuer(cfg TLSConfig) (issuer certmagic.ACMEIssuer, err error) {
	if !certmagic.SubjectQualifiesForCert(cfg.Domain) || certmagic.SubjectIsIP(cfg.Domain) || strings.ContainsAny(cfg.Domain, ":/*") {
		return issuer, fmt.Errorf("%q is not a domain: give --domain a name alone, such as play.example.org", cfg.Domain)
	}
	if cfg.StateDir == "" {
		return issuer, errors.New("--domain needs a folder to keep its certificate in: add --state-dir")
	}
	issuer = certmagic.ACMEIssuer{
		CA: cmp.Or(cfg.Directory, certmagic.LetsEncryptProductionCA), Email: cfg.Email, Agreed: true, Logger: zap.NewNop(),
		// Challenges arrive at the guests' port. certmagic always opens listeners of its own, so they get unused loopback ports.
		ListenHost: "127.0.0.1", AltHTTPPort: freePort(), AltTLSALPNPort: freePort(),
	}
	if directory, err := url.Parse(issuer.CA); err != nil || directory.Scheme != "https" || directory.Host == "" {
		return issuer, fmt.Errorf("%q is not an ACME directory: give --acme-directory a URL that begins with https://", issuer.CA)
	}
	if cfg.CA != "" {
		roots, err := readPEM(cfg.CA, "--acme-ca")
		if err != nil {
			return issuer, err
		}
		if issuer.TrustedRoots = x509.NewCertPool(); !issuer.TrustedRoots.AppendCertsFromPEM(roots) {
			return issuer, fmt.Errorf("%s holds no certificate: give --acme-ca the authority's root, as PEM", cfg.CA)
		}
	}
	return issuer, nil
}

func freePort() int {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func (cfg TLSConfig) report(ctx context.Context, event string, data map[string]any) error {
	if err, failed := data["error"].(error); failed && event == "cert_failed" && ctx.Err() == nil {
		cfg.Log.Warn("no certificate yet, and passpad will try again: "+advice(err, cfg.Domain), "cause", err)
	}
	if event == "cert_obtained" {
		cfg.Log.Info("got a certificate", "domain", cfg.Domain)
	}
	return nil
}

func advice(err error, domain string) string {
	problem, answered := errors.AsType[acme.Problem](err)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return "the authority's own certificate is not trusted; give --acme-ca its root"
	}
	switch {
	case !answered:
		return "the authority did not answer; check this machine's connection and --acme-directory"
	case problem.Type == acme.ProblemTypeRateLimited:
		return "the authority has had too many requests for " + domain + "; wait, and keep the state folder between runs"
	case problem.Type == acme.ProblemTypeInvalidContact:
		return "the authority refuses the address in --acme-email"
	case problem.Type == acme.ProblemTypeRejectedIdentifier:
		return "the authority does not certify " + domain + "; give --domain a public name of yours"
	}
	return domain + " must point at this network, and outside port 443 or 80 must be forwarded to passpad's port"
}

// answerChallenge answers an ACME HTTP-01 challenge, and reports whether the request was one.
func answerChallenge(w http.ResponseWriter, r *http.Request) bool {
	if !certmagic.LooksLikeHTTPChallenge(r) {
		return false
	}
	challenge, open := certmagic.GetACMEChallenge((&url.URL{Host: r.Host}).Hostname())
	return open && certmagic.SolveHTTPChallenge(zap.NewNop(), w, r, challenge.Challenge)
}
