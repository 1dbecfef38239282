package hub

import (
	"net/netip"
	"sync"

	"github.com/passpad/passpad/agent/internal/hubwire"
)

const maxHostUnsent = 1 << 20

// hostConn is a host's connection, as its guests see it. It is safe for concurrent use.
type hostConn struct {
	address hubwire.Address
	from    netip.Addr
	out     *hubwire.SendQueue

	mu     sync.Mutex
	guests map[uint64]endpoint // nil before the welcome and after close
}

func newHostConn(from netip.Addr) *hostConn {
	return &hostConn{from: from, out: hubwire.NewSendQueue(maxHostUnsent, hubwire.WriteTimeout)}
}

// open sends the welcome and starts to accept guests, who must not reach the host before it.
func (c *hostConn) open(welcome hubwire.Welcome) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.out.TryPush(hubwire.Encode(welcome)) {
		c.guests = map[uint64]endpoint{}
	}
}

// attach opens a socket to the host. If it cannot, the guest is told.
func (c *hostConn) attach(id uint64, from netip.Addr, guest endpoint) {
	open := hubwire.Frame{Kind: hubwire.KindOpen, Guest: id, Body: []byte(from.String())}
	c.mu.Lock()
	gone := c.guests == nil
	attached := !gone && len(c.guests) < hubwire.MaxGuests && c.out.TryPush(open.Bytes())
	if attached {
		c.guests[id] = guest
	}
	c.mu.Unlock()
	if gone {
		guest.send(closeFrame(id, errHostGone))
	} else if !attached {
		guest.send(closeFrame(id, errHostBusy))
	}
}

// send passes on a guest's frame. If there is no space for it, the socket is closed at both ends.
func (c *hostConn) send(frame hubwire.Frame) {
	if c.guest(frame.Guest) == nil || frame.Kind == hubwire.KindData && c.out.TryPush(frame.Bytes()) {
		return
	}
	if guest := c.detach(frame.Guest); guest != nil {
		c.out.Push(hubwire.Frame{Kind: hubwire.KindClose, Guest: frame.Guest}.Bytes())
		if frame.Kind == hubwire.KindData {
			guest.send(closeFrame(frame.Guest, errHostBusy))
		}
	}
}

// deliver passes on the host's frame.
func (c *hostConn) deliver(frame hubwire.Frame) {
	guest := c.guest(frame.Guest)
	if frame.Kind == hubwire.KindClose {
		guest, frame.Body = c.detach(frame.Guest), nil
	}
	if guest != nil {
		guest.send(frame)
	}
}

func (c *hostConn) guest(id uint64) endpoint {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.guests[id]
}

func (c *hostConn) detach(id uint64) endpoint {
	c.mu.Lock()
	defer c.mu.Unlock()
	guest := c.guests[id]
	delete(c.guests, id)
	return guest
}

func (c *hostConn) occupied() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.guests) > 0
}

// close ends the connection and its guests' sockets. If there is a reason, the host is told.
func (c *hostConn) close(why *hubwire.Refusal) {
	if why != nil {
		c.out.Finish(hubwire.Encode(why))
	}
	c.out.Finish(nil)
	c.mu.Lock()
	guests := c.guests
	c.guests = nil
	c.mu.Unlock()
	for id, guest := range guests {
		guest.send(closeFrame(id, errHostGone))
	}
}
