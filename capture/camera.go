package capture

import (
	"context"
	"errors"
	"image"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/capture/internal/grab"
)

const (
	// maxFrames covers the frame being filled, the newest one, and one for each of a few encoders.
	maxFrames = 8
	// longestWait bounds how late a stop, or a window that has gone, is noticed.
	longestWait = 50 * time.Millisecond
	// firstPicturePatience is short of the second after which guests are shown the waiting card.
	firstPicturePatience = 700 * time.Millisecond
)

var errNoPicture = errors.New("it gives no picture")

// scene is a monitor or a window that Windows can capture in several ways.
type scene struct {
	rungs []rung
	// locate fails while there is nothing to capture, by any method.
	locate func() (grab.Place, error)
	// pointer asks the system, and returns it in the picture's pixels.
	pointer func(grab.Place) grab.Pointer
	hdr     func(monitor string) bool
}

// camera is one run of a scene's stream.
type camera struct {
	scene
	sink    PictureSink
	ladder  ladder
	limiter limiter
	// cursorLimiter holds the pointer to the frame rate too, since a mouse can report a thousand times a second.
	cursorLimiter limiter

	at     grab.Place
	drawn  bool            // the method has a picture
	since  time.Time       // when the method was opened
	damage image.Rectangle // since the last frame
	due    time.Time

	idle      chan *Frame
	lent      atomic.Int32
	size      image.Point // of the last frame
	cursor    *Cursor     // the last one delivered
	warnedHDR bool
}

// stream returns nil once ctx ends.
func (s scene) stream(ctx context.Context, fps int, sink PictureSink) error {
	c := &camera{
		scene: s, sink: sink, limiter: newLimiter(fps), cursorLimiter: newLimiter(fps),
		ladder: ladder{rungs: s.rungs, log: logOf(ctx)}, idle: make(chan *Frame, maxFrames),
	}
	defer c.ladder.close()
	for ctx.Err() == nil {
		if err := c.relocate(); err != nil {
			return err
		}
		fresh, err := c.ladder.settle(c.at, time.Now())
		if err != nil {
			return err
		}
		if fresh {
			c.warnOfHDR()
			c.drawn, c.since, c.damage = false, time.Now(), image.Rectangle{}
		}
		if err := c.step(ctx); err != nil {
			c.ladder.fail(err, time.Now())
		}
	}
	return nil
}

func (c *camera) relocate() error {
	at, err := c.locate()
	if at != c.at && c.drawn { // A guest's mouse needs the new origin, even if no pixel has changed.
		c.damage, c.due = grab.Everything, c.limiter.allowed
	}
	c.at = at
	return err
}

func (c *camera) warnOfHDR() {
	if !c.warnedHDR && c.hdr(c.at.Monitor) {
		c.warnedHDR = true
		c.ladder.log.Warn("the desktop is in HDR, so guests may see washed-out colours: turn HDR off with Win+Alt+B")
	}
}

// step waits for one change or one deadline. An error is the method's.
func (c *camera) step(ctx context.Context) error {
	wait := min(c.limiter.interval, longestWait)
	if !c.damage.Empty() {
		wait = min(wait, max(time.Until(c.due), 0))
	}
	damage, err := c.ladder.method.Wait(c.at, wait)
	if err != nil || ctx.Err() != nil {
		return err
	}
	now := time.Now()
	switch {
	case !damage.Empty():
		if !c.drawn {
			damage, c.drawn = grab.Everything, true
		}
		c.damage, c.due = c.damage.Union(damage), c.limiter.drew(now)
	case !c.drawn && now.Sub(c.since) > firstPicturePatience:
		return errNoPicture
	}
	if !now.Before(c.cursorLimiter.allowed) {
		c.followPointer(now)
	}
	if c.damage.Empty() || now.Before(c.due) {
		return nil
	}
	if c.lent.Load() >= maxFrames {
		c.due = now.Add(c.limiter.interval)
		return nil
	}
	var frame *Frame
	if err := c.ladder.method.Read(c.at, func(p grab.Picture) { frame = c.fill(p, now) }); err != nil {
		return err
	}
	c.limiter.grabbed(now)
	c.damage = image.Rectangle{}
	if frame != nil {
		c.ladder.worked()
		c.sink.Frame(frame)
	}
	return nil
}

// fill returns nil for a sliver, which a window can be in the middle of a resize.
func (c *camera) fill(p grab.Picture, now time.Time) *Frame {
	size := p.UprightSize()
	if min(size.X, size.Y) < minWindowSide {
		return nil
	}
	var f *Frame
	select {
	case f = <-c.idle:
	default:
	}
	if f == nil || f.Width != size.X || f.Height != size.Y {
		f = &Frame{Pix: make([]byte, 4*size.X*size.Y), Stride: 4 * size.X, Width: size.X, Height: size.Y}
	}
	p.CopyTo(f.Pix)
	if size != c.size {
		c.size, c.damage = size, grab.Everything
	}
	f.Origin, f.Captured, f.Damage, f.Method = c.at.Area.Min, now, c.damage.Intersect(image.Rectangle{Max: size}), c.ladder.name()
	c.lent.Add(1)
	return f.Lease(c.recycle)
}

func (c *camera) recycle(f *Frame) {
	c.idle <- f
	c.lent.Add(-1)
}

func (c *camera) followPointer(now time.Time) {
	p, known := c.ladder.method.Pointer()
	if !known {
		p = c.pointer(c.at)
	}
	cursor := Cursor(p)
	if p.Image == nil || !p.Image.Rect.Add(p.At).Overlaps(image.Rectangle{Max: c.at.Area.Size()}) {
		cursor = Cursor{}
	}
	if c.cursor == nil || cursor != *c.cursor {
		c.cursor = &cursor
		c.cursorLimiter.grabbed(now)
		c.sink.Cursor(cursor)
	}
}
