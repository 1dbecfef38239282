package capture

import (
	"context"
	"fmt"
	"image"
	"io"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xfixes"
	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/internal/popup"
	"github.com/passpad/passpad/internal/x11"
)

const (
	allPlanes = 0xffffffff
	// moreRectangles marks a damage event that is not the last of its drawing request.
	moreRectangles = 0x80
	// maxFailures is how many grabs in a row may fail. One fails whenever the screen shrinks under it.
	maxFailures = 5
)

// xTarget is what a grabber captures: a monitor or a window.
type xTarget interface {
	// watch asks for the events that movedBy needs, and returns what the game draws on.
	watch() (xproto.Drawable, error)
	movedBy(xgb.Event) bool
	locate() (view, error)
}

// view is where a target is now.
type view struct {
	pixels  xproto.Drawable
	corner  image.Point     // of the frame within pixels
	drawn   image.Rectangle // the frame, in the coordinates of damage
	area    image.Rectangle // the frame, on the desktop
	wmFrame xproto.Window   // the root's child that holds it, if it is a window
	popups  popup.List
}

// grabber is one run of a stream. Every draw is reported to it as it happens, with no
// acknowledgement, so a frame costs a single round trip: the grab itself.
type grabber struct {
	x            *xServer
	target       xTarget
	sink         PictureSink
	pointer      *pointer
	events       chan xgb.Event // closed when the connection ends
	markerWindow xproto.Window  // where the grabber sends events to itself

	canvas   xproto.Drawable // what the game draws on
	view     view
	popups   popupLayers
	pool     *bufferPool
	schedule schedule        // in the frame's coordinates
	request  image.Rectangle // what the drawing request now being reported has damaged so far
	moved    bool            // view may be out of date
	failures int
}

func newGrabber(x *xServer, target xTarget, fps int, sink PictureSink) *grabber {
	return &grabber{
		x: x, target: target, sink: sink,
		pointer:  &pointer{x: x, hiding: newCursorHiding(x.conn)},
		events:   make(chan xgb.Event, 256),
		popups:   popupLayers{conn: x.conn},
		pool:     &bufferPool{x: x},
		schedule: schedule{limiter: newLimiter(fps)},
	}
}

// run streams until ctx ends or the target is lost, and closes the connection.
func (g *grabber) run(ctx context.Context) error {
	// Events outlast ctx, since a grab that is under way ends only by an event.
	listening, stopListening := context.WithCancel(context.WithoutCancel(ctx))
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer func() {
		cancel()
		stopListening()
		g.pool.close()
		g.x.conn.Close()
		workers.Wait()
	}()
	workers.Go(func() { g.forwardEvents(listening) })
	if err := g.subscribe(); err != nil {
		return err
	}
	if err := g.locate(); err != nil {
		return err
	}
	workers.Go(func() { g.pointer.follow(ctx, g.schedule.limiter.interval, g.sink) })
	return g.loop(ctx)
}

// forwardEvents reads to the very end, even after ctx has ended: xgb cannot close while its queue is full.
func (g *grabber) forwardEvents(ctx context.Context) {
	defer close(g.events)
	for event := g.x.nextEvent(); event != nil; event = g.x.nextEvent() {
		select {
		case g.events <- event:
		case <-ctx.Done():
		}
	}
}

func (g *grabber) subscribe() error {
	c, root := g.x.conn, g.x.root
	canvas, err := g.target.watch()
	if err != nil {
		return err
	}
	g.canvas = canvas
	watch, err := damage.NewDamageId(c)
	if err != nil {
		return err
	}
	if g.markerWindow, err = xproto.NewWindowId(c); err != nil {
		return err
	}
	for _, request := range []interface{ Check() error }{
		xproto.CreateWindowChecked(c, 0, g.markerWindow, root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil),
		xfixes.SelectCursorInputChecked(c, root, xfixes.CursorNotifyMaskDisplayCursor),
		damage.CreateChecked(c, watch, canvas, damage.ReportLevelRawRectangles),
	} {
		if err := request.Check(); err != nil {
			return err
		}
	}
	return nil
}

