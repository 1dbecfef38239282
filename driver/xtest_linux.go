package driver

import (
	"fmt"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

type xEvent struct {
	kind, detail byte
	x, y         int16
	// task, if set, stands in place of an event.
	task *xTask
}

func (e xEvent) fake(conn *xgb.Conn) {
	xtest.FakeInput(conn, e.kind, e.detail, xproto.TimeCurrentTime, xproto.WindowNone, e.x, e.y, 0)
}

func dialXTest(display, name string, openScope scopeOpener, refusals *refusals) (*confinement, error) {
	conn, err := xgb.NewConnDisplay(display)
	if err != nil {
		return nil, fmt.Errorf("cannot reach X display %q for a guest's %s (%w); check DISPLAY and XAUTHORITY", display, name, err)
	}
	if err := xtest.Init(conn); err != nil {
		conn.Close()
		return nil, fmt.Errorf("display %q takes no %s input from programs (%w); enable its XTEST extension", display, name, err)
	}
	confined, err := confine(conn, openScope, refusals)
	if err != nil {
		conn.Close()
		return nil, err
	}
	return confined, nil
}

// forward injects events until they or the server end, and then closes the connection.
func (c *confinement) forward(events <-chan xEvent) {
	typist := newXTypist(c)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		c.readEvents()
	}()
	defer func() {
		c.conn.Close()
		<-ended
	}()
	recheck := time.NewTimer(recheckInterval)
	defer recheck.Stop()
	for {
		var due <-chan time.Time
		if c.holdsKeysOnScreen() || typist.borrowed != 0 {
			due = recheck.C
		}
		select {
		case <-ended:
			return
		case <-due:
			typist.recheck(time.Now())
			recheck.Reset(recheckInterval)
		case e, open := <-events:
			if !open {
				typist.finish()
				// A reply proves that all before it was acted on. A server that gives none has gone, and its keys with it.
				_, _ = xproto.GetInputFocus(c.conn).Reply()
				return
			}
			if e.task != nil {
				e.task.end(e.task.run(typist, time.Now()))
			} else {
				typist.makeWayFor(e)
				c.inject(e, time.Now())
			}
		}
	}
}
