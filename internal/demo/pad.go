package demo

import (
	"fmt"

	"github.com/passpad/passpad/driver"
	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/haptics"
)

// idleLimit is how long a pad may rest before a bot flies its ship. Pads stay plugged when their guests leave.
const idleLimit = 10

type rumble struct {
	motors  haptics.Motors
	seconds float64
}

var rumbles = map[eventKind]rumble{
	wasHit:   {haptics.Motors{Strong: 30000, Weak: 50000}, 0.15},
	exploded: {haptics.Motors{Strong: 65535, Weak: 40000}, 0.45},
	tookStar: {haptics.Motors{Weak: 30000}, 0.1},
}

// pad is one seat's controller. The game's mutex guards it.
type pad struct {
	game     *Game
	seat     int
	feedback func(driver.Feedback)
	held     intent
	// tappedFire and tappedDash keep a press that ends before the next tick.
	tappedFire, tappedDash bool
	rumbleLeft             float64
	// idleLeft runs down while the pad is at rest.
	idleLeft float64
	inUse    bool
}

// Plug takes a ship from its bot. A seat past the fourth is shown as waiting.
func (g *Game) Plug(seat int, feedback func(driver.Feedback)) (driver.Pad, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if seat < 1 {
		return nil, fmt.Errorf("there is no seat %d: seats count from 1", seat)
	}
	if g.pads[seat] != nil {
		return nil, fmt.Errorf("seat %d already has a pad", seat)
	}
	p := &pad{game: g, seat: seat, feedback: feedback, idleLeft: idleLimit}
	g.pads[seat] = p
	if seat <= players {
		g.world.seat(seat-1, true)
	}
	p.report(haptics.Motors{})
	return p, nil
}

func (p *pad) Apply(state gamepad.State) error {
	p.game.locked(func() {
		was := p.held
		p.held = readPad(state)
		p.tappedFire = p.tappedFire || p.held.fire && !was.fire
		p.tappedDash = p.tappedDash || p.held.dash && !was.dash
		// A stick that drifts within its dead zone is at rest.
		if p.inUse = state.Buttons != 0 || p.held != (intent{}); p.inUse {
			p.idleLeft = idleLimit
		}
	})
	return nil
}

func (p *pad) Close() error {
	g := p.game
	g.locked(func() {
		if g.pads[p.seat] != p {
			return
		}
		p.stopRumble()
		delete(g.pads, p.seat)
		if p.seat <= players {
			g.world.seat(p.seat-1, false)
		}
	})
	return nil
}

// step lets one tick pass, and returns what the player wants in it.
func (p *pad) step() intent {
	if countDown(&p.rumbleLeft) {
		p.report(haptics.Motors{})
	}
	if !p.inUse {
		countDown(&p.idleLeft)
	}
	want := p.held
	want.fire, want.dash = want.fire || p.tappedFire, want.dash || p.tappedDash
	p.tappedFire, p.tappedDash = false, false
	return want
}

func (p *pad) attended() bool { return p.idleLeft > 0 }

func (p *pad) feel(kind eventKind) {
	if r := rumbles[kind]; p.attended() && r.seconds > p.rumbleLeft {
		p.rumbleLeft = r.seconds
		p.report(r.motors)
	}
}

func (p *pad) stopRumble() {
	if p.rumbleLeft > 0 {
		p.rumbleLeft = 0
		p.report(haptics.Motors{})
	}
}

func (p *pad) report(motors haptics.Motors) {
	p.feedback(driver.Feedback{Motors: motors, Player: p.seat})
}
