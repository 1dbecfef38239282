package grab

import (
	"image"
	"image/color"
)

// The kinds of pointer shape, numbered as Desktop Duplication does.
const (
	// Monochrome is a mask of bits to AND with the screen, above another to XOR with it.
	Monochrome = 1
	// Colour is B, G, R and straight alpha.
	Colour = 2
	// Masked is B, G, R, then 0 to replace the screen's pixel or 255 to XOR with it.
	Masked = 4

	// MaxShapeSide is twice the largest pointer that Windows offers.
	MaxShapeSide = 512
)

// Shape is a pointer as Windows stores it. The height of a monochrome one counts both masks.
type Shape struct {
	Kind, Width, Height, Pitch int
	Data                       []byte
}

// Image returns nil for a shape that is malformed or draws nothing, which is how games hide the pointer.
// An image cannot invert what lies below it, so such pixels become black with a white outline.
func (s Shape) Image() *image.RGBA {
	height, rowBytes := s.Height, 4*s.Width
	if s.Kind == Monochrome {
		height, rowBytes = s.Height/2, (s.Width+7)/8
	}
	if min(s.Width, height) < 1 || max(s.Width, height) > MaxShapeSide || s.Pitch < rowBytes || s.Pitch > len(s.Data)/s.Height {
		return nil
	}
	img := image.NewRGBA(image.Rect(0, 0, s.Width, height))
	var inverted []image.Point
	visible := false
	for y := range height {
		for x := range s.Width {
			ink, inverts := s.pixel(x, y)
			if inverts {
				ink, inverted = color.NRGBA{A: 255}, append(inverted, image.Pt(x, y))
			}
			img.Set(x, y, ink)
			visible = visible || ink.A != 0
		}
	}
	for _, at := range inverted {
		for _, step := range []image.Point{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}} {
			if next := at.Add(step); img.RGBAAt(next.X, next.Y).A == 0 {
				img.Set(next.X, next.Y, color.White)
			}
		}
	}
	if !visible {
		return nil
	}
	return img
}

func (s Shape) pixel(x, y int) (ink color.NRGBA, inverts bool) {
	if s.Kind == Monochrome {
		bit := func(y int) byte { return s.Data[y*s.Pitch+x/8] >> (7 - x%8) & 1 }
		and, xor := bit(y), bit(y+s.Height/2)
		if and == 1 {
			return ink, xor == 1
		}
		return color.NRGBA{255 * xor, 255 * xor, 255 * xor, 255}, false
	}
	p := s.Data[y*s.Pitch+4*x:]
	switch {
	case s.Kind == Colour:
		return color.NRGBA{p[2], p[1], p[0], p[3]}, false
	case s.Kind != Masked:
		return ink, false
	case p[3] == 0:
		return color.NRGBA{p[2], p[1], p[0], 255}, false
	}
	return ink, p[0]|p[1]|p[2] != 0
}
