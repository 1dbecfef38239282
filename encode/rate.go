package encode

import "math"

const (
	// sharpestQP is where sharpening stops, so that a still picture comes to cost almost nothing.
	sharpestQP = 12
	coarsestQP = 51
	// usualQP is what usualBitsPerPixel buys in a moving game, from which the first frame's QP is guessed.
	usualQP, usualBitsPerPixel = 26, 0.1

	// qpPerDoubling is how far QP moves when a frame misses its size by a factor of two. In theory 6
	// undoes the miss at once, but a coarse frame makes the next one dearer, and that would oscillate.
	qpPerDoubling = 2.0
	// qpPerRateDoubling is the first guess at how far QP moves when the bitrate doubles or halves.
	qpPerRateDoubling = 4.0
	// maxSharpening bounds the fall of a fine QP in a frame. x264 foresees a frame's cost from how much the
	// source has changed, so it is blind to the cost of sharpening.
	maxSharpening = 2.0
	// maxLead is how far the QP asked for may stay below the one that x264 last used.
	maxLead = 6.0
)

// ratePlan is what x264 is told before each frame.
type ratePlan struct {
	// qp is where the frame starts. x264 raises it, row by row if need be, to stay within the buffer.
	qp float32
	// qpLimit is how far x264 may raise it. Past 51 it discards detail, and in the end repeats the last picture.
	qpLimit                   float32
	kbitPerSecond, bufferKbit int32
}

// rateControl picks each frame's QP so that the bitrate is really spent, and leaves it to x264's VBV to
// stop a frame that turns out too large. x264's own average-bitrate mode underspends with so small a
// buffer, and remembers still periods. This remembers only a QP and the level of the buffer.
type rateControl struct {
	fps float64
	// slack is how many frames' shares the buffer holds beyond one.
	slack float64
	// share is what each frame adds to the buffer, and saved what is left there for the next, in bits.
	share, saved float64
	qp           float64
	usualShare   float64
	begun        bool
	// starved is what x264 has left unspent while repeating pictures, and rescue the size of the last
	// frame that was forced through to end that, in bits.
	starved, rescue float64
}

func newRateControl(bitsPerSecond, fps, pixels int) rateControl {
	r := rateControl{fps: float64(fps), usualShare: usualBitsPerPixel * float64(pixels)}
	r.slack = clamp(0.05*r.fps, 0.25, 1.5)
	r.setBitrate(bitsPerSecond)
	return r
}

func (r *rateControl) setBitrate(bitsPerSecond int) {
	// The worst second spends its shares and empties a full buffer too. A little more is held back
	// because x264 can overrun the buffer in a frame's last rows.
	share := 0.99 * float64(bitsPerSecond) / (r.fps + r.slack)
	if r.begun {
		r.qp = clamp(r.qp-qpPerRateDoubling*math.Log2(share/r.share), sharpestQP, coarsestQP)
	} else {
		r.qp = clamp(usualQP-qpPerRateDoubling*math.Log2(share/r.usualShare), sharpestQP, coarsestQP)
		r.saved = r.slack * share
	}
	r.share = share
	r.saved = min(r.saved, r.slack*share)
}

func (r *rateControl) plan() ratePlan {
	// x264 forgives an overrun, so the debt is taken out of the frames that follow.
	share := r.share + max(min(r.saved, 0), -r.share/2)
	qp, limit := r.qp, r.qp // x264 reads a limit that leaves no room as none
	if r.rescuing() {
		qp, limit = min(qp, coarsestQP-1), coarsestQP
	}
	return ratePlan{
		qp:            float32(qp),
		qpLimit:       float32(limit),
		kbitPerSecond: int32(share * r.fps / 1000),
		bufferKbit:    int32(math.Ceil(share * (1 + r.slack) / 1000)),
	}
}

// rescuing reports whether the next frame must show something, though it overruns the buffer. At a bitrate
// far too low for the picture, x264 would repeat one picture for good; this makes it a low frame rate.
func (r *rateControl) rescuing() bool { return r.starved > max(2*r.rescue, r.share*r.fps/4) }

// record takes a frame's size, and the QP at which x264 really coded it.
func (r *rateControl) record(bits int, qp float64, keyframe bool) {
	r.begun = true
	switch {
	case r.rescuing():
		r.starved, r.rescue = 0, float64(bits)
	case qp > coarsestQP && float64(bits) < r.share/2:
		r.starved += r.share - float64(bits)
	default:
		r.starved = 0
	}
	full := r.slack * r.share
	// Debt is bounded too: a picture that cannot fit at any QP must not starve those after it for long.
	r.saved = clamp(r.saved+r.share-float64(bits), -r.share*r.fps/3, full)
	if keyframe {
		return // its size says nothing about predicted frames
	}
	// Aim for a buffer that is part full: savings beyond a full one are lost, and an empty one blurs.
	wanted := r.share + max(r.saved-0.6*full, -r.share)/3
	next := r.qp + max(qpPerDoubling*math.Log2(float64(bits)/wanted), -max(maxSharpening, (r.qp-usualQP)/3))
	if float64(bits) > r.share/2 {
		// x264 often raises some rows a little, and following that would ratchet the QP up.
		// A wide gap means a harder scene.
		next = max(next, qp-maxLead)
	}
	r.qp = clamp(next, sharpestQP, coarsestQP)
}

func clamp(v, lowest, highest float64) float64 { return min(max(v, lowest), highest) }
