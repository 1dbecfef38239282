package hublink

import (
	"context"
	"net/netip"
	"sync"
	"time"

	"github.com/passpad/passpad/agent/internal/hubwire"
	"github.com/passpad/passpad/internal/wake"
)

const (
	heartbeatInterval = 10 * time.Second
	renewInterval     = time.Minute
	// renewalGap keeps quick changes of the codes within the hub's rate limit.
	renewalGap     = 200 * time.Millisecond
	maxUnsentBytes = 2 << 20
)

// hubConn is one connection to the hub, with the guests' sockets that it carries.
type hubConn struct {
	link   *Link
	wire   hubwire.Conn
	out    *hubwire.SendQueue
	guests *sync.WaitGroup

	mu      sync.Mutex
	sockets map[uint64]*socket
}

func newHubConn(link *Link, wire hubwire.Conn, guests *sync.WaitGroup) *hubConn {
	return &hubConn{
		link: link, wire: wire, guests: guests,
		out: hubwire.NewSendQueue(maxUnsentBytes, hubwire.WriteTimeout), sockets: map[uint64]*socket{},
	}
}

// run returns why the connection ended. It ends with attempt at the latest, which is a child of ctx.
func (c *hubConn) run(ctx, attempt context.Context) error {
	defer c.wire.Close()
	var workers sync.WaitGroup
	defer workers.Wait()
	connCtx, cancel := context.WithCancel(attempt)
	defer cancel()
	workers.Go(func() {
		defer cancel()
		c.out.Drain(connCtx, c.wire.Write)
	})
	workers.Go(func() { c.keepAlive(connCtx) })
	for {
		frame, err := c.wire.Read(connCtx)
		if err == nil && frame.Kind == hubwire.KindRefusal {
			_, err = hubwire.Decode[hubwire.Welcome](frame) // as any type, a refusal decodes to an error
		}
		if err != nil {
			return c.link.explainLoss(err)
		}
		switch s := c.find(frame.Guest); {
		case frame.Kind == hubwire.KindOpen && s == nil:
			c.open(ctx, connCtx, frame)
		case frame.Kind == hubwire.KindData && s != nil:
			s.deliver(frame.Body)
		case frame.Kind == hubwire.KindClose && s != nil:
			s.cancel()
		}
	}
}

func (c *hubConn) keepAlive(ctx context.Context) {
	heartbeats, renewals := time.NewTicker(heartbeatInterval), time.NewTicker(renewInterval)
	defer heartbeats.Stop()
	defer renewals.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-heartbeats.C:
			c.out.Push(hubwire.Frame{Kind: hubwire.KindHeartbeat}.Bytes())
			continue
		case <-renewals.C:
		case <-c.link.newCodes:
		}
		c.out.Push(hubwire.Encode(hubwire.Renewal{Codes: c.link.currentCodes()}))
		wake.Sleep(ctx, renewalGap)
	}
}

// open serves a new socket under ctx and not connCtx, so that losing the hub is not taken for the host stopping.
func (c *hubConn) open(ctx, connCtx context.Context, frame hubwire.Frame) {
	c.mu.Lock()
	defer c.mu.Unlock()
	from, err := netip.ParseAddr(string(frame.Body))
	if err != nil || len(c.sockets) >= hubwire.MaxGuests {
		c.out.TryPush(hubwire.Frame{Kind: hubwire.KindClose, Guest: frame.Guest}.Bytes())
		return
	}
	s := &socket{conn: c, id: frame.Guest, inbox: make(chan []byte, maxUnread)}
	s.ctx, s.cancel = context.WithCancel(connCtx)
	c.sockets[s.id] = s
	c.guests.Go(func() { c.link.cfg.Serve(ctx, s, from) })
}

func (c *hubConn) find(id uint64) *socket {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sockets[id]
}

func (c *hubConn) close(s *socket) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sockets[s.id] == s {
		delete(c.sockets, s.id)
		c.out.Push(hubwire.Frame{Kind: hubwire.KindClose, Guest: s.id}.Bytes())
	}
}
