// Package relay is a hub's STUN and TURN server: pion's, with credentials and quotas for each room.
package relay

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/pion/logging"
	"github.com/pion/stun/v4"
	"github.com/pion/turn/v5"

	"github.com/passpad/passpad/agent/internal/hubwire"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/agent/internal/udp"
)

const realm = "passpad"

// Config gives a server its sockets and its rules.
type Config struct {
	Packets *udp.Conn
	// Streams share the port of Packets. TLS says that one of them is encrypted.
	Streams []net.Listener
	TLS     bool
	// PublicIP is where peers reach an allocation (that of Packets, or else one of this machine's).
	PublicIP netip.Addr
	// FirstPort and LastPort bound the ports of allocations (any).
	FirstPort, LastPort uint16
	// Allocations and Bitrate, in bits a second, are each room's quotas.
	Allocations, Bitrate int
	// Private allows peers on private networks, and on this machine.
	Private bool
	// IsOpen reports whether a room's host is here.
	IsOpen func(hubwire.Address) bool
	Now    func() time.Time
	Logs   logging.LoggerFactory
}

// Server relays for the guests and hosts of a hub's rooms.
type Server struct {
	cfg  Config
	turn *turn.Server
	pool *pool
	// secret is never stored or sent. After a restart, hosts redial and are given their new ones.
	secret []byte
}

// Start serves until [Server.Close].
func Start(cfg Config) (*Server, error) {
	own, err := machineAddresses()
	if err != nil {
		return nil, err
	}
	s := &Server{cfg: cfg, secret: []byte(rand.Text()), pool: newPool(cfg, own)}
	server := turn.ServerConfig{
		Realm: realm, LoggerFactory: cfg.Logs, StrictAddressFamily: s.IP().Is4(),
		AuthHandler: s.authenticate, QuotaHandler: s.pool.hasSpace, EventHandler: s.pool.events(),
		PacketConnConfigs: []turn.PacketConnConfig{{PacketConn: cfg.Packets, RelayAddressGenerator: s.pool, PermissionHandler: s.pool.permits}},
	}
	for _, listener := range cfg.Streams {
		server.ListenerConfigs = append(server.ListenerConfigs,
			turn.ListenerConfig{Listener: deadlineListener{listener}, RelayAddressGenerator: s.pool, PermissionHandler: s.pool.permits})
	}
	if s.turn, err = turn.NewServer(server); err != nil {
		return nil, fmt.Errorf("starting the relay: %w", err)
	}
	return s, nil
}

// Close ends every allocation.
func (s *Server) Close() { _ = s.turn.Close() }

// IP is the address of every allocation.
func (s *Server) IP() netip.Addr { return s.pool.public }

// URLs are for a host that dialled the hub by this name. They use the IP if it is known to be public, since a name
// may resolve to several hubs.
func (s *Server) URLs(dialled string) []string {
	port, name := strconv.Itoa(s.cfg.Packets.LocalAddr().(*net.UDPAddr).Port), dialled
	if s.cfg.PublicIP.IsValid() || isPublic(s.IP()) {
		name = s.IP().String()
	}
	at := net.JoinHostPort(name, port)
	urls := []string{"stun:" + at, "turn:" + at + "?transport=udp", "turn:" + at + "?transport=tcp"}
	if s.cfg.TLS {
		urls = append(urls, "turns:"+net.JoinHostPort(dialled, port)+"?transport=tcp")
	}
	return urls
}

// Secret is what a room's host makes REST credentials with. It is good for that room only.
func (s *Server) Secret(room hubwire.Address) string {
	mac := hmac.New(sha256.New, s.secret)
	mac.Write([]byte(room))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// authenticate checks the expiry only for a new allocation. A browser cannot change the credential of an allocation,
// and every other request acts on one that the same username made.
func (s *Server) authenticate(request *turn.RequestAttributes) (user string, key []byte, ok bool) {
	expiry, room, ok := parseUsername(request.Username)
	if !ok || request.Method == stun.MethodAllocate && (s.cfg.Now().Unix() > expiry || !s.cfg.IsOpen(room)) {
		return "", nil, false
	}
	password := signal.TURNPassword(s.Secret(room), request.Username)
	return request.Username, turn.GenerateAuthKey(request.Username, request.Realm, password), true
}

// parseUsername reads EXPIRY:ROOM.MEMBER.
func parseUsername(username string) (expiry int64, room hubwire.Address, ok bool) {
	seconds, member, _ := strings.Cut(username, ":")
	address, _, _ := strings.Cut(member, ".")
	expiry, err := strconv.ParseInt(seconds, 10, 64)
	room, ok = hubwire.ParseAddress(address)
	return expiry, room, ok && err == nil
}
