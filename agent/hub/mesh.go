package hub

import (
	"context"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/agent/hub/internal/cluster"
	"github.com/passpad/passpad/agent/internal/hubwire"
	"github.com/passpad/passpad/internal/wake"
)

const probeInterval = time.Second

// mesh carries sockets whose guest and host are connected to different hubs. If a frame may have been lost, it closes
// the socket at both ends, and the page reconnects.
type mesh struct {
	cluster *cluster.Cluster
	rooms   *directory
	// needsRegistering is set when Redis may lack some of this hub's rooms.
	needsRegistering atomic.Bool

	mu         sync.Mutex
	remoteEnds map[uint64]*remoteEnd
}

// remoteEnd is the side of a guest's socket that is on another hub.
type remoteEnd struct {
	mesh  *mesh
	hub   string
	local endpoint
}

func (r *remoteEnd) send(frame hubwire.Frame) {
	if r.mesh.remoteEndFor(frame) != nil {
		r.mesh.publish(r.hub, frame)
	}
}

func newMesh(cfg Config, rooms *directory) (*mesh, error) {
	m := &mesh{rooms: rooms, remoteEnds: map[uint64]*remoteEnd{}}
	var err error
	m.cluster, err = cluster.Open(cluster.Config{
		URL: cfg.Redis, OnMessage: m.receive, OnLoss: m.closeSockets, OnConnect: func() { m.needsRegistering.Store(true) }, Log: cfg.Log,
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (m *mesh) run(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() { m.cluster.Run(ctx) })
	wake.Every(ctx, probeInterval, func() { m.probe(ctx) })
}

// probe finds out which other hubs have gone, and registers the rooms again if Redis may lack some.
func (m *mesh) probe(ctx context.Context) {
	hubs := map[string]bool{}
	for _, remote := range m.all() {
		hubs[remote.hub] = true
	}
	for hub := range hubs { // a message with no subscriber is reported as lost
		m.publish(hub, hubwire.Frame{Kind: hubwire.KindHeartbeat})
	}
	if m.needsRegistering.Swap(false) {
		for _, room := range m.rooms.connected() {
			m.register(ctx, room, nil)
		}
	}
}

// register tells the other hubs that a room is here. The hub that had it closes its stale connection.
func (m *mesh) register(ctx context.Context, room registration, before hubwire.Codes) {
	dropped := slices.DeleteFunc(slices.Clone(before), func(code hubwire.Digest) bool { return slices.Contains(room.codes, code) })
	former, err := m.cluster.Register(ctx, room.address, room.codes, dropped, room.ttl())
	if err != nil {
		m.needsRegistering.Store(true)
	} else if former != "" {
		m.publish(former, hubwire.Frame{Kind: hubwire.KindClaim, Body: []byte(room.address)})
	}
}

// connect returns nil if no other hub has the room.
func (m *mesh) connect(ctx context.Context, g *guest, from netip.Addr, address hubwire.Address) endpoint {
	hub := m.cluster.Owner(ctx, address)
	if hub == "" {
		return nil
	}
	remote := m.addRemoteEnd(g.id, hub, g)
	remote.send(hubwire.Frame{Kind: hubwire.KindOpen, Guest: g.id, Body: []byte(string(address) + " " + from.String())})
	return remote
}

func (m *mesh) publish(hub string, frame hubwire.Frame) { m.cluster.Send(hub, frame.Bytes()) }

func (m *mesh) receive(hub string, message []byte) {
	frame, err := hubwire.Parse(message)
	if err != nil {
		return
	}
	switch frame.Kind {
	case hubwire.KindClaim:
		if host := m.rooms.host(hubwire.Address(frame.Body)); host != nil {
			host.close(hubwire.ErrReplaced)
		}
	case hubwire.KindOpen:
		address, ip, _ := strings.Cut(string(frame.Body), " ")
		from, err := netip.ParseAddr(ip)
		if host := m.rooms.enter(hubwire.Address(address)); host != nil && err == nil {
			host.attach(frame.Guest, from, m.addRemoteEnd(frame.Guest, hub, host))
		} else {
			m.publish(hub, closeFrame(frame.Guest, errHostGone))
		}
	case hubwire.KindData, hubwire.KindClose:
		if remote := m.remoteEndFor(frame); remote != nil {
			remote.local.send(frame)
		} else if frame.Kind == hubwire.KindData {
			m.publish(hub, closeFrame(frame.Guest, errHostGone))
		}
	}
}

// closeSockets closes the sockets that lead to a hub, or to any hub if the name is empty.
func (m *mesh) closeSockets(hub string) {
	for id, remote := range m.all() {
		if hub == "" || remote.hub == hub {
			remote.send(closeFrame(id, errHostGone))
			remote.local.send(closeFrame(id, errHostGone))
		}
	}
}

func (m *mesh) addRemoteEnd(id uint64, hub string, local endpoint) *remoteEnd {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.remoteEnds[id] = &remoteEnd{m, hub, local}
	return m.remoteEnds[id]
}

// remoteEndFor returns the remote end of a frame's socket, or nil. A Close frame also removes it.
func (m *mesh) remoteEndFor(frame hubwire.Frame) *remoteEnd {
	m.mu.Lock()
	defer m.mu.Unlock()
	remote := m.remoteEnds[frame.Guest]
	if frame.Kind == hubwire.KindClose {
		delete(m.remoteEnds, frame.Guest)
	}
	return remote
}

func (m *mesh) all() map[uint64]*remoteEnd {
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.remoteEnds)
}
