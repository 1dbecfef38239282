package platform

import (
	"context"
	"errors"
	"image"
	"time"

	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/internal/portal"
	"github.com/passpad/passpad/internal/wake"
	"github.com/passpad/passpad/internal/wayland"
)

// dialogAfter is how long a token may take to restore a cast. No portal says that a token is stale: it just shows its dialog.
const dialogAfter = 3 * time.Second

// pipeWireInterval is how soon PipeWire's return is noticed.
const pipeWireInterval = 500 * time.Millisecond

var errPipeWireLost = errors.New("PipeWire is lost")

// castRequest is one request to the desktop for a monitor or a window.
type castRequest struct {
	bus  *portal.Kept
	kind portal.SourceType
	// input asks for the keyboard and the mouse too, where the portal can give them.
	input bool
	// inputFor is the cast that guests see, if this one's video is not used.
	inputFor *portal.Cast
	tokens   tokens
	// pipeWireLost says that the last cast ended with PipeWire.
	pipeWireLost bool
}

// hold asks, and keeps the cast until it ends. It returns nil if the desktop has stopped it.
// waiting gets what to tell the streamer while a dialog is open. An error from accept ends the cast, and forgets its token.
func (r castRequest) hold(ctx context.Context, waiting func(why string), accept func(cast *portal.Cast, askedForInput bool) error) error {
	if r.pipeWireLost && !awaitPipeWire(ctx, waiting) {
		return ctx.Err()
	}
	conn, err := r.bus.Conn(ctx)
	if err != nil {
		return err
	}
	monitors := monitorAreas(ctx)
	// With input, KDE lets nobody pick a monitor, and would show guests all of them.
	r.input = r.input && (r.inputFor != nil || len(monitors) == 1) && conn.TakesInput(ctx)
	cast, err := r.start(ctx, conn, monitors, waiting)
	if err != nil {
		return err
	}
	defer cast.Close()
	// A token for a grant without input would restore just that, with no dialog in which to change it.
	if r.input && !cast.Input {
		cast.Token = ""
	}
	r.tokens.put(r.input, cast.Token)
	if err := accept(cast, r.input); err != nil {
		r.tokens.put(r.input, "")
		return err
	}
	if r.inputFor != nil {
		return cast.Wait(ctx)
	}
	return awaitEnd(ctx, cast)
}

// awaitEnd also follows the cast's node, since a portal's backend may end that, or crash, and leave the session open.
// The node's number could then pass to another source.
func awaitEnd(ctx context.Context, cast *portal.Cast) error {
	ctx, stop := context.WithCancel(ctx)
	session := make(chan error)
	go func() {
		err := cast.Wait(ctx)
		stop()
		session <- err
	}()
	node := capture.AwaitPortalVideoEnd(ctx, cast.Node, cast.OpenPipeWire)
	stop()
	switch err := <-session; {
	case node == nil:
		return nil
	case errors.Is(node, context.Canceled):
		return err
	}
	return errPipeWireLost // even if the desktop has closed the session for that
}

// awaitPipeWire reports false if ctx ends first. Asked while PipeWire is down, GNOME would give up the token and open its dialog.
func awaitPipeWire(ctx context.Context, waiting func(why string)) bool {
	for {
		_, err := capture.CheckPipeWire(ctx)
		if err == nil {
			waiting("")
			return true
		}
		if waiting(sentence(err)); !wake.Sleep(ctx, pipeWireInterval) {
			return false
		}
	}
}

// monitorAreas is empty if the compositor does not answer.
func monitorAreas(ctx context.Context) (areas []image.Rectangle) {
	outputs, _ := wayland.Outputs(ctx)
	for _, output := range outputs {
		areas = append(areas, output.Area)
	}
	return areas
}

func (r castRequest) start(ctx context.Context, conn *portal.Conn, monitors []image.Rectangle, waiting func(why string)) (*portal.Cast, error) {
	request, dialog := portal.CastRequest{Type: r.kind, Input: r.input, Token: r.tokens.get(r.input), Monitors: monitors}, r.explainDialog()
	if r.inputFor != nil {
		request.Shared = r.inputFor.Area
	}
	slow := staleToken + dialog
	if r.pipeWireLost {
		dialog += portalMayHang
		slow = dialog
	}
	if request.Token != "" {
		late := make(chan struct{})
		timer := time.AfterFunc(dialogAfter, func() { defer close(late); waiting(slow) })
		cast, err := conn.StartCast(ctx, request)
		if !timer.Stop() {
			<-late
		}
		if !errors.Is(err, portal.ErrBadToken) && !errors.Is(err, portal.ErrWrongSource) {
			return cast, err
		}
		r.tokens.put(r.input, "")
		request.Token, dialog = "", staleToken+dialog
	}
	request.OnDialog = func() { waiting(dialog) }
	return conn.StartCast(ctx, request)
}
