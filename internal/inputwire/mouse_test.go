package inputwire

import (
	"image"
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/passpad/passpad/gamepad"
)

func TestPositionReachesEveryCorner(t *testing.T) {
	area := image.Rect(1920, 0, 1920+801, 601)
	first, last := Position{}.Within(area), Position{X: math.MaxUint16, Y: math.MaxUint16}.Within(area)
	if first != area.Min || last != area.Max.Sub(image.Pt(1, 1)) {
		t.Errorf("the corners are %v and %v", first, last)
	}
}

// mouseLink is a page's mouse, and the steps that a receiver has made of the packets that reached it.
type mouseLink struct {
	receiver MouseReceiver
	now      time.Time
	packet   Packet
	steps    []MouseStep
}

func newMouseLink() *mouseLink {
	return &mouseLink{now: time.Unix(1000, 0), packet: Packet{Type: TypeMouse}}
}

func (l *mouseLink) point(x uint16) { l.packet.Pointer.Absolute, l.packet.Pointer.X = true, x }

// set changes a button, and returns the step that should come of it.
func (l *mouseLink) set(button gamepad.MouseButton, down bool) MouseStep {
	p, key := &l.packet, gamepad.Key(button)
	held := slices.DeleteFunc(p.Held[:p.NumHeld], func(k gamepad.Key) bool { return k == key })
	if down {
		held = append(held, key)
	}
	forgotten := max(p.NumRecent+1-maxMouseChanges, 0)
	copy(p.Positions[:], append(p.Positions[forgotten:p.NumRecent], p.Pointer.position()))
	p.NumRecent = copy(p.KeyChanges[:], append(p.KeyChanges[forgotten:p.NumRecent], KeyChange{Key: key, Down: down}))
	p.NumHeld, p.NumPositions, p.Changes = len(held), p.NumRecent, p.Changes+1
	return MouseStep{Place: true, At: p.Pointer.position(), Button: button, Down: down}
}

func (l *mouseLink) send() {
	l.packet.Seq++
	l.deliver(l.packet)
}

func (l *mouseLink) deliver(p Packet) {
	l.receiver.Receive(&p, l.now)
	l.drain()
}

func (l *mouseLink) drain() {
	for step, ok := l.receiver.Next(l.now); ok; step, ok = l.receiver.Next(l.now) {
		l.steps = append(l.steps, step)
	}
}

// wait calls the receiver only at its deadlines.
func (l *mouseLink) wait(length time.Duration) {
	end := l.now.Add(length)
	for due := l.receiver.Deadline(); !due.IsZero() && !due.After(end); due = l.receiver.Deadline() {
		l.now = due
		l.drain()
	}
	l.now = end
}

func (l *mouseLink) clicks() []MouseStep {
	return slices.DeleteFunc(slices.Clone(l.steps), func(step MouseStep) bool { return step.Button == 0 })
}

func (l *mouseLink) travel() (by, scroll image.Point) {
	for _, step := range l.steps {
		by, scroll = by.Add(step.By), scroll.Add(step.Scroll)
	}
	return by, scroll
}

func TestMotionAndWheelSurviveLossRepeatsAndReordering(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := newMouseLink()
		if l.packet.Seq = rapid.SampledFrom([]uint16{0, 65530}).Draw(t, "first"); l.packet.Seq != 0 {
			l.deliver(l.packet)
		}
		var motion, wheel int
		sent := []Packet{l.packet}
		for range rapid.IntRange(1, 30).Draw(t, "packets") {
			p := sent[len(sent)-1]
			motion, wheel = motion+rapid.IntRange(-100, 100).Draw(t, "dx"), wheel+rapid.IntRange(0, 70).Draw(t, "wheel")
			p.Seq, p.Pointer.MotionX, p.Pointer.WheelY = p.Seq+1, int32(motion), int16(wheel)
			sent = append(sent, p)
			l.wait(8 * time.Millisecond)
			l.deliver(rapid.SampledFrom(sent).Draw(t, "delivered"))
		}
		l.deliver(sent[len(sent)-1])
		if by, scroll := l.travel(); by != image.Pt(motion, 0) || scroll != image.Pt(0, wheel/wheelNotch) {
			t.Fatalf("moved %v and scrolled %v, want %d and %d", by, scroll, motion, wheel/wheelNotch)
		}
	})
}

