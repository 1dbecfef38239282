package input

import (
	"sync/atomic"

	"github.com/passpad/passpad/driver"
	"github.com/passpad/passpad/gamepad"
)

// seat is one virtual pad. All but asked is under the router's lock.
type seat struct {
	number int
	cfg    *Config
	wake   func()

	plugged bool
	pad     driver.Pad // nil without a driver, or if it failed
	state   gamepad.State
	failing bool
	asked   atomic.Pointer[driver.Feedback]
}

func (s *seat) plug() {
	if s.plugged {
		return
	}
	if s.cfg.Pads != nil {
		pad, err := s.cfg.Pads.Plug(s.number, s.ask)
		if err != nil {
			s.cfg.Log.Warn("a pad could not be plugged; its player can rejoin to try again", "seat", s.number, "cause", err)
			return
		}
		s.pad = pad
	}
	s.plugged = true
	s.cfg.OnPlug(s.number, true)
}

// ask is the driver's callback. It takes no lock, since it may come from within apply.
func (s *seat) ask(feedback driver.Feedback) {
	s.asked.Store(&feedback)
	s.wake()
}

func (s *seat) feedback() (feedback driver.Feedback) {
	if asked := s.asked.Load(); asked != nil {
		feedback = *asked
	}
	if feedback.Player == 0 {
		feedback.Player = s.number
	}
	return feedback
}

func (s *seat) apply(state gamepad.State) {
	if state == s.state {
		return
	}
	s.state = state
	if s.pad != nil {
		err := s.pad.Apply(state)
		if err != nil && !s.failing {
			s.cfg.Log.Warn("a pad takes no input", "seat", s.number, "cause", err)
		}
		s.failing = err != nil
	}
	s.cfg.OnPad(s.number, state)
}

func (s *seat) unplug() {
	if !s.plugged {
		return
	}
	if s.pad != nil {
		if err := s.pad.Close(); err != nil {
			s.cfg.Log.Warn("a pad did not unplug cleanly", "seat", s.number, "cause", err)
		}
	}
	s.plugged, s.pad = false, nil
	s.cfg.OnPlug(s.number, false)
}
