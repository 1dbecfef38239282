// Package send decides what goes to one guest, and in which order: sound, then repairs, then picture.
// Each guest has their own numbering and timestamps, so they can change feed unnoticed.
//
// It does no I/O and reads no clock. A [Sender] is not safe for concurrent use.
package send

import (
	"encoding/binary"
	"time"

	"github.com/pion/rtp"
)

const (
	pictureClock = 90_000
	// maxBacklog is how stale an unsent picture may get before the guest is better served by a fresh keyframe.
	maxBacklog = 250 * time.Millisecond
	maxSounds  = 25
)

// Stream is one RTP stream as negotiated. SSRC 0 means that the guest does not take it.
type Stream struct {
	SSRC        uint32
	PayloadType uint8
}

// Terms is what was agreed with the guest. An extension's ID is 0 if the guest does not take it.
type Terms struct {
	Picture, Resend, Sound Stream
	PlayoutDelayID         uint8
	// Origin is a random start for numbering and timestamps.
	Origin uint32
}

// Packet is ready for the wire. It is valid until the next call of [Sender.Next].
type Packet struct {
	Header  rtp.Header
	Payload []byte
	IsSound bool
}

// waiting is a picture packet that has no number yet, so that dropping it leaves no gap.
type waiting struct {
	payload   []byte
	timestamp uint32
	last      bool
	queued    time.Time
}

// Sender is one guest's send queue.
type Sender struct {
	terms Terms
	epoch time.Time

	sounds   queue[Sound]
	pictures queue[waiting]
	history  history

	picture, resend, sound counter
	lastTimestamp          uint32
	soundMark              soundMark
	awaitsKeyframe         bool
	asksKeyframe           bool

	packet  Packet
	scratch []byte
}

// counter numbers one stream's packets, and keeps the totals for its reports.
type counter struct {
	next           uint16
	packets, bytes uint32
}

// New returns a sender that waits for a keyframe.
func New(terms Terms, now time.Time) *Sender {
	start := counter{next: uint16(terms.Origin >> 17)} // below half, as SRTP cannot tell an early wrap
	return &Sender{
		terms: terms, epoch: now, lastTimestamp: terms.Origin - pictureClock*60,
		picture: start, resend: start, sound: start, awaitsKeyframe: true,
	}
}

// Timestamp is a moment on this guest's picture clock.
func (s *Sender) Timestamp(at time.Time) uint32 {
	return s.terms.Origin + uint32(at.Sub(s.epoch).Microseconds()*pictureClock/1e6)
}

// QueuePicture adds a frame. After a backlog is dropped, frames are ignored until a keyframe.
func (s *Sender) QueuePicture(picture Picture, now time.Time) {
	if s.pictures.size > 0 && now.Sub(s.pictures.at(0).queued) > maxBacklog {
		s.pictures.clear()
		s.awaitsKeyframe, s.asksKeyframe = true, true
	}
	if picture.Keyframe {
		s.awaitsKeyframe, s.asksKeyframe = false, false
	}
	if s.awaitsKeyframe {
		return
	}
	// Browsers take packets with one timestamp for one frame, so no two frames may share it.
	s.lastTimestamp += uint32(max(1, int32(s.Timestamp(picture.Captured)-s.lastTimestamp)))
	for i, payload := range picture.Payloads {
		s.pictures.push(waiting{payload, s.lastTimestamp, i == len(picture.Payloads)-1, now})
	}
}

// QueueSound adds an Opus frame.
func (s *Sender) QueueSound(sound Sound, now time.Time) {
	if s.terms.Sound.SSRC == 0 {
		return
	}
	if s.sounds.size >= maxSounds {
		s.sounds.pop()
	}
	sound.Position += s.terms.Origin
	s.soundMark = soundMark{sound.Position, now}
	s.sounds.push(sound)
}

// TakeKeyframeRequest reports, once, that the guest needs a keyframe.
func (s *Sender) TakeKeyframeRequest() bool {
	asks := s.asksKeyframe
	s.asksKeyframe = false
	return asks
}

// Next returns the packet to send now, or nil.
func (s *Sender) Next(now time.Time) *Packet {
	if s.sounds.size > 0 {
		sound := s.sounds.pop()
		packet := s.emit(s.terms.Sound, s.sound.count(sound.Opus), sound.Position, sound.Opus)
		packet.IsSound = true
		return packet
	}
	if lost := s.history.nextResend(); lost != nil {
		return s.emitAgain(lost)
	}
	if s.pictures.size > 0 {
		next := s.pictures.pop()
		seq := s.picture.count(next.payload)
		s.history.add(sent{waiting: next, seq: seq, at: now})
		return s.emitPicture(s.terms.Picture, seq, next)
	}
	return nil
}

func (c *counter) count(payload []byte) (seq uint16) {
	c.next++
	c.packets++
	c.bytes += uint32(len(payload))
	return c.next - 1
}

// emitAgain wraps a lost packet for the resend stream (RFC 4588), or repeats it as it was if there is none.
func (s *Sender) emitAgain(lost *sent) *Packet {
	if s.terms.Resend.SSRC == 0 {
		return s.emitPicture(s.terms.Picture, lost.seq, lost.waiting)
	}
	wrapped := lost.waiting
	s.scratch = append(binary.BigEndian.AppendUint16(s.scratch[:0], lost.seq), lost.payload...)
	wrapped.payload = s.scratch
	return s.emitPicture(s.terms.Resend, s.resend.count(wrapped.payload), wrapped)
}

// showAtOnce is playout delay 0/0. Any other value makes the browser hold frames back.
var showAtOnce = []byte{0, 0, 0}

func (s *Sender) emitPicture(stream Stream, seq uint16, part waiting) *Packet {
	packet := s.emit(stream, seq, part.timestamp, part.payload)
	packet.Header.Marker = part.last
	packet.extend(s.terms.PlayoutDelayID, showAtOnce)
	return packet
}

func (s *Sender) emit(stream Stream, seq uint16, timestamp uint32, payload []byte) *Packet {
	s.packet = Packet{Payload: payload, Header: rtp.Header{
		Version: 2, SSRC: stream.SSRC, PayloadType: stream.PayloadType, SequenceNumber: seq, Timestamp: timestamp,
		Extensions: s.packet.Header.Extensions[:0],
	}}
	return &s.packet
}

func (p *Packet) extend(id uint8, value []byte) {
	if id != 0 {
		_ = p.Header.SetExtension(id, value) // fails only for an ID that a guest made up, and then costs them alone
	}
}
