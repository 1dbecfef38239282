package driver

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"
)

const (
	// maxQueued is how many events may wait for a stalled X server before all but releases are refused.
	maxQueued = 256
	// numCodes is how many keys or buttons X can tell apart.
	numCodes = 256
	// flushTimeout is how long Close waits for a stalled X server.
	flushTimeout = 3 * time.Second
	// redialInterval is how often an X server that has gone is looked for.
	redialInterval = 500 * time.Millisecond
)

var (
	errDisplayLost = errors.New("the X server has gone, so it takes no keys or mouse until it is back")
	errLocked      = errors.New("the screen seems to be locked: a program has the keyboard, with a window that bypasses the window manager. " +
		"Unlock it; or if that is the game, run it in a window, or share its window alone")
	errDisplayStalled = errors.New("the X server is not answering, so it takes no keys or mouse")
)

// xDevice is what a keyboard and a mouse share: it sends events by XTest, never waits for the server, and
// remembers what is held. One for a screen outlasts a restart of the server. One for a window does not.
type xDevice struct {
	display, name  string
	openScope      scopeOpener
	press, release byte // kinds of event
	queue          chan xEvent
	lost           atomic.Bool // there is no connection
	refusals       *refusals
	done           chan struct{} // closed when the goroutines have ended

	down   [numCodes]bool
	closed bool
}

func openXDevice(display, name string, press, release byte, openScope scopeOpener) (*xDevice, error) {
	display = cmp.Or(display, os.Getenv("DISPLAY"))
	if display == "" {
		return nil, fmt.Errorf("a guest's %s needs an X display, and DISPLAY is not set; run passpad from the desktop, or set DISPLAY", name)
	}
	refused := &refusals{}
	conn, err := dialXTest(display, name, openScope, refused)
	if err != nil {
		return nil, err
	}
	d := &xDevice{
		display: display, name: name, openScope: openScope, press: press, release: release, refusals: refused,
		// Beyond the limit, there is room to release everything.
		queue: make(chan xEvent, maxQueued+numCodes),
		done:  make(chan struct{}),
	}
	go func() {
		defer close(d.done)
		for conn != nil {
			conn.forward(d.queue)
			conn = d.redial(conn.scope.sharedWindow() == 0)
		}
	}()
	return d, nil
}

// redial drops events until the server is back, or for good if the device does not return. It returns nil once the device is closed.
func (d *xDevice) redial(returns bool) *confinement {
	d.lost.Store(true)
	ticker := time.NewTicker(redialInterval)
	defer ticker.Stop()
	if !returns {
		ticker.Stop() // on the next server, the window's number may be another program's
	}
	for {
		select {
		case e, open := <-d.queue:
			if !open {
				return nil
			}
			e.task.end(errDisplayLost)
		case <-ticker.C:
			if conn, err := dialXTest(d.display, d.name, d.openScope, d.refusals); err == nil {
				d.lost.Store(false)
				return conn
			}
		}
	}
}

// OnBlocked implements [BlockReporter].
func (d *xDevice) OnBlocked(report func()) { d.refusals.onBlocked.Store(&report) }

func (d *xDevice) usable() error {
	switch {
	case d.closed:
		return os.ErrClosed
	case d.lost.Load():
		return errDisplayLost
	}
	return nil
}

// outcome is the error to report after an event is queued. Events are queued even while the screen is locked, since only an
// event finds out that the lock has ended.
func (d *xDevice) outcome() error {
	if err := d.usable(); err != nil || !d.refusals.wasLocked.Load() {
		return err
	}
	return errLocked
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
	if d.closed || d.down[code] == down {
		return d.usable()
	}
	if !down {
		d.queue <- xEvent{kind: d.release, detail: code}
	} else if err := d.send(xEvent{kind: d.press, detail: code}); err != nil {
		return err
	}
	d.down[code] = down
	return d.outcome()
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
	case <-time.After(flushTimeout):
		return errDisplayStalled
	}
}
