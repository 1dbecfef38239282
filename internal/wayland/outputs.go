package wayland

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"net"
	"slices"
	"time"

	"github.com/passpad/passpad/internal/words"
)

const (
	// answerTimeout is how long a compositor that has frozen can hold up [Outputs].
	answerTimeout = 10 * time.Second
	maxOutputs    = 64

	// From xdg-output-unstable-v1.xml.
	managerGetOutput                       = 1
	outputPosition, outputSize, outputName = 0, 1, 3
)

// Output is one monitor.
type Output struct {
	// Name is such as "DP-1".
	Name string
	// Area is in the desktop's own units, which are pixels unless it is scaled.
	Area image.Rectangle
}

// Outputs lists the monitors of the compositor that WAYLAND_DISPLAY names, from left to right.
func Outputs(ctx context.Context) (outputs []Output, err error) {
	ctx, done := context.WithTimeout(ctx, answerTimeout)
	defer done()
	answered := false
	err = WatchOutputs(ctx, func(now []Output) { outputs, answered = now, true; done() })
	if answered {
		return outputs, nil
	}
	return nil, cmp.Or(err, errors.New("the Wayland compositor does not answer"))
}

// WatchOutputs reports them at once and after each change, until ctx ends or the compositor does.
func WatchOutputs(ctx context.Context, report func([]Output)) error {
	err := connect(ctx, func(conn *net.UnixConn) error { return follow(conn, conn, report) })
	if ctx.Err() != nil {
		return nil
	}
	return fmt.Errorf("the Wayland compositor does not answer: %w", err)
}

// monitor is a wl_output, with the xdg_output that gives its place.
type monitor struct {
	global, output, xdgOutput uint32
	name                      string
	position, size            image.Point
}

type outputWatcher struct {
	*client
	manager  uint32 // of xdg_outputs
	monitors []*monitor
}

func follow(from io.Reader, to io.Writer, report func([]Output)) error {
	w := &outputWatcher{client: newClient(from, to)}
	for {
		switch e, err := w.next(); {
		case err != nil:
			return err
		case e.settled:
			report(w.outputs())
		case e.object == registry:
			w.onRegistry(e)
		default:
			w.onOutput(e)
		}
	}
}

func (w *outputWatcher) onRegistry(e event) {
	global, name := words.At(e.body, 0), e.text(1)
	switch {
	case e.opcode == registryRemove:
		w.monitors = slices.DeleteFunc(w.monitors, func(m *monitor) bool { return m.global == global })
		w.unsynced = true
	case e.opcode == registryGlobal && name == "wl_output" && len(w.monitors) < maxOutputs:
		w.monitors = append(w.monitors, &monitor{global: global, output: w.bind(global, name, 1)})
	case e.opcode == registryGlobal && name == "zxdg_output_manager_v1":
		w.manager = w.bind(global, name, min(words.At(e.body, len(e.body)/4-1), 2)) // version 2 gives names
	}
	for _, m := range w.monitors {
		if m.xdgOutput == 0 && w.manager != 0 {
			m.xdgOutput = w.newID()
			w.send(w.manager, managerGetOutput, m.xdgOutput, m.output)
		}
	}
}

func (w *outputWatcher) onOutput(e event) {
	at := slices.IndexFunc(w.monitors, func(m *monitor) bool { return m.xdgOutput == e.object })
	if at < 0 {
		return
	}
	switch m := w.monitors[at]; e.opcode {
	case outputPosition:
		m.position = words.Point(e.body, 0)
	case outputSize:
		m.size = words.Point(e.body, 0)
	case outputName:
		m.name = e.text(0)
	}
	w.unsynced = true // the rest of the change may follow
}

func (w *outputWatcher) outputs() (outputs []Output) {
	for _, m := range w.monitors {
		outputs = append(outputs, Output{m.name, image.Rectangle{m.position, m.position.Add(m.size)}})
	}
	slices.SortStableFunc(outputs, func(a, b Output) int {
		return cmp.Or(cmp.Compare(a.Area.Min.X, b.Area.Min.X), cmp.Compare(a.Area.Min.Y, b.Area.Min.Y))
	})
	return outputs
}
