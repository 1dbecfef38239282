package driver

import (
	"errors"
	"fmt"
	"image"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/gamepad"
)

// Injector hands input to a Wayland compositor, and checks none of it. One goroutine calls it, in the order of the events.
// A call may wait for the compositor, but not for ever.
type Injector interface {
	// Key takes an evdev code, such as KEY_A.
	Key(code uint16, down bool) error
	// Button takes an evdev code, such as BTN_LEFT.
	Button(code uint16, down bool) error
	// MoveTo takes a pixel of the shared picture, counted from its top left corner, and the picture's size.
	MoveTo(pixel, size image.Point) error
	// MoveBy takes the counts of a relative device.
	MoveBy(counts image.Point) error
	// Scroll takes whole notches; right and down are positive.
	Scroll(notches image.Point) error
}

// From linux/input-event-codes.h.
const btnLeft, btnRight, btnMiddle, btnSide, btnExtra = 0x110, 0x111, 0x112, 0x113, 0x114

var evdevButtons = map[gamepad.MouseButton]uint16{
	gamepad.MouseLeft: btnLeft, gamepad.MouseRight: btnRight, gamepad.MouseMiddle: btnMiddle,
	gamepad.MouseBack: btnSide, gamepad.MouseForward: btnExtra,
}

// maxUndos is more than can be needed at once: one for a character, and one for the locks.
const maxUndos = 8

// maxScale is the most pixels that a desktop draws for one unit of its layout, in which relative motion counts.
const maxScale = 4

var (
	errSessionLocked     = errors.New("the screen is locked, or shows another session, so it takes no keys or mouse until you are back")
	errCompositorStalled = errors.New("the desktop is not answering, so it takes no keys or mouse")
)

type remoteEventKind int

const (
	remoteTask remoteEventKind = iota
	// remoteUndo is a task that is queued even behind a stalled compositor, as a release is.
	remoteUndo
	remotePress
	remoteRelease
	remoteMoveTo
	remoteMoveBy
	remoteScroll
)

type remoteEvent struct {
	kind  remoteEventKind
	code  uint16 // of a key or a button
	point image.Point
	task  func(t *remoteTypist, locked bool) error
}

// Remote is both the [Typist] and the [Mouse] of one monitor of a Wayland desktop. It is safe for concurrent use, and only
// its Close waits for the compositor.
//
// It keeps the pointer on that monitor, withholds the desktop's shortcuts, and does nothing while the session is locked.
// Wayland does not tell which window has the focus, so keys go to that window on whichever monitor it is.
type Remote struct {
	locked  func() bool
	failure atomic.Pointer[error] // of the last event
	done    chan struct{}         // closed when the goroutines have ended

	mu     sync.Mutex
	queue  chan remoteEvent
	down   map[uint16]bool
	closed bool
}

// OpenRemote returns a keyboard and a mouse for the picture that area returns, which may change and must not block. They do
// nothing while that is empty. The injector must not accelerate motion, and must work until Close returns.
// isOnlyMonitor says that the pointer has nowhere to stray to, and must not block either.
func OpenRemote(injector Injector, area func() image.Rectangle, isOnlyMonitor func() bool) *Remote {
	gain := func() int {
		if isOnlyMonitor() {
			return 0
		}
		return maxScale
	}
	return startRemote(newRemoteTypist(newRemoteGuard(injector, area, gain), capsLockIsLit), watchSessionLock(), func() {})
}

// lockWatcher follows whether the session is locked.
type lockWatcher interface {
	// awaitFirstAnswer returns once locked has looked at the session.
	awaitFirstAnswer()
	locked() bool
	close()
}

// startRemote calls finish after the injector's last use.
func startRemote(typist *remoteTypist, lock lockWatcher, finish func()) *Remote {
	r := &Remote{
		locked: lock.locked, done: make(chan struct{}), down: map[uint16]bool{},
		// Beyond the limit, there is room to release everything.
		queue: make(chan remoteEvent, maxQueued+maxUndos+numCodes+len(evdevButtons)),
	}
	go func() {
		defer close(r.done)
		defer finish()
		defer lock.close()
		lock.awaitFirstAnswer()
		r.forward(typist)
	}()
	return r
}

// forward injects events until the queue is closed.
func (r *Remote) forward(typist *remoteTypist) {
	guard := typist.guard
	recheck := time.NewTicker(recheckInterval)
	defer recheck.Stop()
	for {
		var due <-chan time.Time
		if guard.holdsAny() {
			due = recheck.C
		}
		select {
		case <-due:
			if err := guard.recheck(r.locked()); err != nil {
				r.note(err)
			}
		case e, open := <-r.queue:
			if !open {
				r.note(errors.Join(typist.releaseChar(), guard.releaseAll(), typist.restoreCaps(r.locked())))
				return
			}
			r.note(typist.inject(e, r.locked()))
		}
	}
}

func (r *Remote) note(err error) { r.failure.Store(&err) }

func (r *Remote) lastFailure() error {
	if err := r.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// SetKey takes an evdev code. The compositor applies its own layout.
func (r *Remote) SetKey(key gamepad.Key, down bool) error {
	if key == 0 || key >= numCodes {
		return fmt.Errorf("evdev code %d is not a key of a keyboard", key)
	}
	return r.hold(uint16(key), down)
}

// SetButton clicks where this mouse last put the pointer.
func (r *Remote) SetButton(button gamepad.MouseButton, down bool) error {
	code, ok := evdevButtons[button]
	if !ok {
		return fmt.Errorf("a mouse has no button %d", button)
	}
	return r.hold(code, down)
}

// MoveTo takes a point of the area.
func (r *Remote) MoveTo(p image.Point) error {
	return r.send(remoteEvent{kind: remoteMoveTo, point: p})
}

// MoveBy passes every count on, even at the monitor's edge.
func (r *Remote) MoveBy(p image.Point) error {
	return r.send(remoteEvent{kind: remoteMoveBy, point: p})
}

// Scroll turns the wheel where this mouse last put the pointer.
func (r *Remote) Scroll(notches image.Point) error {
	return r.send(remoteEvent{kind: remoteScroll, point: notches})
}

func (r *Remote) hold(code uint16, down bool) error {
	if down {
		return r.send(remoteEvent{kind: remotePress, code: code})
	}
	return r.send(remoteEvent{kind: remoteRelease, code: code})
}

// send queues an event. The error that it returns may be an earlier event's.
func (r *Remote) send(e remoteEvent) error {
	if err := r.enqueue(e); err != nil {
		return err
	}
	if r.locked() {
		return errSessionLocked
	}
	return r.lastFailure()
}

func (r *Remote) enqueue(e remoteEvent) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	press, release := e.kind == remotePress, e.kind == remoteRelease
	switch {
	case r.closed:
		return os.ErrClosed
	case press && r.down[e.code], release && !r.down[e.code]:
	case e.kind == remoteUndo && len(r.queue) < maxQueued+maxUndos:
		r.queue <- e
	case !release && len(r.queue) >= maxQueued:
		return errCompositorStalled
	default:
		r.queue <- e
		if press || release {
			r.down[e.code] = press
		}
	}
	return nil
}

// Close releases every key and button, and may be called again. If the compositor is stalled, Close gives up, and leaves the
// releases on their way for when it wakes.
func (r *Remote) Close() error {
	r.mu.Lock()
	wasClosed := r.closed
	r.closed = true
	r.mu.Unlock()
	if wasClosed {
		return nil
	}
	close(r.queue)
	select {
	case <-r.done:
		return r.lastFailure()
	case <-time.After(flushTimeout):
		return errCompositorStalled
	}
}
