package driver

import (
	"errors"
	"os"
	"time"

	"github.com/passpad/passpad/internal/rumble"
)

const (
	// playerCheckInterval is how soon a player number follows the unplugging of another pad.
	playerCheckInterval = time.Second
	// kernelQueue is how many events uinput keeps for us. It overwrites them without a word, so they are read at once.
	kernelQueue = 16
)

// feedbackReader follows the game's side of one pad.
type feedbackReader struct {
	device *os.File
	player func() int
	report func(Feedback)

	mixer           rumble.Mixer
	last            Feedback
	nextPlayerCheck time.Time
}

// run listens until the device is closed, and leaves the motors still.
func (r *feedbackReader) run() {
	defer func() { r.set(Feedback{Player: r.last.Player}) }()
	var events [kernelQueue * eventSize]byte
	for {
		if r.device.SetReadDeadline(r.update(time.Now())) != nil {
			return
		}
		n, err := r.device.Read(events[:])
		if err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			return
		}
		for b := events[:n]; len(b) >= eventSize; b = b[eventSize:] {
			handleEffectEvent(r.device, &r.mixer, readEvent(b), time.Now())
		}
	}
}

// update reports any change, and returns when the next one may be due.
func (r *feedbackReader) update(now time.Time) time.Time {
	motors, next := r.mixer.Level(now)
	player := r.last.Player
	if !now.Before(r.nextPlayerCheck) {
		player, r.nextPlayerCheck = r.player(), now.Add(playerCheckInterval)
	}
	r.set(Feedback{Motors: motors, Player: player})
	if next.IsZero() || next.After(r.nextPlayerCheck) {
		return r.nextPlayerCheck
	}
	return next
}

func (r *feedbackReader) set(f Feedback) {
	if f != r.last {
		r.last = f
		r.report(f)
	}
}
