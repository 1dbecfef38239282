package input

import (
	"time"

	"github.com/passpad/passpad/driver"
	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/haptics"
)

const (
	// Rumble is state that expires by itself, so a lost stop, or a lost link, ends it all the same.
	rumbleRepeat = 100 * time.Millisecond
	rumbleExpiry = 400 * time.Millisecond
	// A change is also repeated quickly, since a short effect may be over before the next regular packet.
	quickRepeat  = 15 * time.Millisecond
	quickRepeats = 2
)

// session is one pad's life, or one keyboard's.
type session struct {
	id    gamepad.Session
	guest *Guest

	isPad bool
	seat  *seat // nil while none is free
	pad   gamepad.PadReceiver
	keys  gamepad.KeyReceiver
	held  []gamepad.Key

	told       driver.Feedback
	toldTimes  int
	nextRumble time.Time // zero for never
	seq        uint16
	scratch    [gamepad.MaxPacket]byte
}

// echo tells the guest what the game asks of their pad, and returns when to do so again.
func (s *session) echo(now time.Time) time.Time {
	if s.seat == nil {
		return time.Time{}
	}
	feedback := s.seat.feedback()
	if feedback.Player != s.told.Player {
		s.send(gamepad.Packet{Type: gamepad.TypeLED, Player: feedback.Player})
		s.guest.link.Changed()
	}
	if feedback.Motors != s.told.Motors {
		s.nextRumble, s.toldTimes = now, 0
	}
	s.told = feedback
	if s.nextRumble.IsZero() || now.Before(s.nextRumble) {
		return s.nextRumble
	}
	s.send(gamepad.Packet{Type: gamepad.TypeRumble, Motors: feedback.Motors, Expiry: rumbleExpiry})
	s.toldTimes++
	switch {
	case s.toldTimes <= quickRepeats:
		s.nextRumble = now.Add(quickRepeat)
	case feedback.Motors != haptics.Motors{}:
		s.nextRumble = now.Add(rumbleRepeat)
	default:
		s.nextRumble = time.Time{}
	}
	return s.nextRumble
}

func (s *session) send(packet gamepad.Packet) {
	s.seq++
	packet.Seq, packet.Session = s.seq, s.id
	if data, err := packet.AppendBinary(s.scratch[:0]); err == nil {
		s.guest.link.Send(data)
	}
}
