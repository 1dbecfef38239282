package demo

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/passpad/passpad/gamepad"
	_ "github.com/passpad/passpad/internal/rig/seeded"
)

// duel has four idle people, with the second unshielded and straight to the right of the first.
func duel() *world {
	w := newWorld(1)
	for i := range players {
		w.seat(i, true)
	}
	w.ships[0].heading = 0
	w.ships[1].at, w.ships[1].shield = homes[0].plus(vec{150, 0}), 0
	return &w
}

// hold keeps the first pad in one state, and counts events by kind.
func hold(w *world, pad gamepad.State, seconds float64) map[eventKind]int {
	counts := map[eventKind]int{}
	for range int(seconds / dt) {
		for _, e := range w.step([players]intent{readPad(pad)}, nil) {
			counts[e.kind]++
		}
	}
	return counts
}

func TestControls(t *testing.T) {
	for name, c := range map[string]struct {
		pad  gamepad.State
		want intent
	}{
		"stick up":    {gamepad.State{LY: 32767}, intent{move: vec{0, -1}}},
		"d-pad left":  {gamepad.State{Buttons: gamepad.Left}, intent{move: vec{-1, 0}}},
		"d-pad down":  {gamepad.State{Buttons: gamepad.Down}, intent{move: vec{0, 1}}},
		"drift":       {gamepad.State{LX: 3000, RY: -3000, RT: 9}, intent{}},
		"A":           {gamepad.State{Buttons: gamepad.A}, intent{fire: true}},
		"triggers":    {gamepad.State{LT: 255, RT: 255}, intent{fire: true, dash: true}},
		"right stick": {gamepad.State{RX: 32767}, intent{aim: vec{1, 0}, fire: true}},
	} {
		if got := readPad(c.pad); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestThreeHitsScoreAndTheWreckReturns(t *testing.T) {
	w := duel()
	w.ships[0].heading = 0.3 // off target, but within the assist
	counts := hold(w, gamepad.State{Buttons: gamepad.A}, 1)
	if counts[wasHit] != 2 || counts[exploded] != 1 || w.ships[0].score != 1 {
		t.Fatalf("events %v, score %d", counts, w.ships[0].score)
	}
	hold(w, gamepad.State{}, spawnDelay)
	if s := w.ships[1]; s.health != fullHealth || s.at != homes[1] || s.shield == 0 {
		t.Errorf("came back as %+v", s)
	}
}

func TestShieldStopsShots(t *testing.T) {
	w := duel()
	w.ships[1].shield = spawnShield
	if counts := hold(w, gamepad.State{Buttons: gamepad.A}, 1); counts[fired] == 0 || w.ships[1].health != fullHealth {
		t.Errorf("events %v, health %d", counts, w.ships[1].health)
	}
}

func TestWinningStartsANewRound(t *testing.T) {
	w := duel()
	w.ships[0].score = winningScore - 1
	if counts := hold(w, gamepad.State{RX: 32767}, 1); counts[wonRound] != 1 || w.winner != 0 || w.round != 1 {
		t.Fatalf("events %v, winner %d, round %d", counts, w.winner, w.round)
	}
	hold(w, gamepad.State{}, roundPause)
	if w.round != 2 || w.ships[0].score != 0 {
		t.Errorf("round %d, score %d", w.round, w.ships[0].score)
	}
}

func TestStarTriplesShots(t *testing.T) {
	w := duel()
	w.star.at, w.star.in = homes[0], 0
	hold(w, gamepad.State{}, 0.1)
	hold(w, gamepad.State{Buttons: gamepad.A}, 0.1)
	if w.nextShot != 3 || w.star.in == 0 {
		t.Errorf("%d shots, star back in %v s", w.nextShot, w.star.in)
	}
}

func TestBotsFinishARound(t *testing.T) {
	w := newWorld(1)
	for w.round == 1 {
		if w.step([players]intent{}, nil); w.clock > 180 {
			t.Fatalf("no winner after three minutes: %+v", w.ships)
		}
	}
	t.Logf("the round took %.0f s", w.clock)
}

func TestAnyPlayStaysWithinTheRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld(rapid.Uint64().Draw(t, "seed"))
		w.seat(0, true)
		for _, pad := range rapid.SliceOfN(rapid.Make[gamepad.State](), 1, 8).Draw(t, "pads") {
			if player := rapid.IntRange(0, 12).Draw(t, "swap"); player < players {
				w.seat(player, !w.ships[player].human)
			}
			hold(&w, pad, 0.5)
			for _, s := range w.ships {
				free := s.at
				confine(&free, shipRadius)
				if !(free.to(s.at) < 0.01) || math.IsNaN(s.heading) || s.health < 0 || s.score > winningScore {
					t.Fatalf("ship %+v", s)
				}
			}
		}
	})
}
