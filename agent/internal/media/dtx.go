package media

import "slices"

// These count Opus frames of 10 ms.
const (
	// dtxAfter lets the decoder fade out, and keeps the pauses within a game's sounds from reaching the jitter buffer.
	dtxAfter = 50
	// dtxInterval is libopus's own. Chromium takes a second without a packet for a loss.
	dtxInterval = 40
)

// dtx is discontinuous transmission (RFC 7587): lasting silence is sent as an empty frame now and then. It is only for a
// still screen, since audio's steady packets help both ends to tell a full link from a broken one.
type dtx struct{ silentFrames int }

// add takes the next frame's samples. While the silence lasts, due says that an empty frame stands for this one.
func (d *dtx) add(block []int16) (silent, due bool) {
	if slices.ContainsFunc(block, func(sample int16) bool { return sample != 0 }) {
		d.silentFrames = 0
		return false, false
	}
	d.silentFrames++
	past := d.silentFrames - dtxAfter
	return past > 0, past > 0 && past%dtxInterval == 1
}
