package input

import (
	"log/slog"
	"slices"

	"github.com/passpad/passpad/driver"
	"github.com/passpad/passpad/gamepad"
)

// keyboard merges every guest's keys into the host's one keyboard: a key is down while anyone holds it.
type keyboard struct {
	device  driver.Keyboard // may be nil
	log     *slog.Logger
	holders map[gamepad.Key]int
	failing bool
}

// set presses or releases a key for the session whose keys are held.
func (k *keyboard) set(held *[]gamepad.Key, key gamepad.Key, down bool) {
	at := slices.Index(*held, key)
	wasDown := k.holders[key] > 0
	switch {
	case down && at < 0:
		*held = append(*held, key)
		k.holders[key]++
	case !down && at >= 0:
		*held = slices.Delete(*held, at, at+1)
		k.holders[key]--
	}
	if k.device == nil || wasDown == (k.holders[key] > 0) {
		return
	}
	err := k.device.SetKey(key, down)
	if err != nil && !k.failing {
		k.log.Warn("guests' keys do not reach the desktop", "cause", err)
	}
	k.failing = err != nil
}