func TestClicksAndNotchesOfAStallArriveOnceWhereTheyWereMade(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := newMouseLink()
		var want []MouseStep
		notches := 0
		for range rapid.IntRange(1, 6).Draw(t, "stalls") {
			for range rapid.IntRange(0, maxMouseChanges/2).Draw(t, "drags") {
				button := gamepad.MouseButton(rapid.IntRange(1, 5).Draw(t, "button"))
				for _, down := range []bool{true, false} {
					l.point(rapid.Uint16().Draw(t, "x"))
					want = append(want, l.set(button, down))
				}
			}
			turned := rapid.IntRange(-100, 100).Draw(t, "notches")
			notches, l.packet.Pointer.WheelY = notches+turned, l.packet.Pointer.WheelY+int16(turned*wheelNotch)
			l.point(rapid.Uint16().Draw(t, "x"))
			l.wait(time.Duration(rapid.IntRange(0, 4000).Draw(t, "stall")) * time.Millisecond)
			l.send()
			l.send()
			l.wait(time.Second)
		}
		if got := l.clicks(); !slices.Equal(got, want) {
			t.Fatalf("clicked %+v, want %+v", got, want)
		}
		if _, scroll := l.travel(); scroll.Y != notches {
			t.Fatalf("scrolled %d notches, want %d", scroll.Y, notches)
		}
		if last := l.steps[len(l.steps)-1]; last.At != l.packet.Pointer.position() {
			t.Fatalf("the pointer ends with %+v, want %+v", last, l.packet.Pointer)
		}
		if slices.ContainsFunc(l.steps, func(s MouseStep) bool { return s.Scroll != limited(s.Scroll, maxNotches) }) {
			t.Fatalf("too many notches at once: %+v", l.steps)
		}
	})
}

func TestPointerStaysAtALateClickForAFrame(t *testing.T) {
	l := newMouseLink()
	l.point(5)
	press := l.set(gamepad.MouseLeft, true)
	l.point(900)
	l.send()
	if l.wait(minHold - time.Millisecond); !slices.Equal(l.steps, []MouseStep{press}) {
		t.Errorf("at first: %+v", l.steps)
	}
	if l.wait(time.Millisecond); !slices.Equal(l.steps, []MouseStep{press, {Place: true, At: Position{X: 900}}}) {
		t.Errorf("a frame later: %+v", l.steps)
	}
}

func TestButtonHeldThroughASilenceClicksOnce(t *testing.T) {
	l := newMouseLink()
	l.point(5)
	want := []MouseStep{l.set(gamepad.MouseLeft, true), {Button: gamepad.MouseLeft}}
	l.send()
	l.wait(time.Second)
	l.send()
	l.set(gamepad.MouseLeft, false)
	l.send()
	want = append(want, l.set(gamepad.MouseLeft, true))
	l.send()
	if l.wait(inputTimeout / 2); !slices.Equal(l.clicks(), want) {
		t.Errorf("clicked %+v, want %+v", l.clicks(), want)
	}
}

func TestWhatCameLongBeforeIsNotPlayed(t *testing.T) {
	for name, lapse := range map[string]func(*mouseLink){
		"an outage":       func(l *mouseLink) { l.wait(maxStall + time.Second) },
		"an interruption": func(l *mouseLink) { l.receiver.Interrupt() },
		"a new host":      func(l *mouseLink) { l.receiver, l.packet.Seq = MouseReceiver{}, 500 },
	} {
		l := newMouseLink()
		l.send()
		l.set(gamepad.MouseLeft, true)
		l.set(gamepad.MouseLeft, false)
		l.packet.Pointer.WheelY, l.packet.Pointer.MotionX = 9*wheelNotch, 700
		lapse(l)
		l.send()
		l.packet.Pointer.WheelY += wheelNotch
		l.send()
		if l.wait(time.Second); !slices.Equal(l.steps, []MouseStep{{Scroll: image.Pt(0, 1)}}) {
			t.Errorf("after %s: %+v", name, l.steps)
		}
	}
}

func TestFloodOfClicksIsCutShortAndLeavesNoButtonDown(t *testing.T) {
	l := newMouseLink()
	for i := range 1000 {
		l.set(gamepad.MouseLeft, i%2 == 0)
		l.send()
	}
	l.wait(time.Minute)
	if clicks := l.clicks(); len(clicks) > maxWaitingClicks+2 || clicks[len(clicks)-1].Down {
		t.Errorf("clicked %+v", clicks)
	}
}

func TestRestingMouseIsLeftAloneUntilItClicks(t *testing.T) {
	l := newMouseLink()
	next := func(after time.Duration) []MouseStep {
		l.wait(after)
		l.steps = nil
		l.send()
		return l.steps
	}
	l.point(5)
	first, resting := next(0), next(100*time.Millisecond)
	press := l.set(gamepad.MouseRight, true)
	l.packet.NumRecent, l.packet.NumPositions = 0, 0
	click := next(100 * time.Millisecond)
	if !slices.Equal(first, []MouseStep{{Place: true, At: press.At}}) || resting != nil || !slices.Equal(click, []MouseStep{press}) {
		t.Errorf("%+v, %+v, then %+v", first, resting, click)
	}
	l.packet.Pointer.MotionY = 1 << 20
	if wild := next(time.Millisecond); !slices.Equal(wild, []MouseStep{{By: image.Pt(0, maxMotion)}}) {
		t.Errorf("a wild packet moved %+v", wild)
	}
	l.packet.Pointer.MotionY += 500
	if stale := next(time.Second); stale != nil {
		t.Errorf("motion from a silence was played: %+v", stale)
	}
}
