package demo

import (
	"fmt"
	"image"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// typeface holds printable ASCII at one size, drawn once.
type typeface struct {
	glyphs ['~' + 1]struct {
		mask    *image.Alpha
		advance int
	}
	capHeight int
}

func newTypeface(outlines *opentype.Font, pixels float64) (*typeface, error) {
	face, err := opentype.NewFace(outlines, &opentype.FaceOptions{Size: pixels, DPI: 72})
	if err != nil {
		return nil, fmt.Errorf("size the demo's font: %w", err)
	}
	t := &typeface{capHeight: capHeight(face)}
	for r := ' '; r <= '~'; r++ {
		bounds, mask, from, advance, _ := face.Glyph(fixed.Point26_6{}, r)
		g := &t.glyphs[r]
		g.mask, g.advance = image.NewAlpha(bounds), advance.Round()
		draw.Draw(g.mask, bounds, mask, from, draw.Src)
	}
	return t, nil
}

func capHeight(face font.Face) int {
	bounds, _, _ := face.GlyphBounds('H')
	return -bounds.Min.Y.Round()
}

func (t *typeface) width(text string) (pixels int) {
	for _, r := range text {
		pixels += t.glyphs[r].advance
	}
	return pixels
}

// text centres a line of printable ASCII on a point.
func (c canvas) text(t *typeface, text string, centre vec, ink colour) {
	pen := image.Pt(int(centre.x+0.5)-t.width(text)/2, int(centre.y+0.5)+t.capHeight/2)
	for _, r := range text {
		g := &t.glyphs[r]
		box := g.mask.Rect.Add(pen).Intersect(canvasBounds)
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for i, alpha := range g.mask.Pix[g.mask.PixOffset(box.Min.X-pen.X, y-pen.Y):][:box.Dx()] {
				if alpha > 0 {
					c.blend(box.Min.X+i, y, ink, int(alpha)+1)
				}
			}
		}
		pen.X += g.advance
	}
}
