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
	// stream. Its page looks for a new frame once a second.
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
	c := &Schedule{}
	c.SetCaptureFPS(captureFPS)
	return c
}

// SetCaptureFPS changes how often that is.
func (c *Schedule) SetCaptureFPS(fps int) { c.captured = time.Second / time.Duration(fps) }

// Set takes the encoder's frame rate, whether several guests share it, and whether the source is still.
func (c *Schedule) Set(fps int, shared, still bool) {
	c.interval, c.shared, c.still = time.Second/time.Duration(fps), shared, still
}

// SetKeyframeInterval takes the longest time between keyframes. With zero they come only on request.
func (c *Schedule) SetKeyframeInterval(interval time.Duration) { c.keyframeInterval = interval }

// WantKeyframe asks for a keyframe. An early request is remembered instead of dropped.
func (c *Schedule) WantKeyframe() { c.keyframeWanted = true }

// Begin returns the bitrate for the frame that is encoded now, and whether it is a keyframe.
// The encoder gives each frame one interval's bits, so frames that come less often are given more.
func (c *Schedule) Begin(bitrate int, now time.Time) (_ int, keyframe bool) {
	c.gaps.add(now.Sub(c.lastEncode))
	if c.still && c.lastEncode.After(c.lastFrame) { // repeats keep their own pace, whatever the game's was
		c.gaps.fill(now.Sub(c.lastEncode))
	}
	next, wanted := c.nextKeyframe()
	return bitrate * c.gaps.quarters(c.interval, c.maxIntervals()) / 4, wanted && !now.Before(next)
}

// Due returns when to encode next, which may be past.
func (c *Schedule) Due(changed Change, now time.Time) time.Time {
	if changed.Frame {
		if c.skipsStale(changed.Arrived, now) {
			return changed.Arrived.Add(2 * c.captured) // unless the next one comes
		}
		if c.interval <= c.captured || now.After(c.slot.Add(-c.captured/2)) {
			return time.Time{}
		}
		return c.slot.Add(c.captured) // unless a fresher one comes
	}
	// While the game is drawing, its next frame will carry a cursor or a keyframe without an extra encode.
	soon := wake.Later(c.lastEncode.Add(c.interval), c.lastFrame.Add(c.interval*3/2))
	if changed.Cursor || changed.Size || c.skipped {
		return soon
	}
	due := c.lastEncode.Add(idleRepeat)
	if c.repeats < 2 || !c.settled && c.repeats < maxSharpening {
		due = wake.Later(c.lastEncode.Add(time.Duration(c.maxIntervals())*c.interval), c.lastFrame.Add(FirstRepeat))
	}
	next, wanted := c.nextKeyframe()
	if keyframe := wake.Later(soon, next); wanted && keyframe.Before(due) {
		return keyframe
	}
	return due
}

// skipsStale reports whether to skip a frame that has been waiting for a busy CPU. Encoding it would make the next one
// just as late, and so on for ever. The frame after a skipped one is always encoded.
func (c *Schedule) skipsStale(arrived, now time.Time) bool {
	takesAll, nearlyKeepsUp := c.interval <= c.captured, now.Sub(c.lastFrame) < c.captured*3/2
	if takesAll && nearlyKeepsUp && c.stale.IsZero() && now.Sub(arrived) > c.captured/2 {
		c.stale = arrived
	}
	return arrived.Equal(c.stale)
}

// maxIntervals is how many intervals' bits one frame may use. Its packets take that many intervals to cross a full
// link, so only a still source gets three.
func (c *Schedule) maxIntervals() int {
	switch {
	case c.interval > c.captured:
		return 1
	case c.still:
		return 3
	}
	return 2
}

// nextKeyframe returns the earliest time for the next keyframe, if one is to come.
func (c *Schedule) nextKeyframe() (_ time.Time, wanted bool) {
	switch {
	case !c.keyframeWanted: // a periodic one is due early, since it may wait that long for a frame
		return c.lastKeyframe.Add(c.keyframeInterval - c.interval*3/2), c.keyframeInterval > 0
	case c.shared:
		return c.lastKeyframe.Add(sharedKeyframeGap), true
	}
	return c.lastKeyframe.Add(keyframeGap), true
}

// Encoded records the frame that was begun at now.
func (c *Schedule) Encoded(changed Change, result Result, now time.Time) {
	c.lastEncode, c.settled, c.skipped = now, result.Settled, result.Skipped
	c.slot = wake.Later(c.slot, now.Add(-c.captured/2)).Add(c.interval)
	if latest := now.Add(c.interval + c.captured/2); c.slot.After(latest) {
		c.slot = latest
	}
	c.repeats++
	if changed.Frame {
		c.lastFrame, c.repeats, c.stale = now, 0, time.Time{}
	}
	if changed.Cursor {
		c.repeats = 0
	}
	if result.Keyframe {
		c.lastKeyframe, c.keyframeWanted, c.repeats = now, false, 0
	}
}
