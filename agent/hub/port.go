package hub

import (
	"crypto/tls"
	"net"
	"slices"
	"strings"

	"golang.org/x/net/netutil"

	"github.com/passpad/passpad/agent/internal/netlimit"
	"github.com/passpad/passpad/agent/internal/reach"
	"github.com/passpad/passpad/agent/internal/site"
	"github.com/passpad/passpad/agent/internal/udp"
	"github.com/passpad/passpad/internal/neterr"
)

const (
	maxConns           = 32768
	maxConnsPerNetwork = 256
	// freePortTries is for port 0: the number that TCP is given may be taken for UDP.
	freePortTries = 10
)

// port is the hub's one port number. A connection's first byte says whether it is HTTP or TURN, inside TLS or not.
type port struct {
	number      int
	packets     *udp.Conn
	pages, turn []net.Listener
	tcp         *netlimit.Listener
}

func openPort(address string, certificate *site.Certificate) (*port, error) {
	listener, packets, err := bind(address)
	for try := 1; err != nil && strings.HasSuffix(address, ":0") && try < freePortTries; try++ {
		listener, packets, err = bind(address)
	}
	if err != nil {
		return nil, neterr.ExplainListen(err, address, "--listen")
	}
	p := &port{
		number: listener.Addr().(*net.TCPAddr).Port, packets: packets,
		tcp: netlimit.NewListener(netutil.LimitListener(listener, maxConns), maxConnsPerNetwork),
	}
	pages, encrypted, turn := reach.Split(p.tcp)
	p.pages, p.turn = []net.Listener{pages}, []net.Listener{turn}
	if certificate != nil {
		secure := certificate.Config.Clone()
		secure.NextProtos = append(slices.Clip(secure.NextProtos), "stun.turn")
		pages, _, turn = reach.Split(tls.NewListener(encrypted, secure))
		p.pages, p.turn = append(p.pages, pages), append(p.turn, turn)
	}
	return p, nil
}

func bind(address string) (net.Listener, *udp.Conn, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, nil, err
	}
	bound := listener.Addr().(*net.TCPAddr)
	packets, err := udp.Listen("udp", &net.UDPAddr{IP: bound.IP, Port: bound.Port, Zone: bound.Zone})
	if err != nil {
		_ = listener.Close()
		return nil, nil, err
	}
	_ = packets.SetReadBuffer(4 << 20) // for several keyframes at once; the system may grant less
	return listener, packets, nil
}

func (p *port) close() {
	for _, listener := range p.pages {
		_ = listener.Close()
	}
	_ = p.packets.Close()
	p.tcp.CloseConns() // the TURN server does not close its own
}
