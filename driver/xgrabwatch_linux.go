package driver

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/internal/x11"
)

// grabHolder is who has taken the keyboard from the shared window, which leaves the focus where it was.
type grabHolder int32

const (
	nobody grabHolder = iota
	sharedProgram
	anotherProgram
)

// grabWatch follows who has grabbed the keyboard, which the server tells only the window that gets it. So it listens to every
// top-level window. One that grabs as it opens does so before it can be listened to, and is known by being the newest.
type grabWatch struct {
	conn         *xgb.Conn
	root, window xproto.Window
	holder       atomic.Int32
	newest       xproto.Window // zero once it has closed

	// unmapped is a window on which no grab can succeed.
	unmapped xproto.Window
	// mu guards unmanaged, the windows that have opened past the window manager and still show.
	mu        sync.Mutex
	unmanaged map[xproto.Window]bool
}

func watchGrabs(conn *xgb.Conn, root, window xproto.Window) (*grabWatch, error) {
	g := &grabWatch{conn: conn, root: root, window: window, unmanaged: map[xproto.Window]bool{}}
	var err error
	if g.unmapped, err = newUnmappedWindow(conn, root); err != nil {
		return nil, err
	}
	xproto.ChangeWindowAttributes(conn, root, xproto.CwEventMask, []uint32{xproto.EventMaskSubstructureNotify | xproto.EventMaskFocusChange})
	tree, err := xproto.QueryTree(conn, root).Reply()
	if err != nil {
		return nil, err
	}
	for _, w := range append(tree.Children, window) {
		g.listenTo(w)
	}
	return g, nil
}

func (g *grabWatch) listenTo(w xproto.Window) {
	xproto.ChangeWindowAttributes(g.conn, w, xproto.CwEventMask, []uint32{xproto.EventMaskFocusChange})
}

// heldBy may be called on any goroutine.
func (g *grabWatch) heldBy() grabHolder { return grabHolder(g.holder.Load()) }

func (g *grabWatch) set(holder grabHolder) { g.holder.Store(int32(holder)) }

func (g *grabWatch) ownerOf(w xproto.Window) grabHolder {
	if x11.SameClient(g.conn, g.window, w) {
		return sharedProgram
	}
	return anotherProgram
}

func (g *grabWatch) setUnmanaged(w xproto.Window, shows bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if delete(g.unmanaged, w); shows {
		g.unmanaged[w] = true
	}
}

// menuHasPointer is for the menus that grab the pointer and leave the keyboard. They get every click, wherever it lands.
func (g *grabWatch) menuHasPointer(isMenu func(xproto.Window) bool) bool {
	g.mu.Lock()
	showing := slices.Collect(maps.Keys(g.unmanaged))
	g.mu.Unlock()
	if !slices.ContainsFunc(showing, isMenu) {
		return false
	}
	const async = xproto.GrabModeAsync
	reply, err := xproto.GrabPointer(g.conn, false, g.unmapped, 0, async, async, xproto.WindowNone, xproto.CursorNone, xproto.TimeCurrentTime).Reply()
	return err != nil || reply.Status != xproto.GrabStatusNotViewable
}

func (g *grabWatch) handleEvent(event xgb.Event) {
	switch e := event.(type) {
	case xproto.MapNotifyEvent:
		g.newest = e.Window
		g.listenTo(e.Window)
		g.setUnmanaged(e.Window, e.OverrideRedirect)
	case xproto.UnmapNotifyEvent:
		if g.setUnmanaged(e.Window, false); e.Window == g.newest {
			g.newest = xproto.WindowNone
		}
	case xproto.FocusOutEvent:
		if e.Mode == xproto.NotifyModeGrab && e.Detail != xproto.NotifyDetailInferior && g.ownerOf(e.Event) == sharedProgram {
			g.set(g.ownerOf(g.newest)) // a guess, which the FocusIn that follows, if any, corrects
		}
	case xproto.FocusInEvent:
		g.gained(e)
	}
}

func (g *grabWatch) gained(e xproto.FocusInEvent) {
	switch {
	case e.Mode == xproto.NotifyModeWhileGrabbed:
		if e.Event == g.window && e.Detail != xproto.NotifyDetailInferior && g.heldBy() == nobody {
			g.set(anotherProgram)
		}
	case e.Mode != xproto.NotifyModeGrab:
		g.set(nobody)
	case e.Detail == xproto.NotifyDetailPointer:
	case e.Event == g.window:
		g.set(nobody)
	case e.Event == g.root && e.Detail == xproto.NotifyDetailNonlinearVirtual: // on the way down, where the focus follows the pointer
		g.set(g.ownerOf(g.newest))
	default:
		g.set(g.ownerOf(e.Event))
	}
}
