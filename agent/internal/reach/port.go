// Package reach makes the host reachable. A [Port] holds the guests' sockets, and follows the machine's addresses.
// A [Discovery] keeps asking STUN and the router for the port's public address. From both, [Port.Route] chooses the ICE
// candidates and servers of each peer connection. Package ingress starts and closes each Discovery.
package reach

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/pion/logging"

	"github.com/passpad/passpad/agent/internal/netlimit"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/internal/neterr"
)

const (
	// With port 0 the system picks a TCP port, and the same UDP port may be taken.
	anyPortTries = 10
	// maxPerNetwork lets a full room of browsers load the page from behind one router.
	maxPerNetwork = 8 * room.MaxGuests
)

// Port is one port number, open for pages and for media, over TCP and UDP.
type Port struct {
	// HTTP accepts the plain connections, and TLS those that begin a handshake. Closing one closes both.
	HTTP, TLS net.Listener
	// MaxWatchers is how many watchers may hold a connection, so that enough are left for players and page loads.
	MaxWatchers int

	udp       *udpSockets
	tcp       tcpMux
	byNetwork *netlimit.Listener
	// onlyIP is the one that the listen address names, if it names one.
	onlyIP  netip.Addr
	current atomic.Pointer[attachment]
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
	return nil, neterr.ExplainListen(err, address, "--listen")
}

func open(want *net.TCPAddr, logs logging.LoggerFactory) (*Port, error) {
	listener, err := net.ListenTCP("tcp", want)
	if err != nil {
		return nil, err
	}
	number := netip.MustParseAddrPort(listener.Addr().String()).Port()
	p := &Port{udp: &udpSockets{number: number, logs: logs, byIP: map[netip.Addr]*udpSocket{}}}
	if ip := want.AddrPort().Addr().Unmap(); !ip.IsUnspecified() {
		p.onlyIP = ip
	}
	p.current.Store(&attachment{})
	found, err := p.scan(time.Now())
	if err != nil {
		p.udp.close()
		return nil, errors.Join(err, listener.Close())
	}
	p.current.Store(&attachment{found, make(chan struct{})})
	var iceTCP net.Listener
	var connections int
	connections, p.MaxWatchers = connectionLimits(descriptorLimit())
	p.byNetwork = netlimit.NewListener(lowLatencyListener{listener}, maxPerNetwork)
	p.HTTP, p.TLS, iceTCP = Split(limitConnections(p.byNetwork, connections))
	p.tcp = newTCPMux(iceTCP, logs)
	return p, nil
}

// FromInside is where a program on this machine finds the port.
func (p *Port) FromInside() netip.AddrPort {
	return netip.AddrPortFrom(cmp.Or(p.onlyIP, netip.AddrFrom4([4]byte{127, 0, 0, 1})), p.udp.number)
}

// ExemptProxy lifts the limit on one address's connections. It reports whether that changed anything.
func (p *Port) ExemptProxy(address netip.Addr) bool { return p.byNetwork.Exempt(address) }

// Owns says whether a URL names one of the port's own addresses, other than loopback.
func (p *Port) Owns(link string) bool {
	u, err := url.Parse(link)
	if err != nil {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return p.udp.at(ip) != nil && !ip.IsLoopback()
}

// Close frees the port. The HTTP server may have closed the TCP half already.
func (p *Port) Close() {
	_ = p.tcp.Close()
	p.udp.close()
}
