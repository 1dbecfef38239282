//go:build uinput

package agent_test

import (
	"testing"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/driver"
	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/rig/sdl"
)

func TestUinputGuestsPadReachesSDL(t *testing.T) {
	pads, err := driver.OpenPads()
	must(t, err)
	game := sdl.Start(t)
	h := startHost(t, func(c *agent.Config) { c.Pads, c.Sound, c.FPS = pads, nil, 1 })
	g := join(t, h.Play, "")

	g.hold(padPacket(1, gamepad.State{}), "a controller", func() bool { return len(game.Pads()) == 1 })
	pad := game.Pads()[0]
	if pad.Vendor != 0x045e || pad.Product != 0x028e {
		t.Errorf("SDL sees %04x:%04x", pad.Vendor, pad.Product)
	}
	g.hold(padPacket(1, everyAxis), "every axis", func() bool { return pad.State() == everyAxis })
	h.stop()
	game.AwaitPads(0)
}
