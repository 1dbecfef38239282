package main

import (
	"context"
	"time"

	"github.com/passpad/passpad/agent"
)

// plugPatience is how long the game waits for pads that may have failed to plug.
const plugPatience = 3 * time.Second

// gameCue holds back the game until the host is up and its held seats are plugged, since some games look for pads only once.
type gameCue struct {
	ready, plugged chan struct{}
	awaited        int // plugs
}

func newGameCue(heldSeats int) *gameCue {
	c := &gameCue{make(chan struct{}), make(chan struct{}), heldSeats}
	if heldSeats == 0 {
		close(c.plugged)
	}
	return c
}

func (c *gameCue) hear(event agent.Event) {
	switch event.(type) {
	case agent.ReadyEvent:
		close(c.ready)
	case agent.PlugEvent:
		if c.awaited--; c.awaited == 0 {
			close(c.plugged)
		}
	}
}

// wait reports false if ctx ends first.
func (c *gameCue) wait(ctx context.Context) bool {
	select {
	case <-c.ready:
	case <-ctx.Done():
	}
	select {
	case <-c.plugged:
	case <-time.After(plugPatience):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
