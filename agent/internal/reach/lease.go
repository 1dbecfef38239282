package reach

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"github.com/huin/goupnp/soap"
)

const (
	// leaseTime is how long the port stays open after a crash.
	leaseTime = 10 * time.Minute
	portTries = 8

	// UPnP's error codes.
	portTaken, permanentOnly = 718, 725
)

// lease is a router's promise to forward one port, for TCP and UDP. It belongs to one goroutine.
type lease struct {
	local  netip.AddrPort
	router *router
	// port is the router's, and held lists the protocols that it forwards to us.
	port uint16
	held map[string]bool
	lost bool
}

func (l *lease) renew(ctx context.Context) (netip.AddrPort, error) {
	if l.router == nil || l.lost { // one that restarted may listen elsewhere
		found, err := findRouter(ctx, l.local.Addr())
		if err != nil {
			return netip.AddrPort{}, err
		}
		l.router = found
	}
	ip, err := l.router.address(ctx)
	if l.lost = err != nil; l.lost {
		return netip.AddrPort{}, err
	}
	l.port = cmp.Or(l.port, l.local.Port())
	for range portTries {
		if err = l.forward(ctx); faultCode(err) != portTaken {
			break
		}
		l.release()
		l.port = max(l.port+1, 1024)
	}
	if code := faultCode(err); code != 0 {
		return netip.AddrPort{}, fmt.Errorf("the router refused to forward the port (error %d)", code)
	} else if err != nil {
		return netip.AddrPort{}, errors.New("the router did not answer the request to forward the port")
	}
	return netip.AddrPortFrom(ip, l.port), nil
}

func (l *lease) forward(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx) // or we could not know what to release
	if l.held == nil {
		l.held = map[string]bool{}
	}
	for _, protocol := range []string{"TCP", "UDP"} {
		err := l.router.forward(ctx, protocol, l.port, l.local, leaseTime)
		if faultCode(err) == permanentOnly {
			err = l.router.forward(ctx, protocol, l.port, l.local, 0)
		}
		if faultCode(err) == portTaken {
			delete(l.held, protocol) // it is another machine's
		}
		if err != nil {
			return err
		}
		l.held[protocol] = true
	}
	return nil
}

func (l *lease) release() {
	for protocol := range l.held {
		_ = l.router.remove(context.Background(), protocol, l.port) // else it lapses
	}
	clear(l.held)
}

func faultCode(err error) int {
	if fault, ok := errors.AsType[*soap.SOAPFaultError](err); ok {
		return fault.Detail.UPnPError.Errorcode
	}
	return 0
}
