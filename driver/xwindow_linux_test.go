package driver

import (
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/internal/rig"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// displayWithoutRepeat is for tests that count presses. On a stalled machine, a key that is held for a moment would repeat.
func displayWithoutRepeat(t *testing.T) string {
	t.Helper()
	return rig.Display(t, 320, 240, "-ardelay", "60000")
}

// window stands for a game that fills the screen.
type window struct {
	t    *testing.T
	conn *xgb.Conn
	root xproto.Window
}

// connect stands for another program, which as yet has no window.
func connect(t *testing.T, display string) window {
	t.Helper()
	conn, err := xgb.NewConnDisplay(display)
	must(t, err)
	t.Cleanup(conn.Close)
	return window{t: t, conn: conn, root: xproto.Setup(conn).DefaultScreen(conn).Root}
}

func openWindow(t *testing.T, display string) window {
	t.Helper()
	w := connect(t, display)
	wanted := []uint32{xproto.EventMaskKeyPress | xproto.EventMaskButtonPress}
	must(t, xproto.ChangeWindowAttributesChecked(w.conn, w.root, xproto.CwEventMask, wanted).Check())
	return w
}

func (w window) pointer() *xproto.QueryPointerReply {
	reply, err := xproto.QueryPointer(w.conn, w.root).Reply()
	must(w.t, err)
	return reply
}

// eventsOf takes all the events that the server has sent so far, and returns those of one kind.
func eventsOf[E xgb.Event](w window) (events []E) {
	w.pointer() // Earlier events arrive before its reply.
	for {
		event, _ := w.conn.PollForEvent()
		if event == nil {
			return events
		}
		if e, ok := event.(E); ok {
			events = append(events, e)
		}
	}
}
