// Package reach makes the host reachable: it owns the guests' port, and knows the address to put in a link.
package reach

import (
	"errors"
	"fmt"
	"net"
	"net/netip"

	"github.com/pion/ice/v4"
	"github.com/pion/logging"
	"golang.org/x/net/netutil"
)

const (
	maxConnections = 2048
	// socketBuffer holds a keyframe for several guests, so that a write does not wait.
	socketBuffer = 2 << 20
	// With port 0 the system picks a TCP port, whose UDP twin may be taken.
	anyPortTries = 10
)

// Port is one port number, open for pages over TCP and for media over UDP.
type Port struct {
	// Pages accepts the HTTP connections.
	Pages net.Listener
	// Media carries every guest's ICE, DTLS and SRTP.
	Media ice.UDPMux
	// Address is the one that guests are most likely to reach.
	Address netip.AddrPort
}

// Open binds an address such as ":47800". With an IP, only that IP is offered to guests.
func Open(address string, logs logging.LoggerFactory) (port *Port, err error) {
	want, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%q is not an address for guests (%w): give --listen a form such as :47800", address, err)
	}
	for range anyPortTries {
		if port, err = open(want, logs); err == nil {
			return port, nil
		}
		if want.Port != 0 {
			break
		}
	}
	return nil, Explain(err, address, "--listen")
}

func open(want *net.TCPAddr, logs logging.LoggerFactory) (*Port, error) {
	ips, err := offeredIPs(want.AddrPort().Addr().Unmap())
	if err != nil {
		return nil, err
	}
	pages, err := net.ListenTCP("tcp", want)
	if err != nil {
		return nil, err
	}
	number := netip.MustParseAddrPort(pages.Addr().String()).Port()
	media, bound, err := openMedia(ips, number, logs)
	if err != nil {
		return nil, errors.Join(err, pages.Close())
	}
	return &Port{Pages: netutil.LimitListener(shareFairly(pages), maxConnections), Media: media, Address: bound}, nil
}

// openMedia binds each IP apart, so that replies leave from the address that the guest wrote to.
func openMedia(ips []netip.Addr, number uint16, logs logging.LoggerFactory) (_ ice.UDPMux, first netip.AddrPort, err error) {
	var muxes []ice.UDPMux
	for _, ip := range ips {
		address := netip.AddrPortFrom(ip, number)
		var conn *net.UDPConn
		conn, err = net.ListenUDP("udp", net.UDPAddrFromAddrPort(address))
		if errors.Is(err, errNotOurs) {
			continue // an IPv6 address is listed before it can be used
		}
		if err != nil {
			return nil, first, errors.Join(err, ice.NewMultiUDPMuxDefault(muxes...).Close())
		}
		_ = conn.SetWriteBuffer(socketBuffer) // the system's cap will do
		if muxes == nil {
			first = address
		}
		muxes = append(muxes, ice.NewUDPMuxDefault(ice.UDPMuxParams{UDPConn: conn, Logger: logs.NewLogger("ice")}))
	}
	if muxes == nil {
		return nil, first, err
	}
	return ice.NewMultiUDPMuxDefault(muxes...), first, nil
}

// Close frees the port. Whoever served Pages may have closed that half already.
func (p *Port) Close() {
	_ = p.Pages.Close()
	_ = p.Media.Close()
}
