// Package tunnel gives the guests' port an HTTPS address with no account, by a quick tunnel of Cloudflare's.
// It runs the program cloudflared as a child, which never outlives the host, and starts it again if it fails.
package tunnel

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/passpad/passpad/internal/wake"
)

// NameDelay is how long a new tunnel's name is kept from everyone. It takes that long to appear in DNS, and a resolver
// that is asked sooner remembers its absence for half an hour.
const NameDelay = 20 * time.Second

const (
	pollInterval = 500 * time.Millisecond
	// connectTime is how long cloudflared may take to connect before the streamer is told.
	connectTime = 20 * time.Second
	// replaceAfter is how long a tunnel may be of no use before it is replaced. It is long, since that changes the links.
	replaceAfter = 3 * time.Minute
	// Cloudflare limits how often one address may ask for a tunnel.
	firstRetry, maxRetry = 2 * time.Second, time.Minute
)

// ErrMissing says that cloudflared is not installed. The tunnel starts as soon as it is.
var ErrMissing = errors.New("cloudflared is not installed")

var (
	errNoName  = errors.New("cloudflared has been given no address. Check that this PC is online")
	errNoEdge  = errors.New("cloudflared cannot reach Cloudflare. Check that this PC is online, and that its network lets TCP port 7844 out")
	errUseless = errors.New("the tunnel did not work for several minutes, so a new one is being made")
)

// IsQuick reports whether a link leads through a quick tunnel, whoever started that.
func IsQuick(link string) bool {
	u, err := url.Parse(link)
	return err == nil && strings.HasSuffix(u.Hostname(), ".trycloudflare.com")
}

// Config connects a tunnel to the host.
type Config struct {
	// Origin is where cloudflared finds the guests' port.
	Origin netip.AddrPort
	// NameDelay is [NameDelay], except in tests.
	NameDelay time.Duration
	// Works reports whether the host's page comes through a URL.
	Works func(url string) bool
	// OnChange is called after each change of the status.
	OnChange func()
}

// Status is how far a tunnel has come. With neither field, it is starting.
type Status struct {
	// URL is set while cloudflared is connected, once its name may be looked up.
	URL string
	Err error
}

// Tunnel is safe for concurrent use.
type Tunnel struct {
	cfg     Config
	launch  func() (connector, error)
	stop    context.CancelFunc
	running sync.WaitGroup

	mu     sync.Mutex
	status Status
}

// connector is one run of cloudflared.
type connector interface {
	// URL is empty until Cloudflare has granted a name.
	URL(ctx context.Context) string
	// Ready reports whether it is connected to Cloudflare.
	Ready(ctx context.Context) bool
	// Exited is closed once it has ended. Err then says why.
	Exited() <-chan struct{}
	Err() error
	// Close ends it, and waits for that.
	Close()
}

// Open starts a tunnel. Its status says from the first whether cloudflared is missing. [Tunnel.Close] must follow.
func Open(cfg Config) *Tunnel {
	return open(cfg, func() (connector, error) { return startCloudflared(cfg.Origin) })
}

func open(cfg Config, launch func() (connector, error)) *Tunnel {
	ctx, stop := context.WithCancel(context.Background())
	t := &Tunnel{cfg: cfg, launch: launch, stop: stop}
	first, err := launch()
	t.status.Err = err
	t.running.Go(func() { t.run(ctx, first, err) })
	return t
}

// Status is what is known now.
func (t *Tunnel) Status() Status {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.status
}

// Close returns once cloudflared has ended.
func (t *Tunnel) Close() {
	t.stop()
	t.running.Wait()
}

func (t *Tunnel) run(ctx context.Context, c connector, err error) {
	for wait := firstRetry; ; wait = wake.Backoff(wait, firstRetry, maxRetry) {
		worked := false
		if err == nil {
			worked, err = t.follow(ctx, c)
			c.Close()
		}
		if ctx.Err() != nil {
			return
		}
		if t.report(Status{Err: err}); worked || errors.Is(err, ErrMissing) {
			wait = firstRetry
		}
		if !wake.Sleep(ctx, wait) {
			return
		}
		if c, err = t.launch(); err == nil && errors.Is(t.Status().Err, ErrMissing) {
			t.report(Status{})
		}
	}
}

// follow reports on one run of cloudflared, and returns why that is over. The last run's failure stands until this one connects.
func (t *Tunnel) follow(ctx context.Context, c connector) (worked bool, _ error) {
	var url string
	var named time.Time
	began, connected := time.Now(), false
	for useful := began; time.Since(useful) < replaceAfter; {
		if url == "" {
			url = c.URL(ctx)
			named = time.Now()
		}
		ready := url != "" && c.Ready(ctx)
		switch connected = connected || ready; {
		case ctx.Err() != nil:
		case ready && time.Since(named) < t.cfg.NameDelay:
			t.report(Status{})
		case ready:
			if t.report(Status{URL: url}); t.cfg.Works(url) {
				worked, useful = true, time.Now()
			}
		case !connected && time.Since(began) < connectTime:
		case url == "":
			t.report(Status{Err: errNoName})
		default:
			t.report(Status{Err: errNoEdge})
		}
		select {
		case <-ctx.Done():
			return worked, ctx.Err()
		case <-c.Exited():
			return worked, c.Err()
		case <-time.After(pollInterval):
		}
	}
	return worked, errUseless
}

func (t *Tunnel) report(status Status) {
	t.mu.Lock()
	changed := status.URL != t.status.URL || fmt.Sprint(status.Err) != fmt.Sprint(t.status.Err)
	t.status = status
	t.mu.Unlock()
	if changed {
		t.cfg.OnChange()
	}
}
