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

// mesh carries sockets whose guest and host have dialled different hubs. Where a frame may have been lost, it
// closes the socket at both ends, and the page redials.
type mesh struct {
	cluster *cluster.Cluster
	rooms   *directory
	// unlisted is raised when Redis may lack some of this hub's rooms.
	unlisted atomic.Bool

	mu        sync.Mutex
	crossings map[uint64]*crossing
}

// crossing is the end that stands for another hub.
type crossing struct {
	mesh  *mesh
	hub   string
	local end
}

func (c *crossing) take(frame hubwire.Frame) {
	if c.mesh.find(frame.Guest, frame.Kind == hubwire.KindClose) != nil {
		c.mesh.send(c.hub, frame)
	}
}

func newMesh(cfg Config, rooms *directory) (*mesh, error) {
	m := &mesh{rooms: rooms, crossings: map[uint64]*crossing{}}
	var err error
	m.cluster, err = cluster.Open(cluster.Config{
		URL: cfg.Redis, OnLetter: m.receive, OnLoss: m.cut, OnJoin: func() { m.unlisted.Store(true) }, Log: cfg.Log,
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (m *mesh) run(ctx context.Context) {
	var carrier sync.WaitGroup
	defer carrier.Wait()
	carrier.Go(func() { m.cluster.Run(ctx) })
	wake.Every(ctx, probeInterval, func() { m.probe(ctx) })
}

// probe finds out which other hubs have gone, and lists the rooms again if the cluster may lack some.
func (m *mesh) probe(ctx context.Context) {
	hubs := map[string]bool{}
	for _, c := range m.all() {
		hubs[c.hub] = true
	}
	for hub := range hubs { // a letter that finds nobody reports the loss
		m.send(hub, hubwire.Frame{Kind: hubwire.KindBeat})
	}
	if m.unlisted.Swap(false) {
		for _, room := range m.rooms.connected() {
			m.list(ctx, room, nil)
		}
	}
}

// list tells the other hubs that a room is here. The one that had it drops its stale line.
func (m *mesh) list(ctx context.Context, room listing, before hubwire.Codes) {
	dropped := slices.DeleteFunc(slices.Clone(before), func(code hubwire.Digest) bool { return slices.Contains(room.codes, code) })
	former, err := m.cluster.List(ctx, room.address, room.codes, dropped, room.life())
	if err != nil {
		m.unlisted.Store(true)
	} else if former != "" {
		m.send(former, hubwire.Frame{Kind: hubwire.KindClaim, Body: []byte(room.address)})
	}
}

// connect returns nil if no other hub has the room.
func (m *mesh) connect(ctx context.Context, g *guest, from netip.Addr, address hubwire.Address) end {
	hub := m.cluster.Owner(ctx, address)
	if hub == "" {
		return nil
	}
	c := m.cross(g.id, hub, g)
	c.take(hubwire.Frame{Kind: hubwire.KindOpen, Guest: g.id, Body: []byte(string(address) + " " + from.String())})
	return c
}

func (m *mesh) send(hub string, frame hubwire.Frame) { m.cluster.Send(hub, frame.Bytes()) }

func (m *mesh) receive(hub string, letter []byte) {
	frame, err := hubwire.Parse(letter)
	if err != nil {
		return
	}
	switch frame.Kind {
	case hubwire.KindClaim:
		if l := m.rooms.line(hubwire.Address(frame.Body)); l != nil {
			l.dismiss(hubwire.ErrReplaced)
		}
	case hubwire.KindOpen:
		address, ip, _ := strings.Cut(string(frame.Body), " ")
		from, err := netip.ParseAddr(ip)
		if l := m.rooms.enter(hubwire.Address(address)); l != nil && err == nil {
			l.attach(frame.Guest, from, m.cross(frame.Guest, hub, l))
		} else {
			m.send(hub, closing(frame.Guest, errHostGone))
		}
	case hubwire.KindData, hubwire.KindClose:
		if c := m.find(frame.Guest, frame.Kind == hubwire.KindClose); c != nil {
			c.local.take(frame)
		} else if frame.Kind == hubwire.KindData {
			m.send(hub, closing(frame.Guest, errHostGone))
		}
	}
}

// cut closes the sockets that cross to a hub, or to any if none is named.
func (m *mesh) cut(hub string) {
	for id, c := range m.all() {
		if hub == "" || c.hub == hub {
			c.take(closing(id, errHostGone))
			c.local.take(closing(id, errHostGone))
		}
	}
}

func (m *mesh) cross(id uint64, hub string, local end) *crossing {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.crossings[id] = &crossing{m, hub, local}
	return m.crossings[id]
}

func (m *mesh) find(id uint64, remove bool) *crossing {
	m.mu.Lock()
	defer m.mu.Unlock()
	c := m.crossings[id]
	if remove {
		delete(m.crossings, id)
	}
	return c
}

func (m *mesh) all() map[uint64]*crossing {
	m.mu.Lock()
	defer m.mu.Unlock()
	return maps.Clone(m.crossings)
}
