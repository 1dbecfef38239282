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
	beatInterval  = 10 * time.Second
	renewInterval = time.Minute
	// renewalGap keeps a run of replaced links within the hub's limit.
	renewalGap     = 200 * time.Millisecond
	maxUnsentBytes = 2 << 20
)

// line is one connection to the hub, with the sockets that share it.
type line struct {
	link   *Link
	conn   hubwire.Conn
	out    *hubwire.Outbox
	guests *sync.WaitGroup

	mu      sync.Mutex
	sockets map[uint64]*socket
}

func newLine(link *Link, conn hubwire.Conn, guests *sync.WaitGroup) *line {
	return &line{link: link, conn: conn, guests: guests, out: hubwire.NewOutbox(maxUnsentBytes), sockets: map[uint64]*socket{}}
}

// run returns why the line ended.
func (l *line) run(ctx context.Context) error {
	defer l.conn.Close()
	var workers sync.WaitGroup
	defer workers.Wait()
	alive, cut := context.WithCancel(ctx)
	defer cut()
	workers.Go(func() {
		defer cut()
		l.out.Drain(alive, l.conn.Write)
	})
	workers.Go(func() { l.keepAlive(alive) })
	for {
		frame, err := l.conn.Read(alive)
		if err == nil && frame.Kind == hubwire.KindRefusal {
			_, err = hubwire.Decode[hubwire.Welcome](frame)
		}
		if err != nil {
			return l.link.explainLoss(err)
		}
		switch s := l.find(frame.Guest); {
		case frame.Kind == hubwire.KindOpen && s == nil:
			l.open(ctx, alive, frame)
		case frame.Kind == hubwire.KindData && s != nil:
			s.deliver(frame.Body)
		case frame.Kind == hubwire.KindClose && s != nil:
			s.hangUp()
		}
	}
}

func (l *line) keepAlive(ctx context.Context) {
	beats, renewals := time.NewTicker(beatInterval), time.NewTicker(renewInterval)
	defer beats.Stop()
	defer renewals.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-beats.C:
			l.out.Insist(hubwire.Frame{Kind: hubwire.KindBeat}.Bytes())
			continue
		case <-renewals.C:
		case <-l.link.newCodes:
		}
		l.out.Insist(hubwire.Encode(hubwire.Renewal{Codes: l.link.currentCodes()}))
		wake.Sleep(ctx, renewalGap)
	}
}

// open serves under ctx, not alive: the end of a line is not the end of the host.
func (l *line) open(ctx, alive context.Context, frame hubwire.Frame) {
	l.mu.Lock()
	defer l.mu.Unlock()
	from, err := netip.ParseAddr(string(frame.Body))
	if err != nil || len(l.sockets) >= hubwire.MaxGuests {
		l.out.Offer(hubwire.Frame{Kind: hubwire.KindClose, Guest: frame.Guest}.Bytes())
		return
	}
	s := &socket{line: l, id: frame.Guest, inbox: make(chan []byte, maxUnread)}
	s.open, s.hangUp = context.WithCancel(alive)
	l.sockets[s.id] = s
	l.guests.Go(func() { l.link.cfg.Serve(ctx, s, from) })
}

func (l *line) find(id uint64) *socket {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.sockets[id]
}

func (l *line) close(s *socket) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.sockets[s.id] == s {
		delete(l.sockets, s.id)
		l.out.Insist(hubwire.Frame{Kind: hubwire.KindClose, Guest: s.id}.Bytes())
	}
}
