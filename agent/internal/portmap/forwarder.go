// Package portmap has the home router forward a port, for TCP and UDP. It asks by UPnP, or else by PCP or NAT-PMP.
// The caller renews the forward well within its lease, and releases it at the end.
package portmap

import (
	"context"
	"errors"
	"net/netip"
	"sync"
	"time"

	"github.com/passpad/passpad/agent/internal/pcp"
)

const (
	// leaseDuration is how long the port stays open after a crash.
	leaseDuration = 10 * time.Minute
	portTries     = 8
)

// ErrOuterNAT means that the router is itself behind a NAT, so that no forward of its own can be reached.
var ErrOuterNAT = errors.New("the router is online, but has no public address")

// Forwarder keeps one forward. The zero value is ready, and it belongs to one goroutine.
type Forwarder struct {
	upnp upnpMapping
	pcp  pcpMapping
}

// Renew has the router forward to local, and returns the outside address. It keeps to the protocol that works.
func (f *Forwarder) Renew(ctx context.Context, local netip.AddrPort) (netip.AddrPort, error) {
	byPCP := sync.OnceValues(func() (netip.AddrPort, error) { return f.pcp.renew(ctx, local) })
	if f.pcp.port != 0 {
		if outside, err := byPCP(); err == nil {
			return outside, nil
		}
	}
	outside, err := f.upnp.renew(ctx, local)
	if err == nil || len(f.upnp.held) > 0 || errors.Is(err, ErrOuterNAT) {
		return outside, err
	}
	outside, pcpErr := byPCP()
	if errors.Is(pcpErr, pcp.ErrNoAnswer) {
		return outside, err
	}
	return outside, pcpErr
}

// Release ends the forward. If the router does not answer, the lease does.
func (f *Forwarder) Release() {
	f.upnp.release()
	f.pcp.release()
}
