package capture

import (
	"slices"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/res"
	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/internal/x11"
)

const (
	// hideResource is the server's name for what it keeps on behalf of a program that has called XFixesHideCursor.
	hideResource = "XFixesCursorHideCount"
	// These space the looks, since each has the server count every program's resources. The second is for a pointer at rest.
	hidingInterval, restingHidingInterval = 250 * time.Millisecond, 2 * time.Second
)

// cursorHiding finds out whether a program has hidden the cursor with XFixesHideCursor. X11 has no event or query for that,
// and goes on giving the cursor's image, but X-Resource lists the request among the program's resources.
type cursorHiding struct {
	conn   *xgb.Conn
	kind   xproto.Atom // zero if the server cannot tell
	hidden bool
	looked time.Time
}

func newCursorHiding(conn *xgb.Conn) *cursorHiding {
	h := &cursorHiding{conn: conn}
	if _, err := x11.Enable(conn, "X-Resource"); err != nil {
		return h
	}
	if reply, err := xproto.InternAtom(conn, false, uint16(len(hideResource)), hideResource).Reply(); err == nil && reply != nil {
		h.kind = reply.Atom
	}
	return h
}

func (h *cursorHiding) active(now time.Time, resting bool) bool {
	interval := hidingInterval
	if resting {
		interval = restingHidingInterval
	}
	if h.kind != 0 && now.Sub(h.looked) >= interval {
		h.hidden, h.looked = h.look(), now
	}
	return h.hidden
}

// look asks about one program at a time, so that a frame's request never waits behind them all.
func (h *cursorHiding) look() bool {
	all, err := res.QueryClients(h.conn).Reply()
	return err == nil && all != nil && slices.ContainsFunc(all.Clients, func(client res.Client) bool {
		held, err := res.QueryClientResources(h.conn, client.ResourceBase).Reply() // it fails for one that has just gone
		return err == nil && held != nil && slices.ContainsFunc(held.Types, func(t res.Type) bool { return t.ResourceType == h.kind })
	})
}
