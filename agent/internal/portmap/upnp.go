package portmap

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"

	"github.com/huin/goupnp/soap"
)

// UPnP's error codes.
const invalidArguments, portTaken, permanentOnly = 402, 718, 725

// upnpMapping is one port that a router forwards by UPnP, for TCP and UDP. It belongs to one goroutine.
type upnpMapping struct {
	// local is where the router forwards to.
	local  netip.AddrPort
	router *router
	// port is the external port, and held lists the protocols that are forwarded to us.
	port uint16
	held map[string]bool
	lost bool
}

// renew has the router forward to local, and returns the outside address.
func (m *upnpMapping) renew(ctx context.Context, local netip.AddrPort) (netip.AddrPort, error) {
	if m.router == nil || m.lost || local != m.local { // a router that restarted may listen elsewhere
		found, err := findRouter(ctx, local.Addr())
		if err != nil {
			return netip.AddrPort{}, err
		}
		if local != m.local {
			m.releaseAfterMove(found)
		}
		m.router, m.local = found, local
	}
	ip, err := m.router.address(ctx)
	if m.lost = err != nil; m.lost {
		return netip.AddrPort{}, err
	}
	m.port = cmp.Or(m.port, m.local.Port())
	for range portTries {
		if err = m.forward(ctx); faultCode(err) != portTaken {
			break
		}
		m.release()
		m.port = max(m.port+1, 1024)
	}
	if code := faultCode(err); code != 0 {
		return netip.AddrPort{}, fmt.Errorf("the router refused to forward the port (error %d)", code)
	} else if err != nil {
		return netip.AddrPort{}, errors.New("the router did not answer the request to forward the port")
	}
	return netip.AddrPortFrom(ip, m.port), nil
}

func (m *upnpMapping) forward(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx) // after a cancelled request we would not know what to release
	if m.held == nil {
		m.held = map[string]bool{}
	}
	for _, protocol := range []string{"TCP", "UDP"} {
		err := m.router.forward(ctx, protocol, m.port, m.local, leaseDuration)
		if code := faultCode(err); code == permanentOnly || code == invalidArguments { // some routers refuse a lease with either
			err = m.router.forward(ctx, protocol, m.port, m.local, 0)
		}
		if faultCode(err) == portTaken {
			delete(m.held, protocol) // it is another machine's
		}
		if err != nil {
			return err
		}
		m.held[protocol] = true
	}
	return nil
}

func (m *upnpMapping) release() {
	for protocol := range m.held {
		_ = m.router.remove(context.Background(), protocol, m.port) // on failure the lease expires
	}
	clear(m.held)
}

// releaseAfterMove removes the forwards to the machine's old address, so that the links can keep their port.
// It asks from that address first, since some routers let no other remove them.
func (m *upnpMapping) releaseAfterMove(found *router) {
	ctx := context.Background()
	for protocol := range m.held {
		// The router that was found may be another one, where the port is another machine's.
		if m.router.remove(ctx, protocol, m.port) != nil && found.forwardsTo(ctx, protocol, m.port) == m.local {
			_ = found.remove(ctx, protocol, m.port) // on failure the next port is taken
		}
	}
	clear(m.held)
}

func faultCode(err error) int {
	if fault, ok := errors.AsType[*soap.SOAPFaultError](err); ok {
		return fault.Detail.UPnPError.Errorcode
	}
	return 0
}
