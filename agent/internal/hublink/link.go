// Package hublink is the host's client for a hub. It keeps one connection open to the hub, and hands over each
// guest's socket that arrives on it.
package hublink

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/passpad/passpad/agent/internal/hubwire"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/internal/wake"
)

const (
	firstRetry = 250 * time.Millisecond
	maxRetry   = 4 * time.Second
)

var (
	errDialling = errors.New("the hub has not answered yet")
	// errURL does not quote the URL, which may hold a password.
	errURL = errors.New("--hub is not a hub's address; write that of its page, as in https://hub.example.org, with no user or password")
)

// Config says which hub to dial, and as whom.
type Config struct {
	// URL is the hub's page. Without a scheme it is HTTPS.
	URL string
	// HostKey is the passphrase of a hub that asks for one.
	HostKey string
	// Seed is that of the host's Ed25519 key.
	Seed []byte
	// Serve gets each guest's socket on a goroutine of its own, and must close it.
	Serve func(ctx context.Context, socket signal.Socket, from netip.Addr)
	// OnChange is called when the connection opens, closes or fails for a new reason. [Link.Err] says which.
	OnChange func()
}

// Link keeps a room registered on a hub. Its methods are safe for concurrent use.
type Link struct {
	cfg          Config
	hub          *url.URL
	key          ed25519.PrivateKey
	address      hubwire.Address
	newCodes     chan struct{}
	firstAttempt chan struct{}

	mu      sync.Mutex
	codes   hubwire.Codes
	welcome hubwire.Welcome
	err     error
	// hangUp ends the current connection, or the attempt at one.
	hangUp context.CancelFunc
}

// New checks a configuration. [Link.Run] dials.
func New(cfg Config) (*Link, error) {
	hub, err := parseURL(cfg.URL)
	if err != nil {
		return nil, err
	}
	key := ed25519.NewKeyFromSeed(cfg.Seed)
	return &Link{
		cfg: cfg, hub: hub, key: key, address: hubwire.AddressOf(key.Public().(ed25519.PublicKey)),
		newCodes: make(chan struct{}, 1), firstAttempt: make(chan struct{}), err: errDialling, hangUp: func() {},
	}, nil
}

func parseURL(typed string) (*url.URL, error) {
	text := strings.TrimSpace(typed)
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	if strings.HasPrefix(strings.ToLower(text), "ws") {
		text = "http" + text[len("ws"):] // before parsing, which is stricter with an HTTP host
	}
	hub, err := url.Parse(text)
	if err != nil || hub.Hostname() == "" || hub.User != nil || hub.Scheme != "http" && hub.Scheme != "https" {
		return nil, errURL
	}
	return &url.URL{Scheme: hub.Scheme, Host: strings.ToLower(hub.Host), Path: "/" + strings.Trim(hub.Path, "/")}, nil
}

// URL is the room's page. A link adds # and a code. It does not depend on the connection.
func (l *Link) URL() string { return l.hub.JoinPath("r", string(l.address)).String() + "/" }

// Relay gives the STUN and TURN URLs of the last welcome, the room's secret for REST credentials, and the prefix of
// each guest's ID in them.
func (l *Link) Relay() (urls []string, secret, memberPrefix string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.welcome.URLs), l.welcome.Secret, l.address.MemberPrefix()
}

// Err is nil while the hub is connected, and otherwise says why it is not.
func (l *Link) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

// Await waits for the first attempt to end, or ctx, and returns [Link.Err].
func (l *Link) Await(ctx context.Context) error {
	select {
	case <-l.firstAttempt:
	case <-ctx.Done():
	}
	return l.Err()
}

// SetCodes lets these codes find the room from the hub's own page. The last few codes stay listed too, for guests who
// typed one and now come back with a token.
func (l *Link) SetCodes(codes ...room.Code) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before := slices.Clone(l.codes)
	for _, code := range codes {
		digest := hubwire.Digest(code.Digest())
		l.codes = append(slices.DeleteFunc(l.codes, func(d hubwire.Digest) bool { return d == digest }), digest)
	}
	l.codes = l.codes[max(0, len(l.codes)-hubwire.MaxCodes):]
	if !slices.Equal(before, l.codes) {
		wake.Nudge(l.newCodes)
	}
}

func (l *Link) currentCodes() hubwire.Codes {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.codes)
}

// Run keeps the hub connected until ctx ends, and returns once every Serve has.
func (l *Link) Run(ctx context.Context) {
	var guests sync.WaitGroup
	defer guests.Wait()
	attempted := sync.OnceFunc(func() { close(l.firstAttempt) })
	defer attempted()
	for wait := firstRetry; ; wait = wake.Backoff(wait, firstRetry, maxRetry) {
		attempt, hangUp := context.WithCancel(ctx)
		l.mu.Lock()
		l.hangUp = hangUp
		l.mu.Unlock()
		conn, welcome, err := l.dial(attempt)
		if err == nil {
			l.report(&welcome, nil)
			attempted()
			err = newHubConn(l, conn, &guests).run(ctx, attempt)
			if _, refused := errors.AsType[*hubwire.Refusal](err); !refused {
				wait = firstRetry
			}
		}
		if hangUp(); ctx.Err() != nil {
			return
		}
		l.report(nil, err)
		attempted()
		if !wake.Sleep(ctx, wait/2+rand.N(wait/2)) { // jitter, since all of a hub's hosts lose it at once
			return
		}
	}
}

// Redial drops the connection for a new one. After the machine's address has changed, the old one would only time out.
func (l *Link) Redial() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.hangUp()
}

func (l *Link) report(welcome *hubwire.Welcome, err error) {
	l.mu.Lock()
	changed := fmt.Sprint(l.err) != fmt.Sprint(err)
	l.err = err
	if welcome != nil {
		l.welcome = *welcome
	}
	l.mu.Unlock()
	if changed && l.cfg.OnChange != nil {
		l.cfg.OnChange()
	}
}
