package driver

import (
	"image"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/internal/recentre"
	"github.com/passpad/passpad/internal/wake"
)

const (
	// recheckInterval is shorter than the gap between the repeats that a Wayland program makes of a held key.
	recheckInterval = 20 * time.Millisecond
	// grabCacheTime is how long a keyboard grab that is not a locker's goes unchecked. A press always checks again.
	grabCacheTime = 50 * time.Millisecond
)

// scope is the part of the desktop that a device may reach: a window or a screen.
type scope interface {
	// sharedWindow is zero for a screen.
	sharedWindow() xproto.Window
	// handleEvent takes the connection's events, on a goroutine of its own.
	handleEvent(xgb.Event)
	hasFocus() bool
	// pointerArea is empty while the pointer may not be moved.
	pointerArea() image.Rectangle
	// aimAtPopup gives the end of a move while guests see a menu elsewhere than it is.
	aimAtPopup(move xEvent, area image.Rectangle) (to image.Point, shifted bool)
	// reaches reports whether a key's or a button's press would land within the scope.
	reaches(xEvent) bool
	// press injects one if it would, and is no shortcut.
	press(xEvent) (pressed bool)
}

type scopeOpener func(conn *xgb.Conn, root xproto.Window) (scope, error)

// refusals is how a device learns why its events were dropped. It outlasts a connection.
type refusals struct {
	wasLocked atomic.Bool // at the last check
	onBlocked atomic.Pointer[func()]
}

func (r *refusals) blocked() {
	if report := r.onBlocked.Load(); report != nil {
		(*report)()
	}
}

// confinement injects only the events that will reach a scope, and none but releases while the session is locked.
type confinement struct {
	conn     *xgb.Conn
	root     xproto.Window
	scope    scope
	lock     *lockDetector
	refusals *refusals

	// markerSeen is signalled when the goroutine that reads events reaches a marker, and closed when it ends.
	markerSeen chan struct{}
	serverTime atomic.Uint32

	// trustedUntil is set while the keyboard is grabbed by something that is no locker.
	trustedUntil  time.Time
	releases      map[byte]xEvent // of what is down, by its code
	pressedInGrab [numCodes]bool
	recentring    recentre.Detector
}

func confine(conn *xgb.Conn, openScope scopeOpener, refusals *refusals) (_ *confinement, err error) {
	c := &confinement{
		conn: conn, root: xproto.Setup(conn).DefaultScreen(conn).Root, refusals: refusals,
		markerSeen: make(chan struct{}, 1), releases: map[byte]xEvent{},
	}
	if c.scope, err = openScope(conn, c.root); err != nil {
		return nil, err
	}
	c.lock, err = newLockDetector(conn, c.root, c.scope.sharedWindow())
	return c, err
}

func (c *confinement) inject(e xEvent, now time.Time) {
	switch e.kind {
	case xproto.MotionNotify:
		if !c.locked(now) {
			c.move(e, now)
		}
	case xproto.KeyPress, xproto.ButtonPress:
		defer c.grabServer()()
		if c.locked(now) || !c.press(e) && !c.scope.reaches(e) {
			c.refusals.blocked()
		}
	default:
		c.release(e.detail)
	}
}

// grabServer keeps other programs from locking, moving the focus or raising a window between a check and a press.
// It also brings what the checks go by up to date.
func (c *confinement) grabServer() (ungrab func()) {
	xproto.GrabServer(c.conn)
	c.awaitEvents()
	c.trustedUntil = time.Time{}
	return func() { xproto.UngrabServer(c.conn) }
}

// press comes after a check for a lock, which leaves trustedUntil set if the keyboard is grabbed.
func (c *confinement) press(e xEvent) (pressed bool) {
	if pressed = c.scope.press(e); pressed {
		c.releases[e.detail] = xEvent{kind: e.kind + 1, detail: e.detail} // each release's number follows its press's
		c.pressedInGrab[e.detail] = !c.trustedUntil.IsZero()
	}
	return pressed
}

