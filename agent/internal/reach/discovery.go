package reach

import (
	"context"
	"net/netip"
	"sync"
	"time"

	"github.com/passpad/passpad/agent/internal/portmap"
	"github.com/passpad/passpad/internal/wake"
)

// Options say how to find the port's public address. With the zero value nothing is sent.
type Options struct {
	// PublicIP is a router that forwards the port. AutoIP takes that address from STUN instead.
	PublicIP netip.Addr
	AutoIP   bool
	// STUN is "host:port".
	STUN   string
	UPnP   bool
	HideIP bool
}

// intervals are how often each query is repeated.
type intervals struct{ stun, upnp time.Duration }

// Many NATs drop an idle UDP mapping after 30 s. Frequent UPnP queries also catch a change of the router's address.
var defaultIntervals = intervals{stun: 15 * time.Second, upnp: time.Minute}

// firstRetry is how soon a query that fails at the start or after a move is repeated, since a new network may not
// carry packets at once. Each further wait is twice as long, up to the usual interval.
const firstRetry = time.Second

// Discovery keeps the port's public address up to date, so that no offer waits for a server.
// It is safe for concurrent use.
type Discovery struct {
	port         *Port
	changed      func()
	stop         context.CancelFunc
	workers      sync.WaitGroup
	firstAnswers []chan struct{}
	relayChanged chan struct{}

	mu     sync.Mutex
	result Result
	// relaySTUN is a relay's STUN server, which is used if the options name none.
	relaySTUN string
}

// Discover starts to find the port's public address, and calls changed after each answer or failure.
func (p *Port) Discover(options Options, changed func()) *Discovery {
	return p.discover(options, changed, defaultIntervals)
}

func (p *Port) discover(options Options, changed func(), every intervals) *Discovery {
	ctx, stop := context.WithCancel(context.Background())
	d := &Discovery{port: p, changed: changed, stop: stop, relayChanged: make(chan struct{}, 1), result: Result{Options: options}}
	if options.STUN != "" && !options.HideIP {
		query := func(ctx context.Context) (netip.AddrPort, error) { return p.querySTUN(ctx, options.STUN) }
		d.poll(ctx, every.stun, query, &d.result.reflexive, &d.result.stunErr, func() {})
	}
	if options.STUN == "" && !options.HideIP {
		d.workers.Go(func() { d.pollRelaySTUN(ctx, every.stun) })
	}
	if options.UPnP {
		var forwarder portmap.Forwarder
		query := func(ctx context.Context) (netip.AddrPort, error) { return forwarder.Renew(ctx, p.Address()) }
		d.poll(ctx, every.upnp, query, &d.result.upnpAddr, &d.result.upnpErr, forwarder.Release)
	}
	return d
}

// poll repeats a query, and at once after a move. A failure keeps the last answer, unless that is from before the move.
func (d *Discovery) poll(ctx context.Context, every time.Duration, query func(context.Context) (netip.AddrPort, error),
	address *netip.AddrPort, failure *error, finish func(),
) {
	first := make(chan struct{})
	d.firstAnswers = append(d.firstAnswers, first)
	answered := sync.OnceFunc(func() { close(first) })
	d.workers.Go(func() {
		defer finish()
		defer answered()
		for here, moved, wait := d.port.current.Load(), false, min(firstRetry, every); ; {
			answer, err := query(ctx)
			if ctx.Err() != nil {
				return
			}
			d.mu.Lock()
			if *failure = err; err == nil || moved {
				*address = answer
			}
			d.mu.Unlock()
			d.changed()
			answered()
			if err == nil {
				wait = every
			}
			select {
			case <-ctx.Done():
				return
			case <-here.moved:
				here, moved, wait = d.port.current.Load(), true, min(firstRetry, every)
			case <-time.After(wait):
				moved, wait = false, wake.Backoff(wait, firstRetry, every)
			}
		}
	})
}

// UseRelaySTUN uses a relay's STUN server, if it has one, so that guests can connect without the relay where possible.
func (d *Discovery) UseRelaySTUN(relay Relay) {
	var server string
	if stun, _ := relay.byScheme(); stun != nil {
		server, _ = ParseSTUN(stun[0]) // empty if it is malformed
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if server != d.relaySTUN {
		d.relaySTUN = server
		wake.Nudge(d.relayChanged)
	}
}

// pollRelaySTUN reports no failure, since the streamer did not ask for STUN and the relay still works.
func (d *Discovery) pollRelaySTUN(ctx context.Context, every time.Duration) {
	for here := d.port.current.Load(); ; {
		moved := false
		select {
		case <-ctx.Done():
			return
		case <-here.moved:
			here, moved = d.port.current.Load(), true
		case <-d.relayChanged:
		case <-time.After(every):
		}
		d.mu.Lock()
		server := d.relaySTUN
		d.mu.Unlock()
		var reflexive netip.AddrPort
		if server != "" {
			var err error
			if reflexive, err = d.port.querySTUN(ctx, server); err != nil && !moved {
				continue
			}
		}
		d.mu.Lock()
		changed := d.result.reflexive != reflexive
		d.result.reflexive = reflexive
		d.mu.Unlock()
		if changed {
			d.changed()
		}
	}
}

// Await waits until STUN and UPnP have each answered or failed once, or ctx ends.
func (d *Discovery) Await(ctx context.Context) {
	for _, first := range d.firstAnswers {
		select {
		case <-first:
		case <-ctx.Done():
		}
	}
}

// Result is what is known now.
func (d *Discovery) Result() Result {
	d.mu.Lock()
	defer d.mu.Unlock()
	result := d.result
	result.local = d.port.Address()
	return result
}

// Close returns once the router has been asked to stop forwarding.
func (d *Discovery) Close() {
	d.stop()
	d.workers.Wait()
}
