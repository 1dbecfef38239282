package capture

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/passpad/passpad/internal/wake"
	"github.com/passpad/passpad/internal/x11"
)

const (
	// maxProperty is how much of a title or a list is read, in units of four bytes.
	maxProperty = 1024
	// frameDepth is how deep window managers nest a program's window in their own.
	frameDepth  = 3
	iconicState = 3
)

// Desktop lists a display's windows: an X11 desktop's, or XWayland's. Its methods are safe for concurrent use.
type Desktop struct {
	display string
	x       *xServer
	changed chan struct{}
	reader  sync.WaitGroup

	clientList, name, state, netState, hidden xproto.Atom
}

// OpenDesktop connects to a display. An empty one means $DISPLAY.
func OpenDesktop(display string) (*Desktop, error) {
	d := &Desktop{display: cmp.Or(display, os.Getenv("DISPLAY")), changed: make(chan struct{}, 1)}
	if d.display == "" {
		return nil, errors.New("there is no X display whose windows could be shared: " +
			"run passpad on a desktop with X11 or XWayland, set DISPLAY, or try --source demo")
	}
	opened := make(chan error)
	abandoned := make(chan struct{})
	go func() {
		err := d.open()
		select {
		case opened <- err:
		case <-abandoned:
			if err == nil {
				d.Close()
			}
		}
	}()
	select {
	case err := <-opened:
		if err != nil {
			return nil, err
		}
		return d, nil
	case <-time.After(openPatience):
		close(abandoned)
		return nil, errNoAnswer(d.display)
	}
}

func (d *Desktop) open() (err error) {
	if d.x, err = dialForWindows(d.display); err != nil {
		return err
	}
	for name, atom := range map[string]*xproto.Atom{
		"_NET_CLIENT_LIST": &d.clientList, "_NET_WM_NAME": &d.name, "WM_STATE": &d.state,
		"_NET_WM_STATE": &d.netState, "_NET_WM_STATE_HIDDEN": &d.hidden,
	} {
		reply, err := xproto.InternAtom(d.x.conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			d.x.conn.Close()
			return explain(d.display, err)
		}
		*atom = reply.Atom
	}
	d.listenTo(d.x.root, xproto.EventMaskSubstructureNotify)
	d.reader.Go(d.read)
	return nil
}

func (d *Desktop) listenTo(w xproto.Window, more uint32) {
	xproto.ChangeWindowAttributes(d.x.conn, w, xproto.CwEventMask, []uint32{more | xproto.EventMaskFocusChange | xproto.EventMaskPropertyChange})
}

func (d *Desktop) read() {
	for event := d.x.nextEvent(); event != nil; event = d.x.nextEvent() {
		switch e := event.(type) {
		case xproto.ConfigureNotifyEvent:
			continue
		case xproto.PropertyNotifyEvent:
			if e.Atom != d.clientList && e.Atom != d.state && e.Atom != d.netState {
				continue
			}
		}
		wake.Nudge(d.changed)
	}
}

// Changed tells one reader that a window may have come, gone, or gained or lost the focus.
func (d *Desktop) Changed() <-chan struct{} { return d.changed }

// Close ends the connection. Streams have their own.
func (d *Desktop) Close() {
	d.x.conn.Close()
	d.reader.Wait()
}

// Windows lists the windows that can be captured, now or once they are restored.
func (d *Desktop) Windows() ([]Window, error) {
	ids, err := d.topLevels()
	if err != nil {
		return nil, explain(d.display, err)
	}
	for _, id := range ids {
		d.listenTo(id, xproto.EventMaskStructureNotify|xproto.EventMaskEnterWindow|xproto.EventMaskLeaveWindow)
	}
	focused := x11.Focused(d.x.conn, d.x.root)
	var windows []Window
	for _, id := range ids {
		if w, ok := d.describe(id, slices.Contains(focused, id)); ok {
			windows = append(windows, w)
		}
	}
	return windows, nil
}

// topLevels adds what is on the screen to the window manager's list, since there may be no list or no manager.
func (d *Desktop) topLevels() ([]xproto.Window, error) {
	c := d.x.conn
	tree, err := xproto.QueryTree(c, d.x.root).Reply()
	if err != nil {
		return nil, err
	}
	var ids []xproto.Window
	for _, id := range d.numbers(d.x.root, d.clientList) {
		ids = append(ids, xproto.Window(id))
	}
	var asked []xproto.GetWindowAttributesCookie
	for _, child := range tree.Children {
		asked = append(asked, xproto.GetWindowAttributes(c, child))
	}
	for i, child := range tree.Children {
		if is, err := asked[i].Reply(); err == nil && is.MapState == xproto.MapStateViewable {
			ids = append(ids, cmp.Or(d.managedWithin(child, frameDepth), child))
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

func (d *Desktop) managedWithin(w xproto.Window, depth int) xproto.Window {
	if len(d.numbers(w, d.state)) > 0 {
		return w
	}
	if depth == 0 {
		return xproto.WindowNone
	}
	tree, err := xproto.QueryTree(d.x.conn, w).Reply()
	if err != nil {
		return xproto.WindowNone
	}
	for _, child := range slices.Backward(tree.Children) { // the program's window lies above the decorations
		if found := d.managedWithin(child, depth-1); found != xproto.WindowNone {
			return found
		}
	}
	return xproto.WindowNone
}

// describe leaves out menus and tooltips, and a window that closes meanwhile.
func (d *Desktop) describe(id xproto.Window, focused bool) (w Window, ok bool) {
	c := d.x.conn
	is, err := xproto.GetWindowAttributes(c, id).Reply()
	if err != nil || is.Class != xproto.WindowClassInputOutput {
		return w, false
	}
	geometry, err := x11.Locate(c, d.x.root, id)
	if err != nil || !capturable(geometry.Area.Size()) {
		return w, false
	}
	state := d.numbers(id, d.state)
	minimised := len(state) > 0 && state[0] == iconicState || slices.Contains(d.numbers(id, d.netState), uint32(d.hidden))
	w = Window{ID: uint64(id), Title: d.title(id), Size: geometry.Area.Size(), Showing: is.MapState == xproto.MapStateViewable && !minimised}
	w.Focused = focused && w.Showing
	w.PID, err = x11.Owner(c, id)
	return w, err == nil && (!is.OverrideRedirect || w.Focused || w.Title != "")
}

func (d *Desktop) title(w xproto.Window) string {
	text := d.property(w, d.name)
	if len(text) == 0 {
		text = d.property(w, xproto.AtomWmName)
	}
	if utf8.Valid(text) {
		return string(text)
	}
	var latin1 strings.Builder
	for _, b := range text {
		latin1.WriteRune(rune(b))
	}
	return latin1.String()
}

func (d *Desktop) property(w xproto.Window, name xproto.Atom) []byte {
	reply, err := xproto.GetProperty(d.x.conn, false, w, name, xproto.GetPropertyTypeAny, 0, maxProperty).Reply()
	if err != nil {
		return nil
	}
	return reply.Value
}

func (d *Desktop) numbers(w xproto.Window, name xproto.Atom) (list []uint32) {
	for value := d.property(w, name); len(value) >= 4; value = value[4:] {
		list = append(list, xgb.Get32(value))
	}
	return list
}

// Monitors names the monitors that [OpenScreen] counts. A Wayland desktop has none.
func (d *Desktop) Monitors() (names []string, err error) {
	if d.x.rootless {
		return nil, nil
	}
	list, err := d.x.monitors()
	for _, m := range list {
		names = append(names, m.name)
	}
	return names, explain(d.display, err)
}