func (g *grabber) loop(ctx context.Context) error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for ctx.Err() == nil {
		var err error
		switch wait := time.Until(g.schedule.due); {
		case g.moved:
			err = g.locate()
		case g.schedule.damage.Empty():
			err = g.await(ctx, nil)
		case wait > 0:
			timer.Reset(wait)
			err = g.await(ctx, timer.C)
		default:
			err = g.grab(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// await waits for an event or the alarm, then takes in the events that have queued up.
func (g *grabber) await(ctx context.Context, alarm <-chan time.Time) error {
	select {
	case event, open := <-g.events:
		if !open {
			return io.EOF
		}
		g.handle(event)
	case <-alarm:
	case <-ctx.Done():
	}
	for range len(g.events) {
		g.handle(<-g.events)
	}
	return nil
}

func (g *grabber) handle(event xgb.Event) {
	switch e := event.(type) {
	case damage.NotifyEvent:
		if r := g.drawn(e); !r.Empty() {
			g.schedule.drew(r, time.Now())
		}
	case xfixes.CursorNotifyEvent:
		g.pointer.shapeKnown.Store(false)
	default:
		g.popups.notice(event)
		g.moved = g.target.movedBy(event) || g.moved
	}
}

// drawn returns, at the last event of a drawing request, the part of the frame that the request touched.
func (g *grabber) drawn(e damage.NotifyEvent) (r image.Rectangle) {
	if e.Drawable != g.canvas {
		return g.popups.drawnOn(e.Drawable).Sub(g.view.area.Min)
	}
	part := x11.Rect(e.Area.X, e.Area.Y, e.Area.Width, e.Area.Height).Intersect(g.view.drawn).Sub(g.view.drawn.Min)
	g.request = g.request.Union(part)
	if e.Level&moreRectangles == 0 {
		r, g.request = g.request, image.Rectangle{}
	}
	return r
}

// locate finds where the target is now, and schedules a whole frame of it.
func (g *grabber) locate() error {
	view, err := g.target.locate()
	if err != nil {
		return err
	}
	area := view.area
	if area.Size() != g.pool.size {
		g.pool.close()
		g.pool = &bufferPool{x: g.x, size: area.Size()}
	}
	g.view, g.moved, g.request = view, false, image.Rectangle{}
	g.popups.show(g.x.root, view.popups)
	g.pointer.view.Store(&view)
	g.schedule.restart(area.Size())
	return nil
}

func (g *grabber) grab(ctx context.Context) error {
	b, err := g.pool.lease()
	if err != nil {
		return err
	}
	now := time.Now()
	if b == nil {
		g.schedule.due = now.Add(g.schedule.limiter.interval)
		return nil
	}
	b.frame.Origin, b.frame.Captured, b.frame.Damage = g.view.area.Min, now, g.schedule.take(now)
	g.popups.read()
	err = g.fill(b)
	if err == nil && !g.moved && ctx.Err() == nil {
		g.failures = 0
		g.popups.drawOver(&b.frame)
		g.pointer.drawn.Store(true)
		g.sink.Frame(&b.frame)
		return nil
	}
	// A frame taken as the monitors moved may show the wrong one, so it is taken again.
	b.frame.Release()
	if !isRequestError(err) {
		return err
	}
	if g.failures++; g.failures == maxFailures {
		return fmt.Errorf("the X server refuses to copy the picture: %w", err)
	}
	g.moved = true
	return nil
}

// fill copies the target into b, and adds to its damage the draws that came just before the copy. Those would otherwise cost
// a second grab of the same image.
func (g *grabber) fill(b *buffer) error {
	c, at, size := g.x.conn, g.view.corner, g.view.area.Size()
	copied := shm.GetImage(c, g.view.pixels, int16(at.X), int16(at.Y), uint16(size.X), uint16(size.Y),
		allPlanes, xproto.ImageFormatZPixmap, b.segment, 0)
	// Events and replies come by separate queues. This event, sent while the server is busy copying,
	// marks the point by which all earlier ones have been seen.
	marker := xproto.ClientMessageEvent{Format: 8, Window: g.markerWindow, Data: xproto.ClientMessageDataUnionData8New(make([]byte, 20))}
	xproto.SendEvent(c, false, g.markerWindow, xproto.EventMaskNoEvent, string(marker.Bytes()))
	for event := range g.events {
		if e, ok := event.(xproto.ClientMessageEvent); ok && e.Window == g.markerWindow {
			_, err := copied.Reply()
			return err
		}
		if e, ok := event.(damage.NotifyEvent); ok && e.Drawable == g.canvas && int16(e.Sequence-copied.Sequence) < 0 {
			if r := g.drawn(e); !r.Empty() {
				b.frame.Damage = b.frame.Damage.Union(r)
				g.schedule.strips.add(r)
			}
			continue
		}
		g.handle(event)
	}
	return io.EOF
}

// restart asks for a whole frame of a new size, as soon as the frame rate allows.
func (s *schedule) restart(size image.Point) {
	*s = schedule{limiter: s.limiter, damage: image.Rectangle{Max: size}, due: s.limiter.allowed}
}
