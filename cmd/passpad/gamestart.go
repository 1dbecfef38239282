package main

import (
	"context"
	"time"

	"github.com/passpad/passpad/agent"
)

// plugTimeout is how long the game waits for pads that may have failed to plug.
const plugTimeout = 3 * time.Second

// gameStart holds back the game until the host is up and its held seats are plugged, since some games look for pads only once.
type gameStart struct {
	ready, plugged chan struct{}
	awaited        int // plugs
}

func newGameStart(heldSeats int) *gameStart {
	g := &gameStart{make(chan struct{}), make(chan struct{}), heldSeats}
	if heldSeats == 0 {
		close(g.plugged)
	}
	return g
}

func (g *gameStart) onEvent(event agent.Event) {
	switch event.(type) {
	case agent.ReadyEvent:
		close(g.ready)
	case agent.PlugEvent:
		if g.awaited--; g.awaited == 0 {
			close(g.plugged)
		}
	}
}

// wait reports false if ctx ends first.
func (g *gameStart) wait(ctx context.Context) bool {
	select {
	case <-g.ready:
	case <-ctx.Done():
	}
	select {
	case <-g.plugged:
	case <-time.After(plugTimeout):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