// awaitEvents returns once the scope has seen every event that the server has sent so far. Only an event tells of
// another window's grab, so a press must not overtake it.
func (c *confinement) awaitEvents() {
	marker := xproto.ClientMessageEvent{Format: 32, Window: c.lock.unmapped, Data: xproto.ClientMessageDataUnionData32New(make([]uint32, 5))}
	if xproto.SendEventChecked(c.conn, false, marker.Window, xproto.EventMaskNoEvent, string(marker.Bytes())).Check() == nil {
		<-c.markerSeen
	}
}

// askTime has serverTime brought up to date by the next awaitEvents. Only an event tells the server's time.
func (c *confinement) askTime() {
	xproto.ChangeWindowAttributes(c.conn, c.lock.unmapped, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange})
	xproto.ChangeProperty(c.conn, xproto.PropModeReplace, c.lock.unmapped, xproto.AtomWmName, xproto.AtomString, 8, 0, nil)
}

// readEvents runs until the connection ends. Unread events would fill up and block it.
func (c *confinement) readEvents() {
	defer close(c.markerSeen)
	for {
		event, err := c.conn.WaitForEvent()
		if event == nil && err == nil {
			return
		}
		if marker, ok := event.(xproto.ClientMessageEvent); ok && marker.Window == c.lock.unmapped {
			wake.Nudge(c.markerSeen)
		} else if change, ok := event.(xproto.PropertyNotifyEvent); ok && change.Window == c.lock.unmapped {
			c.serverTime.Store(uint32(change.Time))
		} else {
			c.scope.handleEvent(event)
		}
	}
}

func (c *confinement) release(code byte) {
	if release, down := c.releases[code]; down {
		delete(c.releases, code)
		release.fake(c.conn)
	}
}

func (c *confinement) locked(now time.Time) (locked bool) {
	switch {
	case !c.lock.keyboardGrabbed():
		c.trustedUntil = time.Time{}
	case now.Before(c.trustedUntil):
	case c.lock.lockerShows():
		locked = true
	default:
		c.trustedUntil = now.Add(grabCacheTime)
	}
	c.refusals.wasLocked.Store(locked)
	return locked
}

// holdsKeysOnScreen says that keys are down for whatever takes the keyboard next.
func (c *confinement) holdsKeysOnScreen() bool {
	for _, release := range c.releases { // any one tells, since a connection has either keys or buttons
		return release.kind == xproto.KeyRelease && c.scope.sharedWindow() == 0
	}
	return false
}

// recheck lets go of held keys once they would no longer be let through.
func (c *confinement) recheck(now time.Time) {
	if c.locked(now) || !c.scope.hasFocus() {
		for code := range c.releases {
			c.release(code)
		}
	}
}

func (c *confinement) move(e xEvent, now time.Time) {
	area, p := c.scope.pointerArea(), image.Pt(int(e.x), int(e.y))
	if area.Empty() {
		return
	}
	if to, shifted := c.scope.aimAtPopup(e, area); shifted {
		xEvent{kind: e.kind, detail: absolute, x: int16(to.X), y: int16(to.Y)}.fake(c.conn)
		return
	}
	pointer, err := xproto.QueryPointer(c.conn, c.root).Reply()
	if err != nil {
		return
	}
	at := image.Pt(int(pointer.RootX), int(pointer.RootY))
	if e.detail == absolute {
		p = clamp(p, area)
		if by, recentred := c.recentring.Move(at, p, area, now); recentred {
			e.detail, p = relative, by
		}
	}
	if e.detail == relative {
		// A game that turns by raw counts must get them all even at the edge, so the pointer steps back first.
		p = clamp(p, image.Rectangle{image.Pt(1, 1).Sub(area.Size()), area.Size()})
		if from := clamp(at, area.Intersect(area.Sub(p))); from != at {
			xproto.WarpPointer(c.conn, xproto.WindowNone, c.root, 0, 0, 0, 0, int16(from.X), int16(from.Y))
		}
	}
	e.x, e.y = int16(p.X), int16(p.Y)
	e.fake(c.conn)
}

func clamp(p image.Point, r image.Rectangle) image.Point {
	return image.Pt(min(max(p.X, r.Min.X), r.Max.X-1), min(max(p.Y, r.Min.Y), r.Max.Y-1))
}
