// Package cadence decides when an encoder takes its next frame, and how many bits that frame may have.
//
// It does no I/O and reads no clock.
package cadence

import (
	"time"

	"github.com/passpad/passpad/internal/wake"
)

const (
	// FirstRepeat is how soon an unchanged frame is encoded again, which also sharpens it. Once sharp, it is repeated
	// every idleRepeat, because a browser notices a lost packet only when a later one comes, and gives up on a silent
	// stream. That is under a second, because the page checks for a new frame once a second.
	FirstRepeat = 100 * time.Millisecond
	idleRepeat  = 900 * time.Millisecond
	// ReadyPoll is how often an encoder with a frame due asks again whether any guest can take it.
	ReadyPoll = 4 * time.Millisecond
	// Sharpening ends after this many repeats, on a link that is too slow to finish it.
	maxSharpening = 1000
	// A keyframe blurs the video for a moment, so a feed with several guests makes fewer.
	keyframeGap, sharedKeyframeGap = 250 * time.Millisecond, 700 * time.Millisecond
)

// Change is what has happened since an encoder's last frame.
type Change struct {
	Frame, Cursor, Size bool
	// Arrived is when capture handed over the new frame.
	Arrived time.Time
}

// Result is what came of encoding a frame.
type Result struct {
	Keyframe bool
	// Settled says that encoding the frame again would not improve it.
	Settled bool
	// Skipped says that the bitrate had no room for the frame.
	Skipped bool
}

// Schedule is one encoder's timing. It is not safe for concurrent use.
type Schedule struct {
	// interval is the time between this feed's frames, and captured is the least time between the source's.
	interval, captured time.Duration
	shared, still      bool
	keyframeInterval   time.Duration

	lastEncode, lastFrame, lastKeyframe time.Time
	slot                                time.Time // of the next frame, while the feed is slower than capture
	stale                               time.Time // the arrival time of the frame that is being skipped for a newer one
	keyframeWanted, settled             bool
	skipped                             bool // the encoder had no room for the last frame
	repeats                             int
	gaps                                frameGaps
}

// NewSchedule is for a source that is captured at most this often.
func NewSchedule(captureFPS int) *Schedule {
	s := &Schedule{}
	s.SetCaptureFPS(captureFPS)
	return s
}

// SetCaptureFPS changes how often that is.
func (s *Schedule) SetCaptureFPS(fps int) { s.captured = time.Second / time.Duration(fps) }

// Set takes the encoder's frame rate, whether several guests share it, and whether the source is still.
func (s *Schedule) Set(fps int, shared, still bool) {
	s.interval, s.shared, s.still = time.Second/time.Duration(fps), shared, still
}

// SetKeyframeInterval takes the longest time between keyframes. With zero they come only on request.
func (s *Schedule) SetKeyframeInterval(interval time.Duration) { s.keyframeInterval = interval }

// WantKeyframe asks for a keyframe. An early request is remembered instead of dropped.
func (s *Schedule) WantKeyframe() { s.keyframeWanted = true }

// Begin returns the bitrate for the frame that is encoded now, and whether it is a keyframe.
// The encoder gives each frame one interval's bits, so frames that come less often are given more.
func (s *Schedule) Begin(bitrate int, now time.Time) (_ int, keyframe bool) {
	s.gaps.add(now.Sub(s.lastEncode))
	if s.still && s.lastEncode.After(s.lastFrame) { // repeats keep their own pace, whatever the game's was
		s.gaps.fill(now.Sub(s.lastEncode))
	}
	next, wanted := s.nextKeyframe()
	return bitrate * s.gaps.quarters(s.interval, s.maxIntervals()) / 4, wanted && !now.Before(next)
}

// Due returns when to encode next, which may be past.
func (s *Schedule) Due(changed Change, now time.Time) time.Time {
	if changed.Frame {
		if s.skipsStale(changed.Arrived, now) {
			return changed.Arrived.Add(2 * s.captured) // unless the next one comes
		}
		if s.interval <= s.captured || now.After(s.slot.Add(-s.captured/2)) {
			return time.Time{}
		}
		return s.slot.Add(s.captured) // unless a fresher one comes
	}
	// While the game is drawing, its next frame will carry a cursor or a keyframe without an extra encode.
	soon := wake.Later(s.lastEncode.Add(s.interval), s.lastFrame.Add(s.interval*3/2))
	if changed.Cursor || changed.Size || s.skipped {
		return soon
	}
	due := s.lastEncode.Add(idleRepeat)
	if s.repeats < 2 || !s.settled && s.repeats < maxSharpening {
		due = wake.Later(s.lastEncode.Add(time.Duration(s.maxIntervals())*s.interval), s.lastFrame.Add(FirstRepeat))
	}
	next, wanted := s.nextKeyframe()
	if keyframe := wake.Later(soon, next); wanted && keyframe.Before(due) {
		return keyframe
	}
	return due
}

// skipsStale reports whether to skip a frame that has been waiting for a busy CPU. Encoding it would make the next one
// just as late, and so on for ever. The frame after a skipped one is always encoded.
func (s *Schedule) skipsStale(arrived, now time.Time) bool {
	takesAll, nearlyKeepsUp := s.interval <= s.captured, now.Sub(s.lastFrame) < s.captured*3/2
	if takesAll && nearlyKeepsUp && s.stale.IsZero() && now.Sub(arrived) > s.captured/2 {
		s.stale = arrived
	}
	return arrived.Equal(s.stale)
}

// maxIntervals is how many intervals' bits one frame may use. Its packets take that many intervals to cross a full
// link, so only a still source gets three.
func (s *Schedule) maxIntervals() int {
	switch {
	case s.interval > s.captured:
		return 1
	case s.still:
		return 3
	}
	return 2
}

// nextKeyframe returns the earliest time for the next keyframe, if one is to come.
func (s *Schedule) nextKeyframe() (_ time.Time, wanted bool) {
	switch {
	case !s.keyframeWanted: // a periodic one is due early, since it may wait that long for a frame
		return s.lastKeyframe.Add(s.keyframeInterval - s.interval*3/2), s.keyframeInterval > 0
	case s.shared:
		return s.lastKeyframe.Add(sharedKeyframeGap), true
	}
	return s.lastKeyframe.Add(keyframeGap), true
}

// Encoded records the frame that was begun at now.
func (s *Schedule) Encoded(changed Change, result Result, now time.Time) {
	s.lastEncode, s.settled, s.skipped = now, result.Settled, result.Skipped
	s.slot = wake.Later(s.slot, now.Add(-s.captured/2)).Add(s.interval)
	if latest := now.Add(s.interval + s.captured/2); s.slot.After(latest) {
		s.slot = latest
	}
	s.repeats++
	if changed.Frame {
		s.lastFrame, s.repeats, s.stale = now, 0, time.Time{}
	}
	if changed.Cursor {
		s.repeats = 0
	}
	if result.Keyframe {
		s.lastKeyframe, s.keyframeWanted, s.repeats = now, false, 0
	}
}
