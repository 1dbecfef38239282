// Package agent hosts a room: it streams a game's video and audio to browsers over WebRTC, and gives the game
// their pads and keys.
//
// [Listen] binds the ports, and [Host.Run] serves until its context ends. The caller supplies the video, the
// audio and the devices, so the same host runs a desktop, a test or a game written in Go.
//
// Meanwhile [Config.OnEvent] hears what happens, [Host.Room] says who is here, and the host's other methods change
// that, as the calls of its HTTP API do. Guests are named by their IDs, and seats count from 1.
//
// A change acts at once, and its method returns when it is saved. If it cannot be, the error wraps [ErrNotSaved].
//
// This package only builds, starts and stops the host's parts. docs/architecture.md describes them.
package agent

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/passpad/passpad/agent/internal/admission"
	"github.com/passpad/passpad/agent/internal/api"
	"github.com/passpad/passpad/agent/internal/encoders"
	"github.com/passpad/passpad/agent/internal/peer"
	"github.com/passpad/passpad/agent/internal/publish"
	"github.com/passpad/passpad/agent/internal/reach"
	"github.com/passpad/passpad/agent/internal/session"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/agent/internal/status"
	"github.com/passpad/passpad/agent/internal/store"
	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/encode"
	"github.com/passpad/passpad/internal/backlog"
)

// Host is one room. Its methods are safe for concurrent use.
type Host struct {
	cfg      Config
	stopLog  func()
	changes  changes
	badFrame chan error
	// ended is nudged by EndNight.
	ended chan struct{}
	// farewell is farewellTime, unless a test needs longer.
	farewell time.Duration

	// Listen acquires these, and Run gives them back.
	store   *store.Store
	port    *reach.Port
	console *api.Server

	// parts are those that the API and the host's methods call.
	parts       api.Parts
	encoders    *encoders.Set
	sessions    *session.Manager
	admission   *admission.Server
	broadcaster *status.Broadcaster
	sfu         *publish.SFU
	microphone  capture.Microphone
}

// Listen checks a configuration and binds its ports. [Host.Run] must follow, once: it is what frees them.
func Listen(cfg Config) (_ *Host, err error) {
	h := &Host{changes: newChanges(), ended: make(chan struct{}, 1), farewell: farewellTime}
	if h.cfg, err = cfg.checked(); err != nil {
		return nil, err
	}
	undo := func(step func()) {
		if err != nil {
			step()
		}
	}
	h.cfg.Log, h.stopLog = backlog.Log(h.cfg.Log)
	defer undo(h.stopLog)
	if h.store, err = store.Open(h.cfg.StateDir, h.cfg.Log); err != nil {
		return nil, err
	}
	defer undo(h.store.Close)
	if h.port, err = reach.Open(h.cfg.Listen, peer.Logs(h.cfg.Log)); err != nil {
		return nil, err
	}
	defer undo(h.port.Close)
	if h.console, err = api.Open(h.cfg.Console); err != nil {
		return nil, err
	}
	defer undo(func() { _ = h.console.Listener.Close() })
	h.encoders, err = encoders.New(encoders.Config{
		Encoder: h.cfg.Encoder, Preset: h.cfg.Preset, Codecs: h.cfg.Codecs, Software: encode.Software(),
		StateDir: h.cfg.StateDir, Log: h.cfg.Log,
	})
	if err != nil {
		return nil, err
	}

	restored := h.buildRoom()
	if err = restored.Restore(h.store, time.Now()); err != nil {
		return nil, err
	}
	h.buildServices(restored)
	h.buildCommands(restored)
	h.parts.Settings.Start()
	h.console.AllowBookmarks(restored.Key)
	if err = h.parts.Reach.Start(); err != nil {
		return nil, err
	}
	defer undo(h.parts.Ingress.Close)
	err = h.store.Start(store.Autosave{
		State: restored.Snapshot, Changed: h.changes.save, TurnRunning: h.parts.Room.TurnRunning,
		Console: store.Console{URL: h.console.URL(), API: h.console.APIURL(), Token: h.console.Token},
	})
	if err != nil {
		return nil, err
	}
	return h, nil
}

// farewellTime is how long the host waits, after the end of the night, for the pages that were reconnecting. They try
// each second. A new start on the same folder ends the wait.
const farewellTime = 8 * time.Second

// Run serves guests until ctx ends, or until [Host.EndNight]. It returns once they have been told, every key is up,
// every pad is unplugged and the last event is delivered, unless [Config.OnEvent] has stalled.
func (h *Host) Run(ctx context.Context) error {
	p := &h.parts
	defer h.stopLog()
	defer h.store.Close()
	p.Events.Start(h.cfg.OnEvent)
	defer p.Events.Close()

	// The workers and the port outlive the sessions, which still need them to leave.
	var workers sync.WaitGroup
	working, stopWorkers := context.WithCancel(context.WithoutCancel(ctx))
	workers.Go(func() { p.Input.Run(working) })
	workers.Go(func() { p.Media.Run(working) })
	workers.Go(func() { p.Seats.RunTurns(working, h.changes.turns) })
	workers.Go(func() { h.broadcaster.Run(working, h.sessions) })
	defer workers.Wait()
	defer stopWorkers()
	defer h.port.Close()
	defer p.Ingress.Close()
	defer h.sessions.Close(signal.ErrHostClosed)
	defer h.store.Stop()

	if err := p.Ingress.Settle(ctx); err != nil {
		return errors.Join(err, h.console.Listener.Close())
	}
	p.Ingress.AnnounceReady(ReadyEvent{Console: h.console.URL(), API: h.console.APIURL(), Token: h.console.Token})
	h.sessions.AwaitRestored()
	p.Input.PlugHeldSeats()
	p.Events.Observe(p.Alerts.Observe) // only now, since restored guests are no news
	workers.Go(func() { p.Alerts.Run(working) })
	workers.Go(func() { h.sfu.Run(working, h.sessions) })
	workers.Go(func() { p.Sharing.Run(working) })
	workers.Go(func() { p.Sharing.RunKeyboardMouse(working, h.changes.keys) })
	workers.Go(func() { h.encoders.Run(working) })

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	servers, ctx := errgroup.WithContext(ctx)
	servers.Go(func() error { return p.Ingress.Serve(ctx, h.admission.Serve) })
	consoleCtx, stopConsole := context.WithCancel(ctx)
	defer stopConsole()
	servers.Go(func() error { return h.console.Serve(consoleCtx, p, h.cfg.Log) })
	servers.Go(func() error {
		select {
		case <-ctx.Done(): // saving ends before the guests are sent away, so that they find their seats after a restart
		case err := <-h.badFrame:
			h.store.Stop()
			return fmt.Errorf("agent: Pictures: %w", err)
		case <-h.ended:
			h.endNight(ctx, stopConsole, stopWorkers)
			stop(signal.ErrNightOver)
		}
		h.store.Stop()
		return nil
	})
	return servers.Wait()
}

// endNight sends everyone away before the last save, since nobody is coming back. If some page is between connections,
// the guests' port alone stays open for a while, to tell it.
func (h *Host) endNight(ctx context.Context, stopConsole, stopWorkers func()) {
	disconnected := h.sessions.AnyDisconnected(time.Now())
	h.sessions.Close(signal.ErrNightOver)
	h.admission.EndNight()
	h.parts.Room.EndEvening()
	if !disconnected {
		return
	}
	stopConsole()
	h.store.Stop()
	stopWorkers()
	farewell, cancel := context.WithTimeout(ctx, h.farewell)
	defer cancel()
	h.store.AwaitSuccessor(farewell)
}
