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
)

const (
	// maxQueued is how many events may wait for a stalled X server before all but releases are refused.
	maxQueued = 256
	// numCodes is how many keys or buttons X can tell apart.
	numCodes = 256
	// flushLimit is how long Close waits for a stalled X server.
	flushLimit = 3 * time.Second
)

var (
	errDisplayLost    = errors.New("the X server has gone, so it takes no keys or mouse; start passpad again once it is back")
	errDisplayStalled = errors.New("the X server is not answering, so it takes no keys or mouse")
)

type xEvent struct {
	kind, detail byte
	x, y         int16
}

func (e xEvent) fake(conn *xgb.Conn) {
	xtest.FakeInput(conn, e.kind, e.detail, xproto.TimeCurrentTime, xproto.WindowNone, e.x, e.y, 0)
}

// xDevice is what a keyboard and a mouse share: it sends events by XTest, never waits for the server, and
// remembers what is held.
type xDevice struct {
	conn           *xgb.Conn
	confined       *confinement // nil for the whole desktop
	press, release byte         // kinds of event
	queue          chan xEvent
	lost           chan struct{} // closed when the connection ends
	done           chan struct{} // closed when both goroutines have ended

	down   [numCodes]bool
	closed bool
}

func openXDevice(display, name string, press, release byte, target *Target) (*xDevice, error) {
	display = cmp.Or(display, os.Getenv("DISPLAY"))
	if display == "" {
		return nil, fmt.Errorf("a guest's %s needs an X display, and DISPLAY is not set; run passpad from the desktop, or set DISPLAY", name)
	}
	conn, err := xgb.NewConnDisplay(display)
	if err != nil {
		return nil, fmt.Errorf("cannot reach X display %q for a guest's %s (%w); check DISPLAY and XAUTHORITY", display, name, err)
	}
	if err := xtest.Init(conn); err != nil {
		conn.Close()
		return nil, fmt.Errorf("display %q takes no %s input from programs (%w); enable its XTEST extension", display, name, err)
	}
	d := &xDevice{
		conn: conn, press: press, release: release,
		// Beyond the limit, there is room to release everything.
		queue: make(chan xEvent, maxQueued+numCodes),
		lost:  make(chan struct{}),
		done:  make(chan struct{}),
	}
	if target != nil {
		if d.confined, err = confine(conn, *target); err != nil {
			conn.Close()
			return nil, err
		}
	}
	go d.watch()
	go d.forward()
	return d, nil
}

func (d *xDevice) usable() error {
	if d.closed {
		return os.ErrClosed
	}
	select {
	case <-d.lost:
		return errDisplayLost
	default:
		return nil
	}
}

// send queues all of the events or none.
func (d *xDevice) send(events ...xEvent) error {
	if err := d.usable(); err != nil {
		return err
	}
	if len(d.queue)+len(events) > maxQueued {
		return errDisplayStalled
	}
	for _, event := range events {
		d.queue <- event
	}
	return nil
}

// hold presses or releases a key or a button, unless it is that way already.
func (d *xDevice) hold(code byte, down bool) error {
	if err := d.usable(); err != nil || d.down[code] == down {
		return err
	}
	if !down {
		d.queue <- xEvent{kind: d.release, detail: code}
	} else if err := d.send(xEvent{kind: d.press, detail: code}); err != nil {
		return err
	}
	d.down[code] = down
	return nil
}

// Close returns once the X server has acted on the releases. If the server is stalled, Close gives up, and leaves the
// releases on their way for when it wakes.
func (d *xDevice) Close() error {
	if d.closed {
		return nil
	}
	d.closed = true
	for code, down := range d.down {
		if down {
			d.queue <- xEvent{kind: d.release, detail: byte(code)}
		}
	}
	close(d.queue)
	select {
	case <-d.done:
		return nil
	case <-time.After(flushLimit):
		return errDisplayStalled
	}
}

func (d *xDevice) forward() {
	for e := range d.queue {
		if d.confined != nil {
			d.confined.inject(e)
		} else {
			e.fake(d.conn)
		}
	}
	// A reply proves that all before it was acted on. A server that gives none has gone, and its keys with it.
	_, _ = xproto.GetInputFocus(d.conn).Reply()
	d.conn.Close()
	<-d.lost
	close(d.done)
}

// watch reads the events that X sends, which would otherwise fill up and block the connection.
func (d *xDevice) watch() {
	defer close(d.lost)
	for {
		event, err := d.conn.WaitForEvent()
		if event == nil && err == nil {
			return
		}
		if d.confined != nil {
			d.confined.notice(event)
		}
	}
}
