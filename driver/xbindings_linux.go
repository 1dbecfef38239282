package driver

import (
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/res"
	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/internal/x11"
)

// From XI2proto.h.
const (
	xiPassiveGrabDevice, xiPassiveUngrabDevice = 54, 55
	xiGrabButton, xiGrabKeycode                = 0, 1
	xiAllDevices                               = 0
)

// combination is a key or a mouse button, with the modifiers that are down.
type combination struct {
	button    bool
	code      byte
	modifiers uint16
}

func (c combination) xinputKind() byte {
	if c.button {
		return xiGrabButton
	}
	return xiGrabKeycode
}

// bindings finds the combinations that other programs have grabbed, as window managers and hotkey daemons do.
//
// The server lists no grabs, but refuses one that conflicts, so each question is a grab that is given back at once.
// Core grabs and XInput 2's, which GNOME uses, do not conflict with each other, so both kinds are tried.
type bindings struct {
	conn      *xgb.Conn
	xinput    x11.RawExtension
	hasXInput bool
}

func newBindings(conn *xgb.Conn) bindings {
	xinput, missing := x11.OpenRaw(conn, "XInputExtension")
	return bindings{conn: conn, xinput: xinput, hasXInput: missing == nil}
}

// ask does not wait for its answer, so that several questions cost one round trip. The server must be grabbed meanwhile,
// or a real key could set off the trial grab.
func (b bindings) ask(w xproto.Window, c combination) (taken func() bool) {
	core := b.tryCore(w, c)
	if !b.hasXInput {
		return func() bool { return core.Check() != nil }
	}
	answer := b.xinput.Ask(b.xinputGrab(w, c))
	b.xinput.Send(b.xinputUngrab(w, c))
	return func() bool {
		// The reply counts the sets of modifiers that were refused. Once it is here, so is any refusal of the core grab.
		reply, err := answer.Reply()
		return core.Check() != nil || err == nil && xgb.Get16(reply[8:]) > 0
	}
}

// ownerBinds reports whether the program that made a window has grabbed any combination, anywhere.
func (b bindings) ownerBinds(w xproto.Window) bool {
	const name = "PASSIVE GRAB"
	named, listed := xproto.InternAtom(b.conn, false, uint16(len(name)), name), res.QueryClientResources(b.conn, uint32(w))
	kind, unnamed := named.Reply()
	held, unlisted := listed.Reply()
	return unnamed == nil && unlisted == nil && slices.ContainsFunc(held.Types, func(t res.Type) bool { return t.ResourceType == kind.Atom && t.Count > 0 })
}

func (b bindings) tryCore(w xproto.Window, c combination) *xgb.Cookie {
	const async = xproto.GrabModeAsync
	if c.button {
		defer xproto.UngrabButton(b.conn, c.code, w, c.modifiers)
		return xproto.GrabButtonChecked(b.conn, false, w, 0, async, async, xproto.WindowNone, xproto.CursorNone, c.code, c.modifiers).Cookie
	}
	defer xproto.UngrabKey(b.conn, xproto.Keycode(c.code), w, c.modifiers)
	return xproto.GrabKeyChecked(b.conn, false, w, c.modifiers, xproto.Keycode(c.code), async, async).Cookie
}

func (b bindings) xinputGrab(w xproto.Window, c combination) []byte {
	grab := b.request(xiPassiveGrabDevice, 36, c)
	xgb.Put32(grab[8:], uint32(w))
	xgb.Put32(grab[16:], uint32(c.code))
	xgb.Put16(grab[20:], xiAllDevices)
	xgb.Put16(grab[22:], 1) // set of modifiers
	grab[26], grab[27], grab[28] = c.xinputKind(), xproto.GrabModeAsync, xproto.GrabModeAsync
	return grab
}

func (b bindings) xinputUngrab(w xproto.Window, c combination) []byte {
	ungrab := b.request(xiPassiveUngrabDevice, 24, c)
	xgb.Put32(ungrab[4:], uint32(w))
	xgb.Put32(ungrab[8:], uint32(c.code))
	xgb.Put16(ungrab[12:], xiAllDevices)
	xgb.Put16(ungrab[14:], 1)
	ungrab[16] = c.xinputKind()
	return ungrab
}

// request is the head of a request, and the modifiers that end it.
func (b bindings) request(minor byte, size int, c combination) []byte {
	request := b.xinput.Request(minor, size)
	xgb.Put32(request[size-4:], uint32(c.modifiers))
	return request
}
