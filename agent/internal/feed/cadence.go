package feed

import (
	"time"

	"github.com/passpad/passpad/encode"
	"github.com/passpad/passpad/internal/wake"
)

const (
	// A browser notices a lost packet only when a later one comes, and gives up on a stream that is silent for
	// three seconds. So a still picture is repeated: soon, which also sharpens it, and then now and then.
	firstRepeat = 100 * time.Millisecond
	heartbeat   = 500 * time.Millisecond
	// Sharpening ends at this quantizer, or after this many repeats on a link too thin to reach it.
	sharpQuantizer, maxSharpening = 13, 1000
	// A keyframe blurs the picture for a moment, so a feed with several guests makes fewer.
	keyframeGap, sharedKeyframeGap = 250 * time.Millisecond, 700 * time.Millisecond
)

// change is what has happened since a feed's last frame.
type change struct {
	frame, cursor bool
	// arrived is when capture handed over the new frame.
	arrived time.Time
}

// cadence says when a feed encodes.
type cadence struct {
	// interval is between this feed's frames, and captured between the source's at most.
	interval, captured time.Duration
	shared, still      bool

	lastEncode, lastFrame, lastKeyframe time.Time
	slot                                time.Time // of the next frame, while the feed is slower than capture
	passedOver                          time.Time // when the frame arrived that is being left for a fresher one
	keyframeWanted, sharp               bool
	leftOut                             bool // the encoder had no room for the last frame
	repeats                             int
}

// due returns when to encode next, which may be past.
func (c *cadence) due(changed change, now time.Time) time.Time {
	if changed.frame {
		if c.passesOver(changed.arrived, now) {
			return changed.arrived.Add(2 * c.captured) // unless the next one comes
		}
		if c.interval <= c.captured || now.After(c.slot.Add(-c.captured/2)) {
			return time.Time{}
		}
		return c.slot.Add(c.captured) // unless a fresher one comes
	}
	// While the game is drawing, its next frame will carry a cursor or a keyframe without an extra encode.
	soon := wake.Later(c.lastEncode.Add(c.interval), c.lastFrame.Add(c.interval*3/2))
	if changed.cursor || c.leftOut {
		return soon
	}
	due := c.lastEncode.Add(heartbeat)
	if c.repeats < 2 || !c.sharp && c.repeats < maxSharpening {
		due = wake.Later(c.lastEncode.Add(time.Duration(c.stretch())*c.interval), c.lastFrame.Add(firstRepeat))
	}
	if keyframe := wake.Later(soon, c.nextKeyframe()); c.keyframeWanted && keyframe.Before(due) {
		return keyframe
	}
	return due
}

// passesOver reports whether to wait for a fresher frame than this, which lay waiting for a busy processor.
// Encoding it would make the next one as late, and so on for good. The one after it is taken, late or not.
func (c *cadence) passesOver(arrived, now time.Time) bool {
	takesAll, nearlyKeepsUp := c.interval <= c.captured, now.Sub(c.lastFrame) < c.captured*3/2
	if takesAll && nearlyKeepsUp && c.passedOver.IsZero() && now.Sub(arrived) > c.captured/2 {
		c.passedOver = arrived
	}
	return arrived.Equal(c.passedOver)
}

// stretch is the most frames' bits that one frame may save up. Its packets take as many intervals to cross a
// full link, which only a still picture can afford.
func (c *cadence) stretch() int {
	switch {
	case c.interval > c.captured:
		return 1
	case c.still:
		return 3
	}
	return 2
}

func (c *cadence) nextKeyframe() time.Time {
	if c.shared {
		return c.lastKeyframe.Add(sharedKeyframeGap)
	}
	return c.lastKeyframe.Add(keyframeGap)
}

// keyframeDue remembers an early request instead of dropping it.
func (c *cadence) keyframeDue(now time.Time) bool {
	return c.keyframeWanted && !now.Before(c.nextKeyframe())
}

func (c *cadence) encoded(changed change, picture encode.Picture, now time.Time) {
	c.lastEncode, c.sharp, c.leftOut = now, picture.Quantizer <= sharpQuantizer, len(picture.NALs) == 0
	c.slot = wake.Later(c.slot, now.Add(-c.captured/2)).Add(c.interval)
	if latest := now.Add(c.interval + c.captured/2); c.slot.After(latest) {
		c.slot = latest
	}
	c.repeats++
	if changed.frame {
		c.lastFrame, c.repeats, c.passedOver = now, 0, time.Time{}
	}
	if changed.cursor {
		c.repeats = 0
	}
	if picture.Keyframe {
		c.lastKeyframe, c.keyframeWanted, c.repeats = now, false, 0
	}
}
