package capture

import (
	"context"
	"image"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb/xfixes"
	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/internal/x11"
)

// Polling would be a large part of what a still screen costs. So once nothing has moved or been drawn for pointerRestsAfter, it slows
// to restingPoll, which is how late the next move may then be seen.
const pointerRestsAfter, restingPoll = 3 * time.Second, 50 * time.Millisecond

// pointer follows the mouse pointer, apart from the frames so that it never holds one up.
// X11 announces a new shape but not a move, so the position is polled.
type pointer struct {
	x          *xServer
	view       atomic.Pointer[view]
	shapeKnown atomic.Bool
	// drawn says that a frame has been grabbed since the last poll.
	drawn atomic.Bool

	shape   *image.RGBA
	hotspot image.Point
	hiding  *cursorHiding
	// tip is where it last was on the desktop, even if it is not shown.
	tip     image.Point
	resting bool
}

// follow reports each change until ctx or the connection ends. The grabber reports the latter.
func (p *pointer) follow(ctx context.Context, interval time.Duration, sink PictureSink) {
	timer := time.NewTimer(interval)
	defer timer.Stop()
	var last Cursor
	var active time.Time
	for {
		polled, wasAt := time.Now(), p.tip
		cursor, err := p.read()
		if err != nil || ctx.Err() != nil {
			return
		}
		if active.IsZero() || cursor != last {
			sink.Cursor(cursor)
			last, active = cursor, polled
		}
		if p.drawn.Swap(false) || p.tip != wasAt {
			active = polled
		}
		wait := interval
		if p.resting = polled.Sub(active) > pointerRestsAfter; p.resting {
			wait = max(interval, restingPoll)
		}
		timer.Reset(wait - time.Since(polled))
		select {
		case <-timer.C:
		case <-ctx.Done():
			return
		}
	}
}

func (p *pointer) read() (Cursor, error) {
	if !p.shapeKnown.Swap(true) {
		// The server refuses if there is no cursor, or if the program that made it has gone. Guests still need to aim.
		reply, err := xfixes.GetCursorImage(p.x.conn).Reply()
		if err != nil && !isRequestError(err) {
			return Cursor{}, err
		}
		p.shape, p.hotspot = arrow, image.Point{}
		if err == nil {
			p.shape, p.hotspot = cursorImage(reply), image.Pt(int(reply.Xhot), int(reply.Yhot))
		}
	}
	if p.shape == nil {
		return Cursor{}, nil
	}
	reply, err := xproto.QueryPointer(p.x.conn, p.x.root).Reply()
	if err != nil {
		return Cursor{}, err
	}
	tip, view := image.Pt(int(reply.RootX), int(reply.RootY)), p.view.Load()
	p.tip = tip
	over, onPopup := view.popups.Find(uint64(reply.Child))
	tip = tip.Add(over.Shift())
	if view.wmFrame != xproto.WindowNone && (reply.Child != view.wmFrame && !onPopup || !tip.In(view.area)) {
		return Cursor{}, nil
	}
	at, area := tip.Sub(p.hotspot), view.area
	if !reply.SameScreen || !p.shape.Rect.Add(at).Overlaps(area) || p.hiding.active(time.Now(), p.resting) {
		return Cursor{}, nil
	}
	return Cursor{Image: p.shape, At: at.Sub(area.Min)}, nil
}

// cursorImage returns nil for a wholly transparent cursor, which is how games hide it.
func cursorImage(reply *xfixes.GetCursorImageReply) *image.RGBA {
	img := image.NewRGBA(x11.Rect(0, 0, reply.Width, reply.Height))
	visible := false
	for i, argb := range reply.CursorImage { // premultiplied, as image.RGBA is
		copy(img.Pix[4*i:], []byte{byte(argb >> 16), byte(argb >> 8), byte(argb), byte(argb >> 24)})
		visible = visible || argb>>24 != 0
	}
	if !visible {
		return nil
	}
	return img
}
