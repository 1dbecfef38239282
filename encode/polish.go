package encode

import (
	"hash/maphash"
	"image"
	"slices"
)

const (
	// bandHeight is a row of H.264's blocks.
	bandHeight = 16
	// A picture rests while no more than one band in restingShare changes.
	restingShare = 4
)

// polisher sharpens a resting picture a few bands at a time. One QP serves a whole frame, and lowering it for all of
// a detailed picture at once would overrun the buffer. So the bands that must wait are replaced by what the decoder
// already shows there, which costs next to nothing.
type polisher struct {
	seed  maphash.Seed
	bands []band
	// next is the band whose turn it is, and pace how many are sharpened in a frame.
	next int
	pace float64
	// nerve is how far below the forecast's QP to go. The forecast counts detail that x264 throws away.
	nerve int
}

type band struct {
	sum uint64
	// qp is what it was last coded at, and open says that this frame codes it.
	qp   int
	open bool
}

func newPolisher(height int) polisher {
	return polisher{seed: maphash.MakeSeed(), bands: make([]band, (height+bandHeight-1)/bandHeight), pace: 1}
}

func (p planes) band(i int) planes {
	return p.part(image.Rect(0, i*bandHeight, p.y.width, min((i+1)*bandHeight, p.y.height)))
}

// rests opens the bands that differ from the last call's, and reports whether those are few.
func (p *polisher) rests(picture planes) bool {
	changed := 0
	for i := range p.bands {
		b, part, sum := &p.bands[i], picture.band(i), uint64(0)
		for _, channel := range [...]plane{part.y, part.u, part.v} {
			sum = 31*sum + maphash.Bytes(p.seed, channel.pix[:channel.stride*channel.height])
		}
		if b.open, b.sum = sum != b.sum, sum; b.open {
			b.qp = coarsestQP
			changed++
		}
	}
	return changed*restingShare <= len(p.bands)
}

// lookAway is for a frame that rests was not shown. A band could change in it, and change back in the next.
func (p *polisher) lookAway() {
	for i := range p.bands {
		p.bands[i].sum = 0
	}
}

// veil opens the next blurred bands if there are bits to spare, and hides the others behind what is shown.
func (p *polisher) veil(picture planes, shown decoded, spare bool) {
	turns, first := int(p.pace), p.next
	for n := range p.bands {
		i := (first + n) % len(p.bands)
		switch b := &p.bands[i]; {
		case b.open, b.qp <= sharpestQP:
		case spare && turns > 0:
			b.open, turns, p.next = true, turns-1, i+1
		default:
			shown.copyRows(picture.band(i), i*bandHeight)
		}
	}
}

func (p *polisher) isOpen(y int) bool { return p.bands[y/bandHeight].open }

// coded takes a frame's QP and its size in shares, and returns the QP of the most blurred band.
func (p *polisher) coded(qp int, shares float64) int {
	for i := range p.bands {
		if b := &p.bands[i]; b.open {
			b.qp = min(b.qp, qp)
		}
	}
	switch {
	case shares > 1:
		p.nerve = max(0, p.nerve-int(shares))
	case shares < 0.25 && qp > sharpestQP:
		p.nerve++
	}
	p.pace = clamp(p.pace*clamp(0.8/shares, 0.5, 1.5), 1, float64(len(p.bands))/restingShare+1)
	return slices.MaxFunc(p.bands, func(a, b band) int { return a.qp - b.qp }).qp
}

// reset takes the QP of a frame that was coded whole.
func (p *polisher) reset(qp int) {
	p.next, p.pace, p.nerve = 0, 1, 0
	for i := range p.bands {
		p.bands[i].qp = qp
	}
}

// decoded is the last picture as a decoder has it, with U and V in alternate bytes. It lies in x264's own memory.
type decoded struct{ luma, chroma plane }

func (d decoded) copyRows(dst planes, top int) {
	for y := range dst.y.height {
		copy(dst.y.pix[y*dst.y.stride:][:dst.y.width], d.luma.pix[(top+y)*d.luma.stride:])
	}
	for y := range dst.u.height {
		u, v, both := dst.u.pix[y*dst.u.stride:][:dst.u.width], dst.v.pix[y*dst.v.stride:], d.chroma.pix[(top/2+y)*d.chroma.stride:]
		for x := range u {
			u[x], v[x] = both[2*x], both[2*x+1]
		}
	}
}
