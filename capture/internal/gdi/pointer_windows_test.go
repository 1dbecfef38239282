package gdi

import (
	"bytes"
	"image"
	"image/color"
	"testing"
	"unsafe"
)

func TestAMonochromeCursorKeepsItsPixelsAndHotspot(t *testing.T) {
	and, xor := bytes.Repeat([]byte{255}, 32*4), make([]byte, 32*4)
	and[0], xor[0], xor[4*9] = 0b0011_1111, 0b0100_0000, 0b1000_0000
	cursor := call(user32.NewProc("CreateCursor"), 0, 3, 4, 32, 32, uintptr(unsafe.Pointer(&and[0])), uintptr(unsafe.Pointer(&xor[0])))
	defer call(user32.NewProc("DestroyCursor"), cursor)
	shape, hotspot, ok := readShape(cursor)
	img := shape.Image()
	if !ok || hotspot != image.Pt(3, 4) || img == nil || img.Rect.Max != image.Pt(32, 32) {
		t.Fatalf("got %v, %v and a shape of %dx%d", ok, hotspot, shape.Width, shape.Height)
	}
	black, white := color.RGBA{A: 255}, color.RGBA{255, 255, 255, 255}
	for at, want := range map[image.Point]color.RGBA{{0, 0}: black, {1, 0}: white, {2, 0}: {}, {0, 9}: black, {1, 9}: white} {
		if got := img.RGBAAt(at.X, at.Y); got != want {
			t.Errorf("%v is %v, want %v", at, got, want)
		}
	}
}
