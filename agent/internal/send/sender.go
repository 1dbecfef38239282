// Package send decides what goes to one guest and when: it numbers, paces and repairs their packets, under the
// estimate of their link. Each guest has their own numbering and timestamps, so they can change feed unnoticed.
//
// It does no I/O and reads no clock. A [Sender] is not safe for concurrent use.
package send

import (
	"time"

	"github.com/passpad/passpad/agent/internal/bwe"
	"github.com/passpad/passpad/agent/internal/fifo"
	"github.com/passpad/passpad/internal/wake"
)

const pictureClock = 90_000

// waiting is a picture packet that has no number yet, so that dropping it leaves no gap.
type waiting struct {
	payload   []byte
	timestamp uint32
	last      bool
	queued    time.Time
	// opens is set on the first packet of a block that is protected together.
	opens block
}

// Sender is one guest's send queue.
type Sender struct {
	terms Terms
	epoch time.Time
	wire  wire

	estimator *bwe.Estimator
	estimate  bwe.Estimate
	cap       int // on the rate, from the host's uplink; 0 for none
	pacer     pacer
	cost      pictureCost

	sound    soundQueue
	pictures fifo.Queue[waiting]
	backlog  int // payload bytes in pictures
	history  history
	fec      protector
	recovery recovery

	lastTimestamp uint32
	lastSent      time.Time
	totals        Totals
}

// Totals counts what a sender has done.
type Totals struct {
	// Bytes are IP bytes of every kind.
	Bytes, Frames, Keyframes, Resends, Repairs, Collapses int
	// Ages are summed over the frames.
	Ages Ages
}

// New returns a sender that waits for a keyframe.
func New(terms Terms, now time.Time) *Sender {
	s := &Sender{
		terms: terms, epoch: now, wire: newWire(terms), estimator: bwe.New(0, now),
		lastTimestamp: terms.Origin - 60*pictureClock, recovery: recovery{awaitsKeyframe: true},
		sound: soundQueue{payloadType: terms.Sound.PayloadType},
	}
	s.refresh(now)
	return s
}

// Timestamp is a moment on this guest's picture clock.
func (s *Sender) Timestamp(at time.Time) uint32 {
	return s.terms.Origin + uint32(at.Sub(s.epoch).Microseconds()*pictureClock/1e6)
}

// QueuePicture adds a frame. After a collapse, frames are ignored until a keyframe.
func (s *Sender) QueuePicture(picture Picture, now time.Time) {
	s.refresh(now)
	if !s.recovery.admits(picture.Keyframe, now) {
		return
	}
	// Browsers take packets with one timestamp for one frame, so no two frames may share it.
	s.lastTimestamp += uint32(max(1, int32(s.Timestamp(picture.Captured)-s.lastTimestamp)))
	count, bytes, repairs := len(picture.Payloads), 0, 0
	blocks := (count + maxBlock - 1) / maxBlock
	for b := range blocks {
		from, to := b*count/blocks, (b+1)*count/blocks
		opens := s.protection(to-from, blocks)
		repairs += opens.repairs
		for i := from; i < to; i++ {
			s.pictures.Push(waiting{picture.Payloads[i], s.lastTimestamp, i == count-1, now, opens})
			opens, bytes = block{}, bytes+len(picture.Payloads[i])
		}
	}
	s.backlog += bytes
	s.cost.add(bytes, count, repairs)
	s.totals.Frames++
	s.totals.Ages.Grabbed += picture.Ages.Grabbed
	s.totals.Ages.Converted += picture.Ages.Converted
	s.totals.Ages.Encoded += picture.Ages.Encoded
	s.totals.Ages.Sent += now.Sub(picture.Captured) // and then its wait here
	if picture.Keyframe {
		s.totals.Keyframes++
	}
}

func (s *Sender) protection(packets, blocks int) block {
	if s.terms.Repair.SSRC == 0 {
		return block{}
	}
	return block{packets, repairsFor(packets, blocks, s.estimate.Loss, s.estimate.RoundTrip-s.estimate.Queue)}
}

// QueueSound adds an Opus frame.
func (s *Sender) QueueSound(sound Sound, now time.Time) {
	if s.terms.Sound.SSRC != 0 {
		sound.Position += s.terms.Origin
		s.sound.add(sound, now)
	}
}

// Next returns the packet to send now: sound, then repairs, then picture, then a probe's padding.
// If there is none, it returns when to ask again; that is zero if only more to send can change the answer.
func (s *Sender) Next(now time.Time) (*Packet, time.Time) {
	packet, next := s.choose(now)
	if packet == nil {
		return nil, next
	}
	size := packet.Size()
	if s.wire.numbers(packet) {
		transport := s.estimator.Sent(size, now)
		s.wire.number(transport)
		s.history.numbered(transport, packet.Header.SSRC == s.terms.Picture.SSRC, packet.Header.SequenceNumber)
	}
	s.pacer.spend(size)
	s.totals.Bytes, s.lastSent = s.totals.Bytes+size, now
	return packet, time.Time{}
}

func (s *Sender) choose(now time.Time) (*Packet, time.Time) {
	if s.sound.waiting.Len() > 0 {
		return s.wire.sound(s.sound.next()), time.Time{}
	}
	probing, next := s.filler(now)
	if s.fec.ready > 0 || s.history.asked.Len() > 0 || s.pictures.Len() > 0 {
		allowed := s.pacer.allowedAt(s.rate(), s.estimate.Shallow, now)
		if allowed.After(now) && !probing {
			return nil, wake.Sooner(next, allowed)
		}
		if packet := s.nextOfPicture(now); packet != nil {
			return packet, time.Time{}
		}
	}
	if probing {
		s.pacer.spend(-paddingCost) // a probe must not hold up the next frame
		return s.wire.padding(s.lastTimestamp), time.Time{}
	}
	return nil, next
}

func (s *Sender) nextOfPicture(now time.Time) *Packet {
	if s.fec.ready > 0 {
		s.totals.Repairs++
		return s.wire.repair(s.fec.next(), s.lastTimestamp)
	}
	if lost := s.history.nextResend(); lost != nil {
		s.totals.Resends++
		return s.wire.resend(lost.seq, lost.waiting)
	}
	if s.pictures.Len() == 0 {
		return nil
	}
	next := s.pictures.Pop()
	s.backlog -= len(next.payload)
	if s.pictures.Len() == 0 {
		s.recovery.overruns = 0
	}
	if next.last {
		s.totals.Ages.Sent += now.Sub(next.queued)
	}
	packet := s.wire.picture(next)
	s.history.add(sent{waiting: next, seq: packet.Header.SequenceNumber, at: now})
	s.fec.add(packet, next.opens)
	return packet
}

// filler reports whether padding is due: for a probe, or to learn when a dead link is back.
func (s *Sender) filler(now time.Time) (bool, time.Time) {
	const knockInterval = 100 * time.Millisecond
	switch {
	case s.estimate.Stalled:
		knock := s.lastSent.Add(knockInterval)
		return !now.Before(knock), knock
	case s.terms.Resend.SSRC == 0 || s.terms.PictureTransportID == 0 || s.totals.Frames == 0:
		return false, time.Time{}
	}
	return s.estimator.Filler(now)
}
