package feed

import "time"

const (
	// A browser notices a lost packet only when a later one comes, and gives up on a stream that is silent for
	// three seconds. So a still picture is repeated: soon, which also sharpens it, and then now and then.
	firstRepeat = 100 * time.Millisecond
	heartbeat   = 500 * time.Millisecond
	// sharpenFrames bounds the repeats that are spent on sharpening.
	sharpenFrames = 30
	keyframeGap   = 300 * time.Millisecond
)

// change is what has happened since a feed's last frame.
type change struct{ frame, cursor bool }

// cadence says when a feed encodes.
type cadence struct {
	interval time.Duration // between frames at the ceiling

	lastEncode, lastFrame, lastKeyframe time.Time
	keyframeWanted                      bool
	repeats                             int
}

// due returns when to encode next, which may be past.
func (c *cadence) due(changed change) time.Time {
	if changed.frame {
		return time.Time{} // capture keeps to the ceiling already
	}
	// While the game is drawing, its next frame will carry a cursor or a keyframe without an extra encode.
	soon := later(c.lastEncode.Add(c.interval), c.lastFrame.Add(c.interval*3/2))
	if changed.cursor {
		return soon
	}
	due := c.lastEncode.Add(heartbeat)
	if c.repeats < sharpenFrames {
		due = later(c.lastEncode.Add(2*c.interval), c.lastFrame.Add(firstRepeat))
	}
	if keyframe := later(soon, c.lastKeyframe.Add(keyframeGap)); c.keyframeWanted && keyframe.Before(due) {
		return keyframe
	}
	return due
}

// keyframeDue remembers an early request instead of dropping it.
func (c *cadence) keyframeDue(now time.Time) bool {
	return c.keyframeWanted && now.Sub(c.lastKeyframe) >= keyframeGap
}

func (c *cadence) encoded(changed change, keyframe bool, now time.Time) {
	c.lastEncode = now
	c.repeats++
	if changed.frame {
		c.lastFrame, c.repeats = now, 0
	}
	if keyframe {
		c.lastKeyframe, c.keyframeWanted, c.repeats = now, false, 0
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
