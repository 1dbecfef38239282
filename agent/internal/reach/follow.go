package reach

import (
	"context"
	"errors"
	"net/netip"
	"time"

	"github.com/passpad/passpad/internal/wake"
)

// scanInterval is how often the machine's addresses are read. A move takes two scans, and the router's search comes after.
const scanInterval = 2 * time.Second

// location is where the machine is on the network.
type location struct {
	// ip is the best address for links. source is the one that IPv4's default route leaves from, if there is one.
	ip, source netip.Addr
}

// attachment is a location for as long as the machine is there.
type attachment struct {
	location
	// moved is closed once it has left.
	moved chan struct{}
}

// Address is the one that guests are most likely to reach.
func (p *Port) Address() netip.AddrPort { return netip.AddrPortFrom(p.current.Load().ip, p.udp.number) }

// Follow keeps the port's sockets and address in step with the machine's network, until ctx ends.
// It calls moved after the address or the default route has changed.
func (p *Port) Follow(ctx context.Context, moved func()) {
	var last location
	wake.Every(ctx, scanInterval, func() {
		if p.follow(&last, time.Now()) {
			moved()
		}
	})
}

// follow moves only when two scans in a row agree, so that links skip the states that a network passes through as it comes up.
func (p *Port) follow(last *location, now time.Time) (moved bool) {
	found, _ := p.scan(now) // an address whose UDP port is taken still has TCP, and the next scan tries again
	old := p.current.Load()
	if moved = found.ip.IsValid() && found == *last && found != old.location; moved {
		p.current.Store(&attachment{found, make(chan struct{})})
		close(old.moved)
	}
	*last = found
	return moved
}

// scan gives each of the port's addresses a UDP socket, and says where the machine is. That may be known despite an error.
func (p *Port) scan(now time.Time) (found location, err error) {
	addresses := []localAddress{{ip: p.onlyIP}}
	if !p.onlyIP.IsValid() {
		if addresses, err = localAddresses(); err != nil {
			return found, err
		}
	}
	if len(addresses) == 0 {
		return found, errors.New("no network interface is up")
	}
	if addresses, err = p.udp.update(addresses, now); addresses == nil {
		return found, err
	}
	sources := defaultSources()
	if len(sources) > 0 && sources[0].Is4() {
		found.source = sources[0]
	}
	found.ip = bestForLinks(addresses, sources, p.Address().Addr())
	return found, err
}
