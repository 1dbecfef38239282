package hotkeys

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
)

// From the core protocol and XI2proto.h.
const (
	xQueryExtension, xGetKeyboardMapping = 98, 101
	xiSelectEvents, xiQueryVersion       = 46, 47
	xiRawKeyPress, xiRawKeyRelease       = 13, 14
	xiAllMasterDevices                   = 1
	xiKeyRepeat                          = 1 << 16
	// xtestKeyboard is the device from which injected keys come. Every server makes it fourth, counting from 2.
	xtestKeyboard = 5
	// An X keycode is one byte: the evdev code plus keycodeOffset.
	numCodes, keycodeOffset = 256, 8
)

// Watcher watches a display for Ctrl+Alt combinations. It reads XInput's raw events, which come whatever has the
// focus or has grabbed the keyboard, and takes no key away from the program in front.
type Watcher struct {
	socket *xSocket
	xinput byte
	layout keyLayout
}

// Open starts to read the keys of the X display that $DISPLAY names.
func Open() (*Watcher, error) {
	display := os.Getenv("DISPLAY")
	if display == "" {
		return nil, ErrNoDesktop
	}
	socket, err := dialX(display)
	if err != nil {
		return nil, fmt.Errorf("cannot reach X display %q (%w); check DISPLAY and XAUTHORITY", display, err)
	}
	w := &Watcher{socket: socket}
	if err := w.subscribe(); err != nil {
		_ = w.Close()
		return nil, fmt.Errorf("display %q does not report keys (%w); it needs XInput 2.1", display, err)
	}
	return w, nil
}

// Caveat is empty, since an X server hides no keys.
func (*Watcher) Caveat() string { return "" }

func (w *Watcher) subscribe() error {
	const name = "XInputExtension"
	extension, err := w.socket.ask(xQueryExtension, 0, append([]byte{byte(len(name)), 0, 0, 0}, name...)...)
	if err != nil {
		return err
	}
	if present := extension[8]; present == 0 {
		return errors.New("it has no XInput")
	}
	w.xinput = extension[9]
	// A client of version 2.0 would get nothing during another's grab.
	if _, err := w.socket.ask(w.xinput, xiQueryVersion, 2, 0, 1, 0); err != nil {
		return err
	}
	selection := wire.AppendUint32(nil, w.socket.root)
	selection = append(selection, 1, 0, 0, 0, xiAllMasterDevices, 0, 1, 0) // one mask, of one word
	selection = wire.AppendUint32(selection, 1<<xiRawKeyPress|1<<xiRawKeyRelease)
	if err := w.socket.send(w.xinput, xiSelectEvents, selection...); err != nil {
		return err
	}
	mapping, err := w.socket.ask(xGetKeyboardMapping, 0, w.socket.firstKeycode, w.socket.numKeys)
	if err != nil {
		return err
	}
	w.layout.read(mapping, w.socket.firstKeycode)
	return w.socket.SetDeadline(time.Time{})
}

// Watch calls pressed once for each key that goes down under Ctrl and Alt: with a lower-case letter, a digit or one
// of [Names]. It returns nil once ctx ends, or an error if the display is lost, and cannot be called again.
func (w *Watcher) Watch(ctx context.Context, pressed func(key string)) error {
	defer context.AfterFunc(ctx, func() { _ = w.Close() })()
	if err := w.follow(pressed); ctx.Err() == nil {
		return fmt.Errorf("the X server has gone (%w)", err)
	}
	return nil
}

func (w *Watcher) follow(pressed func(key string)) error {
	var combos comboDetector
	for {
		message, err := w.socket.receive()
		if err != nil {
			return err
		}
		switch message[0] {
		case xMappingNotify:
			if err := w.socket.send(xGetKeyboardMapping, 0, w.socket.firstKeycode, w.socket.numKeys); err != nil {
				return err
			}
		case xReply:
			w.layout.read(message, w.socket.firstKeycode)
		case xGenericEvent:
			if stroke, ok := w.stroke(message); ok && combos.complete(stroke) {
				pressed(stroke.name)
			}
		}
	}
}

func (w *Watcher) stroke(event []byte) (_ keyStroke, ok bool) {
	kind, code, source, flags := wire.Uint16(event[8:]), wire.Uint32(event[16:]), wire.Uint16(event[20:]), wire.Uint32(event[24:])
	if event[1] != w.xinput || code >= numCodes || flags&xiKeyRepeat != 0 {
		return keyStroke{}, false
	}
	stroke := keyStroke{code: code, name: w.layout[code], down: kind == xiRawKeyPress, injected: source == xtestKeyboard}
	// Guests' keys are withheld by their place, so a layout that makes Caps Lock a Ctrl must not serve a guest.
	if stroke.injected && (stroke.name == keyCtrl || stroke.name == keyAlt) && usModifiers[code-keycodeOffset] != stroke.name {
		stroke.name = ""
	}
	return stroke, true
}

// Close ends the connection.
func (w *Watcher) Close() error { return w.socket.Close() }

// keyLayout names the keys of interest, by keycode.
type keyLayout [numCodes]string

var (
	keysymNames = map[uint32]string{
		0xffe3: keyCtrl, 0xffe4: keyCtrl, 0xffe9: keyAlt, 0xffea: keyAlt,
		' ': "space", 0xff13: "pause", 0xff63: "insert", 0xff50: "home", 0xff57: "end", 0xff55: "pageup", 0xff56: "pagedown",
	}
	// These two are by evdev code. A row of letters is listed under its first key.
	usModifiers = map[uint32]string{29: keyCtrl, 97: keyCtrl, 56: keyAlt, 100: keyAlt}
	usLetters   = map[int]string{16: "qwertyuiop", 30: "asdfghjkl", 44: "zxcvbnm"}
)

// read takes a reply to GetKeyboardMapping. A letter that the layout lacks, as a Cyrillic one lacks all, is where a US keyboard has it.
func (l *keyLayout) read(reply []byte, firstKeycode byte) {
	*l = keyLayout{}
	found := map[string]bool{}
	width, keysyms := 4*max(int(reply[1]), 2), reply[32:]
	for code := int(firstKeycode); code < numCodes && len(keysyms) >= width; code, keysyms = code+1, keysyms[width:] {
		// A French keyboard has its digits under Shift.
		l[code] = cmp.Or(keysymName(wire.Uint32(keysyms)), keysymName(wire.Uint32(keysyms[4:])))
		found[l[code]] = true
	}
	for first, row := range usLetters {
		for i, letter := range strings.Split(row, "") {
			if code := keycodeOffset + first + i; !found[letter] && l[code] == "" {
				l[code] = letter
			}
		}
	}
}

func keysymName(keysym uint32) string {
	if 'a' <= keysym && keysym <= 'z' || '0' <= keysym && keysym <= '9' {
		return string(rune(keysym))
	}
	return keysymNames[keysym]
}
