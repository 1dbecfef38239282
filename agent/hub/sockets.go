package hub

import (
	"context"
	"net/netip"
	"sync"
	"time"

	"github.com/passpad/passpad/agent/internal/hubwire"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/internal/wake"
)

// farewellTime lets the other end hang up first: closing with unread data would lose the last message.
const farewellTime = 500 * time.Millisecond

// tally counts what each network holds. Loopback has no limit, since a proxy there may carry everyone.
type tally map[netip.Prefix]int

func (t tally) take(from netip.Addr, limit int) bool {
	if t[room.Network(from)] >= limit && !from.IsLoopback() {
		return false
	}
	t[room.Network(from)]++
	return true
}

func (t tally) release(from netip.Addr) {
	network := room.Network(from)
	if t[network]--; t[network] == 0 {
		delete(t, network)
	}
}

// sockets tracks the WebSockets, which an HTTP server forgets. It counts by the address that a proxy speaks for.
type sockets struct {
	running sync.WaitGroup

	mu     sync.Mutex
	open   tally
	closed bool
}

// begin reports false if there is no room for another. Otherwise end must follow.
func (s *sockets) begin(from netip.Addr) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || !s.open.take(from, maxConnsPerNetwork) {
		return false
	}
	s.running.Add(1)
	return true
}

func (s *sockets) end(from netip.Addr) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open.release(from)
	s.running.Done()
}

func (s *sockets) close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.running.Wait()
}

// converse runs talk, which reads from a socket, while out is written to it. Once out is finished, the socket has
// a moment left.
func converse(ctx context.Context, out *hubwire.Outbox, write func(context.Context, []byte) error, talk func(context.Context)) {
	var writer sync.WaitGroup
	defer writer.Wait()
	alive, cut := context.WithCancel(ctx)
	defer cut()
	writer.Go(func() {
		defer cut()
		out.Drain(alive, write)
		wake.Sleep(alive, farewellTime)
	})
	talk(alive)
}
