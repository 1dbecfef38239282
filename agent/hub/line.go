package hub

import (
	"net/netip"
	"sync"

	"github.com/passpad/passpad/agent/internal/hubwire"
	"github.com/passpad/passpad/agent/internal/signal"
)

const maxLineUnsent = 1 << 20

// end is one side of a guest's socket: the guest, the host's line, or another hub that leads to either.
type end interface {
	// take gets Data or Close, and never waits. On its way to a guest, a Close's body is their last message.
	take(hubwire.Frame)
}

func closing(guest uint64, why *signal.Refusal) hubwire.Frame {
	return hubwire.Frame{Kind: hubwire.KindClose, Guest: guest, Body: signal.Marshal(why)}
}

// line is a host's connection, as its guests see it. It is safe for concurrent use.
type line struct {
	address hubwire.Address
	from    netip.Addr
	out     *hubwire.Outbox

	mu     sync.Mutex
	guests map[uint64]end // nil before the welcome, and once dismissed
}

func newLine(from netip.Addr) *line {
	return &line{from: from, out: hubwire.NewOutbox(maxLineUnsent)}
}

// open lets guests in, of whom the host must hear nothing before its welcome.
func (l *line) open(welcome hubwire.Welcome) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.out.Offer(hubwire.Encode(welcome)) {
		l.guests = map[uint64]end{}
	}
}

// attach opens a socket to the host. If it cannot, the guest is told.
func (l *line) attach(id uint64, from netip.Addr, guest end) {
	open := hubwire.Frame{Kind: hubwire.KindOpen, Guest: id, Body: []byte(from.String())}
	l.mu.Lock()
	gone := l.guests == nil
	attached := !gone && len(l.guests) < hubwire.MaxGuests && l.out.Offer(open.Bytes())
	if attached {
		l.guests[id] = guest
	}
	l.mu.Unlock()
	if gone {
		guest.take(closing(id, errHostGone))
	} else if !attached {
		guest.take(closing(id, errHostBusy))
	}
}

// take passes on a guest's frame.
func (l *line) take(frame hubwire.Frame) {
	if l.guest(frame.Guest) == nil || frame.Kind == hubwire.KindData && l.out.Offer(frame.Bytes()) {
		return
	}
	if guest := l.detach(frame.Guest); guest != nil {
		l.out.Insist(hubwire.Frame{Kind: hubwire.KindClose, Guest: frame.Guest}.Bytes())
		if frame.Kind == hubwire.KindData {
			guest.take(closing(frame.Guest, errHostBusy))
		}
	}
}

// deliver passes on the host's frame.
func (l *line) deliver(frame hubwire.Frame) {
	guest := l.guest(frame.Guest)
	if frame.Kind == hubwire.KindClose {
		guest, frame.Body = l.detach(frame.Guest), nil
	}
	if guest != nil {
		guest.take(frame)
	}
}

func (l *line) guest(id uint64) end {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.guests[id]
}

func (l *line) detach(id uint64) end {
	l.mu.Lock()
	defer l.mu.Unlock()
	guest := l.guests[id]
	delete(l.guests, id)
	return guest
}

func (l *line) occupied() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.guests) > 0
}

// dismiss ends the line, and tells the host why, if there is a reason.
func (l *line) dismiss(why *hubwire.Refusal) {
	if why != nil {
		l.out.Finish(hubwire.Encode(why))
	}
	l.out.Finish(nil)
	l.mu.Lock()
	guests := l.guests
	l.guests = nil
	l.mu.Unlock()
	for id, guest := range guests {
		guest.take(closing(id, errHostGone))
	}
}
