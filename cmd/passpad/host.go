package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/cmd/passpad/internal/system"
	"github.com/passpad/passpad/cmd/passpad/internal/terminal"
)

// stopWithin bounds the wait for a host that is stuck, say behind a reader of its events that stalled.
const stopWithin = 10 * time.Second

// hostGCPercent is lower than Go's own, which counts thousands of watchers' stacks as room for garbage.
const hostGCPercent = 50

type hostCommand struct {
	Flags hostFlags `embed:""`
	// game is the command after "--".
	game []string
}

func (*hostCommand) Help() string {
	return `Guests on the play link take a seat with their first input; guests on the watch link only watch. A game after -- is started, and only its window and sound are shared. Ctrl-C stops, and releases every pad and key.

Examples:

	passpad host
	passpad host -- supertux2 --fullscreen
	passpad host -- steam steam://rungameid/1572920
	passpad host --source window:SuperTux
	passpad host --source demo
	passpad host --source screen:2 --max-height 720 --max-bitrate 6M
	passpad host --uplink 20M --min-height 360
	passpad host --allow pad,keyboard --seats 1
	passpad host --listen 127.0.0.1:47800 --pads log --json`
}

func (c *hostCommand) Run(ctx context.Context) error {
	collectEarly(hostGCPercent)
	setup, err := prepare(c.Flags, c.game...)
	if err != nil {
		return err
	}
	defer setup.close()
	defer system.SharpenTimers()()

	var host atomic.Pointer[agent.Host]
	view := c.openView(setup.share, func() agent.Room { return host.Load().Room() })
	defer view.Close()
	setup.showNotes(view.Note)
	c.Flags.Voice.check(view.Note)

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	setup.config.Log = terminal.Log(view)
	cue := newGameCue(setup.config.HoldSeats)
	setup.config.OnEvent = func(event agent.Event) {
		cue.hear(event)
		if ready, ok := event.(agent.ReadyEvent); ok && c.Flags.Open {
			go browse(ready.Console, view.Note) // not waited for: a browser that was not yet running may never return
		}
		if err := view.Event(event); err != nil {
			stop(outputError{err})
		}
	}
	listening, err := agent.Listen(setup.config)
	if err != nil {
		return err
	}
	host.Store(listening)
	defer c.Flags.Keys.watch(listening, view.Note)()
	setup.shared.OnFocus(listening.SetFocused)

	var starter errgroup.Group
	starter.Go(func() (err error) {
		if cue.wait(ctx) {
			if err = setup.shared.StartGame(); err != nil {
				stop(err)
			}
		}
		return err
	})
	err = runUntilStopped(ctx, listening)
	stop(nil)
	if err := errors.Join(err, starter.Wait()); err != nil {
		return err
	}
	// A reader that has had enough, as head has, is no failure.
	if err, ok := errors.AsType[outputError](context.Cause(ctx)); ok && !system.ReaderLeft(err.error) {
		return fmt.Errorf("stopped, because the output cannot be written: %w", err)
	}
	return nil
}

func browse(console string, note func(string)) {
	if err := system.Browse(console); err != nil {
		note(fmt.Sprintf("Warning: no browser opened: %v. Open the console's link yourself.", err))
	}
}

type outputError struct{ error }

func (c *hostCommand) openView(share terminal.Share, room func() agent.Room) terminal.View {
	if c.Flags.JSON {
		return jsonView{terminal.Commentary(os.Stderr, share), os.Stdout}
	}
	return terminal.Open(os.Stdout, share, room)
}

// jsonView writes events for a program, beside a view for whoever runs it.
type jsonView struct {
	terminal.View
	events io.Writer
}

func (v jsonView) Event(event agent.Event) error {
	_ = v.View.Event(event) // the program can do without the commentary
	_, err := fmt.Fprintf(v.events, "%s\n", agent.MarshalEvent(event))
	return err
}

func runUntilStopped(ctx context.Context, host *agent.Host) error {
	done := make(chan error, 1)
	go func() { done <- host.Run(ctx) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(stopWithin):
		return fmt.Errorf("the host had not stopped after %v, so it was cut short", stopWithin)
	}
}
