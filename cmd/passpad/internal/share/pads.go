package share

import (
	"errors"
	"math"
	"sync"

	"github.com/passpad/passpad/driver"
	"github.com/passpad/passpad/gamepad"
)

// pads is a [driver.Pads] whose seats lead to the system's pads, to the demo's, or nowhere.
// A pad stays plugged wherever it has been, neutral, so that a game sees no unplug.
type pads struct {
	mu    sync.Mutex
	to    driver.Pads // may be nil
	muted bool
	seats map[*seatPad]struct{}
}

type seatPad struct {
	pads    *pads
	seat    int
	plugged map[driver.Pads]driver.Pad

	// Drivers report from their own goroutines and from within Apply, so these have a lock of their own.
	mu       sync.Mutex
	heard    driver.Pads
	asked    map[driver.Pads]driver.Feedback
	feedback func(driver.Feedback)
}

func (p *pads) Plug(seat int, feedback func(driver.Feedback)) (driver.Pad, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	pad := &seatPad{pads: p, seat: seat, feedback: feedback, plugged: map[driver.Pads]driver.Pad{}, asked: map[driver.Pads]driver.Feedback{}}
	if err := pad.lead(p.to); err != nil {
		return nil, err
	}
	p.seats[pad] = struct{}{}
	return pad, nil
}

// Players makes these [driver.NumberedPads], with no limit unless they lead to some.
func (p *pads) Players() (limit int, local []int) {
	p.mu.Lock()
	numbered, ok := p.to.(driver.NumberedPads)
	p.mu.Unlock()
	if !ok {
		return math.MaxInt, nil
	}
	return numbered.Players()
}

// lead redirects every seat. Muted pads are plugged, but stay neutral.
func (p *pads) lead(to driver.Pads, muted bool) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for pad := range p.seats {
		err = errors.Join(err, pad.apply(gamepad.State{}), pad.lead(to))
	}
	p.to, p.muted = to, muted
	return err
}

func (s *seatPad) lead(to driver.Pads) error {
	s.mu.Lock()
	s.heard = to
	s.feedback(s.asked[to])
	s.mu.Unlock()
	if to == nil || s.plugged[to] != nil {
		return nil
	}
	pad, err := to.Plug(s.seat, func(asked driver.Feedback) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.asked[to] = asked; s.heard == to {
			s.feedback(asked)
		}
	})
	if err == nil {
		s.plugged[to] = pad
	}
	return err
}

func (s *seatPad) Apply(state gamepad.State) error {
	s.pads.mu.Lock()
	defer s.pads.mu.Unlock()
	return s.apply(state)
}

func (s *seatPad) apply(state gamepad.State) error {
	if pad := s.plugged[s.pads.to]; pad != nil && !s.pads.muted {
		return pad.Apply(state)
	}
	return nil
}

func (s *seatPad) Close() (err error) {
	s.pads.mu.Lock()
	defer s.pads.mu.Unlock()
	delete(s.pads.seats, s)
	for _, pad := range s.plugged {
		err = errors.Join(err, pad.Close())
	}
	return err
}
