package driver

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"github.com/passpad/passpad/gamepad"
)

const (
	// An X keycode is a byte: the evdev code plus 8.
	keycodeOffset = 8
	numKeys       = 256 - keycodeOffset

	// maxQueued is how many keys may wait for a stalled X server before presses are refused.
	maxQueued = 256
	// flushLimit is how long Close waits for a stalled X server.
	flushLimit = 3 * time.Second
)

var (
	errDisplayLost    = errors.New("the X server has gone, so keys cannot be pressed; start passpad again once it is back")
	errDisplayStalled = errors.New("the X server is not answering, so keys cannot be pressed")
)

// OpenKeyboard returns a keyboard on an X display, such as ":0"; "" means $DISPLAY. SetKey never waits for the X server.
func OpenKeyboard(display string) (Keyboard, error) {
	display = cmp.Or(display, os.Getenv("DISPLAY"))
	if display == "" {
		return nil, errors.New("guests' keys need an X display, and DISPLAY is not set; run passpad from the desktop, or set DISPLAY")
	}
	conn, err := xgb.NewConnDisplay(display)
	if err != nil {
		return nil, fmt.Errorf("cannot reach X display %q for guests' keys (%w); check DISPLAY and XAUTHORITY", display, err)
	}
	if err := xtest.Init(conn); err != nil {
		conn.Close()
		return nil, fmt.Errorf("display %q takes no keys from programs (%w); enable its XTEST extension", display, err)
	}
	k := &xKeyboard{
		conn: conn,
		// Beyond the limit on presses, there is room to release every key.
		queue: make(chan gamepad.KeyChange, maxQueued+numKeys),
		lost:  make(chan struct{}),
		done:  make(chan struct{}),
	}
	go k.watch()
	go k.send()
	return k, nil
}

type xKeyboard struct {
	conn  *xgb.Conn
	queue chan gamepad.KeyChange
	lost  chan struct{} // closed when the connection ends
	done  chan struct{} // closed when both goroutines have ended

	down   [numKeys]bool
	closed bool
}

func (k *xKeyboard) SetKey(key gamepad.Key, down bool) error {
	select {
	case <-k.lost:
		return errDisplayLost
	default:
	}
	switch {
	case k.closed:
		return os.ErrClosed
	case key == 0 || key >= numKeys:
		return fmt.Errorf("evdev code %d has no X keycode", key)
	case k.down[key] == down:
		return nil
	case down && len(k.queue) >= maxQueued:
		return errDisplayStalled
	}
	k.down[key] = down
	k.queue <- gamepad.KeyChange{Key: key, Down: down}
	return nil
}

// Close returns once the X server has acted on the releases. If the server is stalled, Close gives up, and leaves the
// releases on their way for when it wakes.
func (k *xKeyboard) Close() error {
	if k.closed {
		return nil
	}
	k.closed = true
	for key, down := range k.down {
		if down {
			k.queue <- gamepad.KeyChange{Key: gamepad.Key(key)}
		}
	}
	close(k.queue)
	select {
	case <-k.done:
		return nil
	case <-time.After(flushLimit):
		return errDisplayStalled
	}
}

func (k *xKeyboard) send() {
	for change := range k.queue {
		event := byte(xproto.KeyRelease)
		if change.Down {
			event = xproto.KeyPress
		}
		xtest.FakeInput(k.conn, event, byte(change.Key+keycodeOffset), xproto.TimeCurrentTime, xproto.WindowNone, 0, 0, 0)
	}
	// A reply proves that all before it was acted on. A server that gives none has gone, and its keys with it.
	_, _ = xproto.GetInputFocus(k.conn).Reply()
	k.conn.Close()
	<-k.lost
	close(k.done)
}

// watch discards the events that X sends to every client, which would otherwise fill up and block the connection.
func (k *xKeyboard) watch() {
	defer close(k.lost)
	for {
		if event, err := k.conn.WaitForEvent(); event == nil && err == nil {
			return
		}
	}
}
