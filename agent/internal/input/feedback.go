package input

import (
	"time"

	"github.com/passpad/passpad/driver"
	"github.com/passpad/passpad/haptics"
	"github.com/passpad/passpad/internal/inputwire"
	"github.com/passpad/passpad/internal/rumble"
	"github.com/passpad/passpad/internal/wake"
)

const (
	// A change is repeated quickly, since a short effect may be over before the next regular packet.
	quickRepeat = 15 * time.Millisecond
	// A game may change its effect every millisecond, which no motor follows.
	minRumbleGap = 8 * time.Millisecond
	// So many packets may come closer together than a pace's meanGap.
	rumbleBurst = 8
)

// rumblePace says how often rumble is sent. It expires unless it is repeated, so it stops even if the stop packet or the
// connection is lost.
type rumblePace struct {
	repeat, expiry time.Duration
	quickRepeats   int
	meanGap        time.Duration // 0 for no limit
}

var (
	usualPace = rumblePace{repeat: 100 * time.Millisecond, expiry: 400 * time.Millisecond, quickRepeats: 2}
	// A pad-only guest expects to use little data, and each packet of rumble costs them one of their stick's.
	padOnlyPace = rumblePace{repeat: 250 * time.Millisecond, expiry: 800 * time.Millisecond, quickRepeats: 1, meanGap: 125 * time.Millisecond}
)

// rumbleSchedule says when a pad's next rumble packet is due.
type rumbleSchedule struct {
	next    time.Time // zero for never
	last    time.Time
	repeats int
	// paidUntil is when the packets so far would have ended, had they kept to the mean gap.
	paidUntil time.Time
	earliest  time.Time
}

func (s *rumbleSchedule) noteChange() {
	s.repeats = 0
	s.plan(s.last.Add(minRumbleGap))
}

func (s *rumbleSchedule) noteSent(pace rumblePace, still bool, now time.Time) {
	s.repeats, s.last = s.repeats+1, now
	s.paidUntil = wake.Later(s.paidUntil, now).Add(pace.meanGap)
	s.earliest = s.paidUntil.Add(-(rumbleBurst - 1) * pace.meanGap)
	switch {
	case s.repeats <= pace.quickRepeats:
		s.plan(now.Add(quickRepeat))
	case !still:
		s.plan(now.Add(pace.repeat))
	default:
		s.next = time.Time{}
	}
}

func (s *rumbleSchedule) plan(at time.Time) { s.next = wake.Later(at, s.earliest) }

// sendFeedback sends the guest their pad's rumble and player number, and returns when it must be called again.
func (d *device) sendFeedback(now time.Time) time.Time {
	var feedback driver.Feedback // a pad that has lost its seat is told to stop
	var changes time.Time
	if d.seat != nil {
		feedback, changes = d.seat.feedback(now)
	}
	return wake.Sooner(changes, d.report(feedback, now))
}

func (d *device) report(feedback driver.Feedback, now time.Time) time.Time {
	if feedback.Player != d.sent.Player {
		d.send(&d.ledSeq, inputwire.Packet{Type: inputwire.TypeLED, Player: feedback.Player})
		d.guest.link.Changed()
	}
	if feedback.Motors != d.sent.Motors {
		d.rumble.noteChange()
	}
	d.sent = feedback
	if d.rumble.next.IsZero() || now.Before(d.rumble.next) {
		return d.rumble.next
	}
	pace := usualPace
	if d.guest.router.cfg.Room.Guest(d.guest.id).PadOnly {
		pace = padOnlyPace
	}
	d.send(&d.rumbleSeq, inputwire.Packet{Type: inputwire.TypeRumble, Motors: feedback.Motors, Expiry: pace.expiry})
	d.rumble.noteSent(pace, feedback.Motors == haptics.Motors{}, now)
	return d.rumble.next
}

// Buzz adds to a seat's rumble for a while, as a game's effect would.
func (r *Router) Buzz(seat int, motors haptics.Motors, length time.Duration, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if seat > len(r.seats) { // it has just been removed
		return
	}
	mixer, times := &r.seats[seat-1].mixer, 1
	if length == 0 { // which to the mixer would mean for ever
		times = 0
	}
	mixer.Upload(0, rumble.Effect{Motors: motors, Length: length}, now)
	mixer.Play(0, times, now)
	r.nudge()
}
