package demo

import (
	"math"

	"github.com/passpad/passpad/gamepad"
)

const (
	moveDeadZone  = 0.2
	aimDeadZone   = 0.4
	triggerPulled = 64
)

// intent is what a player or a bot wants of a ship. Neither vector is longer than 1.
type intent struct {
	move, aim  vec
	fire, dash bool
}

func readPad(pad gamepad.State) intent {
	held := func(b gamepad.Buttons) float64 { return min(float64(pad.Buttons&b), 1) }
	dpad := vec{held(gamepad.Right) - held(gamepad.Left), held(gamepad.Down) - held(gamepad.Up)}
	aim := stick(pad.RX, pad.RY, aimDeadZone)
	return intent{
		move: stick(pad.LX, pad.LY, moveDeadZone).plus(dpad).capped(),
		aim:  aim,
		fire: pad.Buttons&(gamepad.A|gamepad.X|gamepad.RB) != 0 || pad.RT >= triggerPulled || aim != vec{},
		dash: pad.Buttons&(gamepad.B|gamepad.Y|gamepad.LB) != 0 || pad.LT >= triggerPulled,
	}
}

func stick(x, y int16, deadZone float64) vec {
	v := vec{float64(x), -float64(y)}.times(1.0 / math.MaxInt16)
	if v.length() < deadZone {
		return vec{}
	}
	return v.capped()
}

// botIntent circles the nearest rival and fires in loose bursts, so that a newcomer can win.
func (w *world) botIntent(player int) intent {
	me := &w.ships[player]
	mood := w.clock + 1.7*float64(player)
	move := polar(mood*0.9, 0.4).plus(arenaCentre.minus(me.at).times(1.0 / 1200))
	for _, p := range pillars {
		if away := me.at.minus(p.at); away.length() < p.radius+70 {
			move = move.plus(away.unit().times(0.7)).plus(away.unit().across().times(0.5))
		}
	}
	if w.star.in == 0 && me.at.to(w.star.at) < 260 {
		move = move.plus(w.star.at.minus(me.at).unit())
	}
	rival := w.nearestRival(player, 0, math.Pi)
	if rival == nil {
		return intent{move: move.capped().times(0.7)}
	}
	line := rival.at.minus(me.at)
	move = move.plus(line.unit().times(clamp((line.length()-280)/120, -1, 1)))
	move = move.plus(line.unit().across().times(math.Sin(mood * 0.6)))
	return intent{
		move: move.capped().times(0.7),
		aim:  polar(line.angle()+0.3*math.Sin(mood*3.1), 1),
		fire: math.Mod(mood, 1.6) < 0.4,
		dash: me.health == 1 && line.length() < 160,
	}
}
