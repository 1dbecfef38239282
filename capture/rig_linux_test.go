package capture

import (
	"context"
	"image"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"go.uber.org/goleak"

	"github.com/passpad/passpad/internal/rig"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Fatalf("got error %v, want one that says %q", err, phrase)
		}
	}
}

func run(t *testing.T, program string, args ...string) {
	t.Helper()
	rig.Need(t, program)
	if said, err := exec.Command(program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, said)
	}
}

// background is a stream that is stopped with the test, at the latest.
type background struct {
	cancel context.CancelFunc
	done   chan struct{}
	err    error
}

func inBackground(t *testing.T, stream func(context.Context) error) *background {
	ctx, cancel := context.WithCancel(t.Context())
	b := &background{cancel: cancel, done: make(chan struct{})}
	go func() { b.err = stream(ctx); close(b.done) }()
	t.Cleanup(func() { <-b.done })
	return b
}

func (b *background) result(t *testing.T) error {
	t.Helper()
	rig.Await(t, "the stream to end", func() bool {
		select {
		case <-b.done:
			return true
		default:
			return false
		}
	})
	return b.err
}

func (b *background) stop(t *testing.T) {
	t.Helper()
	b.cancel()
	must(t, b.result(t))
}

// painter stands for a game.
type painter struct {
	t    *testing.T
	conn *xgb.Conn
	root xproto.Window
	gc   xproto.Gcontext
}

func newPainter(t *testing.T, display string) *painter {
	conn, err := xgb.NewConnDisplay(display)
	must(t, err)
	t.Cleanup(conn.Close)
	p := &painter{t: t, conn: conn, root: xproto.Setup(conn).DefaultScreen(conn).Root}
	p.gc = xproto.Gcontext(p.id())
	xproto.CreateGC(conn, p.gc, xproto.Drawable(p.root), 0, nil)
	return p
}

func (p *painter) id() uint32 {
	id, err := p.conn.NewId()
	must(p.t, err)
	return id
}

func (p *painter) fill(r image.Rectangle, rgb uint32) {
	xproto.ChangeGC(p.conn, p.gc, xproto.GcForeground, []uint32{rgb})
	must(p.t, xproto.PolyFillRectangleChecked(p.conn, xproto.Drawable(p.root), p.gc,
		[]xproto.Rectangle{{X: int16(r.Min.X), Y: int16(r.Min.Y), Width: uint16(r.Dx()), Height: uint16(r.Dy())}}).Check())
}

// setCursor gives the screen a red 8x8 cursor with its hotspot at (2,3), or a transparent one.
func (p *painter) setCursor(visible uint32) {
	bits, gc, cursor := xproto.Pixmap(p.id()), xproto.Gcontext(p.id()), xproto.Cursor(p.id())
	xproto.CreatePixmap(p.conn, 1, bits, xproto.Drawable(p.root), 8, 8)
	xproto.CreateGC(p.conn, gc, xproto.Drawable(bits), xproto.GcForeground, []uint32{visible})
	xproto.PolyFillRectangle(p.conn, xproto.Drawable(bits), gc, []xproto.Rectangle{{Width: 8, Height: 8}})
	xproto.CreateCursor(p.conn, cursor, bits, bits, 0xffff, 0, 0, 0, 0, 0, 2, 3)
	must(p.t, xproto.ChangeWindowAttributesChecked(p.conn, p.root, xproto.CwCursor, []uint32{uint32(cursor)}).Check())
}

func (p *painter) movePointer(x, y int16) {
	must(p.t, xproto.WarpPointerChecked(p.conn, 0, p.root, 0, 0, 0, 0, x, y).Check())
}

// viewer keeps the newest frame, as the agent does.
type viewer struct {
	*background
	t *testing.T

	mu      sync.Mutex
	newest  *Frame
	frames  int
	cursors []Cursor
	inspect func(previous, next *Frame)
}

func watch(t *testing.T, display string, monitor int) *viewer {
	t.Helper()
	screen, err := OpenScreen(display, monitor)
	must(t, err)
	return watchScreen(t, screen)
}

func watchScreen(t *testing.T, screen *Screen) *viewer {
	t.Helper()
	v := &viewer{t: t}
	t.Cleanup(v.drop)
	v.background = inBackground(t, func(ctx context.Context) error { return screen.StreamPictures(ctx, 200, v) })
	v.await("the first frame", func() bool { return v.frames > 0 })
	return v
}

func (v *viewer) Frame(f *Frame) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.newest != nil {
		if v.inspect != nil {
			v.inspect(v.newest, f)
		}
		v.newest.Release()
	}
	v.newest = f
	v.frames++
}

func (v *viewer) Cursor(c Cursor) { v.locked(func() { v.cursors = append(v.cursors, c) }) }

func (v *viewer) locked(do func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	do()
}

func (v *viewer) drop() {
	if v.newest != nil {
		v.newest.Release()
		v.newest = nil
	}
}

func (v *viewer) await(what string, done func() bool) {
	v.t.Helper()
	rig.Await(v.t, what, func() (ok bool) {
		v.locked(func() { ok = done() })
		return ok
	})
}

// awaitCorner waits for a frame of a size, with a colour in its last pixel, and keeps it leased.
func (v *viewer) awaitCorner(width, height int, rgb uint32) (f *Frame) {
	v.t.Helper()
	v.await("the picture", func() bool {
		if v.newest.Width == width && v.newest.Height == height && pixel(v.newest, width-1, height-1) == rgb {
			f = v.newest.Retain()
		}
		return f != nil
	})
	return f
}

func pixel(f *Frame, x, y int) uint32 {
	p := f.Pix[y*f.Stride+4*x:]
	return uint32(p[2])<<16 | uint32(p[1])<<8 | uint32(p[0])
}

func mappedSegments(t *testing.T) int {
	maps, err := os.ReadFile("/proc/self/maps")
	must(t, err)
	return strings.Count(string(maps), "/SYSV")
}
