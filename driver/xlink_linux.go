package driver

import (
	"fmt"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

type xEvent struct {
	kind, detail byte
	x, y         int16
}

func (e xEvent) fake(conn *xgb.Conn) {
	xtest.FakeInput(conn, e.kind, e.detail, xproto.TimeCurrentTime, xproto.WindowNone, e.x, e.y, 0)
}

// xLink is a device's connection to one run of an X server.
type xLink struct {
	conn     *xgb.Conn
	confined *confinement // nil for the whole desktop
}

func dialXTest(display, name string, target *Target) (*xLink, error) {
	conn, err := xgb.NewConnDisplay(display)
	if err != nil {
		return nil, fmt.Errorf("cannot reach X display %q for a guest's %s (%w); check DISPLAY and XAUTHORITY", display, name, err)
	}
	if err := xtest.Init(conn); err != nil {
		conn.Close()
		return nil, fmt.Errorf("display %q takes no %s input from programs (%w); enable its XTEST extension", display, name, err)
	}
	link := &xLink{conn: conn}
	if target != nil {
		if link.confined, err = confine(conn, *target); err != nil {
			conn.Close()
			return nil, err
		}
	}
	return link, nil
}

// forward injects events until they or the server end, and then closes the connection.
func (l *xLink) forward(events <-chan xEvent) {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		l.watch()
	}()
	defer func() {
		l.conn.Close()
		<-ended
	}()
	for {
		select {
		case <-ended:
			return
		case e, open := <-events:
			switch {
			case !open:
				// A reply proves that all before it was acted on. A server that gives none has gone, and its keys with it.
				_, _ = xproto.GetInputFocus(l.conn).Reply()
				return
			case l.confined != nil:
				l.confined.inject(e)
			default:
				e.fake(l.conn)
			}
		}
	}
}

// watch reads the events that X sends, which would otherwise fill up and block the connection.
func (l *xLink) watch() {
	for {
		event, err := l.conn.WaitForEvent()
		if event == nil && err == nil {
			return
		}
		if l.confined != nil {
			l.confined.notice(event)
		}
	}
}
