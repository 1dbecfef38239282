package input

import (
	"testing"
	"time"

	"github.com/passpad/passpad/agent/model"
	"github.com/passpad/passpad/gamepad"
)

func TestOnlyInputThatReachesTheGameCountsAsPlay(t *testing.T) {
	onCouch(t, func(t *testing.T, c *couch) {
		// Each lasts a second, with the page repeating its state meanwhile.
		counts := func(what string, want bool, send func()) {
			t.Helper()
			began := time.Now()
			for range 20 {
				time.Sleep(50 * time.Millisecond)
				send()
			}
			if got := c.LastPlayed().After(began); got != want {
				t.Errorf("%s counts: %v", what, got)
			}
		}
		first, second, third := c.join("first", model.RightPad), c.join("second", model.RightPad), c.join("third", model.RightPad)
		watcher, typist := c.join("watcher", 0), c.join("typist", model.RightKeyboard)
		counts("a pad at rest", false, func() { first.pad(1, gamepad.State{}) })
		counts("a watcher's press", false, func() { watcher.pad(2, pressA) })
		counts("a press", true, func() { first.pad(1, pressA) })
		counts("a button that stays down", false, func() { first.pad(1, pressA) })
		stuck := gamepad.State{LX: 20000}
		counts("a stick", true, func() { first.pad(1, stuck) })
		counts("a stick that only trembles", false, func() { stuck.LX ^= 255; first.pad(1, stuck) })
		counts("a trigger", true, func() { second.pad(3, gamepad.State{RT: 200}) })
		time.Sleep(time.Minute) // in which both pads time out
		counts("a press with no seat", false, func() { third.pad(4, pressA) })
		counts("a key", true, func() { typist.holdW(5) })
		counts("a key that stays down", false, func() { typist.holdW(5) })

		counts("a press after a rest", true, func() { first.pad(1, pressA) })
		_ = c.Rearrange(func() error { c.cfg.Room.SetFrozen(true); return nil }, time.Now())
		counts("input in a freeze", false, func() { first.pad(1, stuck); typist.holdW(6) })
	})
}
