package encode

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/passpad/passpad/capture"
)

// smallPrint is a page of white letters on black, in lines of uneven length.
func smallPrint(width, height int) *image.Gray {
	page, random := image.NewGray(image.Rect(0, 0, width, height)), rand.New(rand.NewPCG(1, 1))
	for y := 14; y < height; y += 18 {
		pen := font.Drawer{Dst: page, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(8, y)}
		for range width/14 + random.IntN(width/14) {
			pen.DrawString(string("abcdefghijklmnopqrstuvwxyz     "[random.IntN(31)]))
		}
	}
	return page
}

func TestPageOfTextBecomesLegibleAsFastAsAThinLinkAllows(t *testing.T) {
	eachCodec(t, func(t *testing.T, record func(VideoConfig) *recording) {
		// What a 2 Mbit/s link leaves for the video, in the 20 frames a second that a still one gets.
		const width, height, bitrate, fps = 1280, 720, 1_600_000, 20
		page := smallPrint(width, height)
		scrolled := func(by int) *capture.Frame {
			return paint(width, height, func(x, y int) color.RGBA { return grey(page.GrayAt(x, (y+by)%height).Y) })
		}
		still := scrolled(0)
		// The page takes 240 KB, or 24 frames' bits. A step in size comes later than the stop, so it has less time.
		for start, c := range map[string]struct{ moves, frames int }{"a step in size": {0, 26}, "scrolling": {4, 30}} {
			r := record(at60(width, height, bitrate*60/fps))
			for moves := c.moves; moves > 0; moves-- {
				r.add(scrolled(40*moves), capture.Cursor{}, false)
			}
			r.play(c.frames, func() *capture.Frame { return still })
			wantRate(t, "after "+start, r.bits, fps, bitrate*11/10, 0)
			rgb, squares := r.decode(), 0.0
			for i, want := range page.Pix {
				miss := float64(rgb[len(rgb)-3*(len(page.Pix)-i)]) - float64(want)
				squares += miss * miss
			}
			if psnr := 10 * math.Log10(255*255*width*height/squares); psnr < 35 {
				t.Errorf("after %s the page has %.1f dB", start, psnr)
			}
		}
	})
}

func TestVideoOfAnyHeightSharpens(t *testing.T) {
	eachCodec(t, func(t *testing.T, record func(VideoConfig) *recording) {
		for _, height := range []int{2, 10, 18, 46} {
			r, frame := record(at60(64, height, 60_000)), grain(64, height, 1)
			if r.play(300, func() *capture.Frame { return frame }); r.qp != sharpestQP {
				t.Errorf("at a height of %d, QP is still %d", height, r.qp)
			}
		}
	})
}

func TestRepeatsOfASharpH264FrameAreEmptyAndChangeNothing(t *testing.T) {
	const width, height, repeats, emptyBits = 320, 180, 20, 120
	for _, page := range []*capture.Frame{grain(width, height, 2), newScene(width, height).next()} {
		r := record(t, at60(width, height, 8_000_000))
		for r.add(page, capture.Cursor{}, false); !r.last.Settled && len(r.bits) < 100; {
			r.add(page, capture.Cursor{}, false)
		}
		if largest := slices.Max(r.play(repeats, func() *capture.Frame { return page })); largest > emptyBits {
			t.Errorf("a repeat took %d bits", largest)
		}
		frames := slices.Collect(slices.Chunk(r.decode(), 3*width*height))
		if !bytes.Equal(frames[len(frames)-1-repeats], frames[len(frames)-1]) {
			t.Error("the repeats changed the picture")
		}
	}
}
