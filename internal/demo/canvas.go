package demo

import (
	"image"
	"math"
)

const stride = 4 * width

type colour struct{ r, g, b uint8 }

// canvas is a frame's pixels. Shapes are smooth-edged, and clipped to it.
type canvas []byte

var canvasBounds = image.Rect(0, 0, width, height)

// blend takes an opacity from 0 to 256.
func (c canvas) blend(x, y int, ink colour, opacity int) {
	p := (*[3]byte)(c[y*stride+4*x:])
	p[0] += byte((int(ink.b) - int(p[0])) * opacity >> 8)
	p[1] += byte((int(ink.g) - int(p[1])) * opacity >> 8)
	p[2] += byte((int(ink.r) - int(p[2])) * opacity >> 8)
}

// fill paints the box between two corners, as far as cover says for each pixel: 0 or less is none, 1 or more all.
func (c canvas) fill(from, to vec, ink colour, opacity float64, cover func(vec) float64) {
	box := image.Rect(int(from.x)-1, int(from.y)-1, int(to.x)+2, int(to.y)+2).Intersect(canvasBounds)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if share := cover(vec{float64(x), float64(y)}); share >= 1 {
				c.blend(x, y, ink, int(256*opacity))
			} else if share > 0 {
				c.blend(x, y, ink, int(256*opacity*share))
			}
		}
	}
}

func (c canvas) around(at vec, reach float64, ink colour, opacity float64, cover func(offset vec) float64) {
	corner := vec{reach, reach}
	c.fill(at.minus(corner), at.plus(corner), ink, opacity, func(p vec) float64 { return cover(p.minus(at)) })
}

func (c canvas) disc(at vec, radius float64, ink colour, opacity float64) {
	c.around(at, radius, ink, opacity, func(p vec) float64 { return radius + 0.5 - p.length() })
}

func (c canvas) ring(at vec, radius, thickness float64, ink colour, opacity float64) {
	c.around(at, radius+thickness, ink, opacity, func(p vec) float64 { return thickness/2 + 0.5 - math.Abs(p.length()-radius) })
}

func (c canvas) glow(at vec, radius float64, ink colour, opacity float64) {
	scale := 1 / (radius * radius)
	c.around(at, radius, ink, opacity, func(p vec) float64 {
		near := 1 - p.dot(p)*scale
		return near * near * near
	})
}

// line has round ends, which must differ.
func (c canvas) line(a, b vec, radius float64, ink colour, opacity float64) {
	along := b.minus(a)
	scale := 1 / along.dot(along)
	from, to := vec{min(a.x, b.x) - radius, min(a.y, b.y) - radius}, vec{max(a.x, b.x) + radius, max(a.y, b.y) + radius}
	c.fill(from, to, ink, opacity, func(p vec) float64 {
		p = p.minus(a)
		return radius + 0.5 - p.to(along.times(clamp(p.dot(along)*scale, 0, 1)))
	})
}

// dart is a notched arrowhead whose tip is size from its centre.
func (c canvas) dart(at vec, heading, size float64, ink colour, opacity float64) {
	forward := polar(heading, 1)
	c.around(at, 1.2*size, ink, opacity, func(p vec) float64 {
		ahead, aside := p.dot(forward), math.Abs(p.dot(forward.across()))
		return 0.5 + min(0.41*(size-ahead)-0.91*aside, 0.89*(ahead+0.45*size)+0.45*aside)
	})
}

func (c canvas) box(r image.Rectangle, ink colour, opacity float64) {
	r = r.Intersect(canvasBounds)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			c.blend(x, y, ink, int(256*opacity))
		}
	}
}
