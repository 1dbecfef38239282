package gdi

import (
	"image"
	"unsafe"

	"github.com/passpad/passpad/capture/internal/grab"
)

// Pointer reads the mouse pointer, and remembers its shape.
type Pointer struct {
	// Fallback is drawn if Windows will not give the shape.
	Fallback *image.RGBA

	cursor  uintptr
	shape   *image.RGBA
	hotspot image.Point
}

// Read returns the pointer and its tip, both on the desktop.
func (p *Pointer) Read() (_ grab.Pointer, tip image.Point) {
	info := cursorInfo{Size: uint32(unsafe.Sizeof(cursorInfo{}))}
	if !succeeds(getCursorInfo, uintptr(unsafe.Pointer(&info))) || info.Flags&cursorShowing == 0 || info.Cursor == 0 {
		return grab.Pointer{}, tip
	}
	if info.Cursor != p.cursor {
		p.cursor, p.shape, p.hotspot = info.Cursor, p.Fallback, image.Point{}
		if shape, hotspot, ok := readShape(info.Cursor); ok {
			p.shape, p.hotspot = shape.Image(), hotspot
		}
	}
	tip = info.ScreenPos.Point()
	return grab.Pointer{Image: p.shape, At: tip.Sub(p.hotspot)}, tip
}

func readShape(cursor uintptr) (shape grab.Shape, hotspot image.Point, ok bool) {
	var icon iconInfo
	if !succeeds(getIconInfo, cursor, uintptr(unsafe.Pointer(&icon))) {
		return shape, hotspot, false
	}
	defer call(deleteObject, icon.Mask)
	defer call(deleteObject, icon.Color)
	mask, size := readBitmap(icon.Mask)
	var colours []byte
	if icon.Color == 0 { // The mask's lower half holds black and white.
		size.Y /= 2
		mask, colours = mask[:len(mask)/2], mask[len(mask)/2:]
	} else {
		colours, _ = readBitmap(icon.Color)
	}
	if len(mask) == 0 || len(colours) != len(mask) {
		return shape, hotspot, false
	}
	shape = grab.Shape{Kind: grab.Colour, Width: size.X, Height: size.Y, Pitch: 4 * size.X, Data: colours}
	if icon.Color == 0 || !hasAlpha(colours) {
		shape.Kind = grab.Masked
		for i := 0; i < len(colours); i += 4 {
			colours[i+3] = mask[i]
		}
	}
	return shape, icon.Hotspot.Point(), true
}

func hasAlpha(pix []byte) bool {
	for i := 3; i < len(pix); i += 4 {
		if pix[i] != 0 {
			return true
		}
	}
	return false
}

// readBitmap gives four bytes a pixel, whatever the bitmap has, or nothing.
func readBitmap(handle uintptr) (pix []byte, size image.Point) {
	var b bitmap
	call(getObject, handle, unsafe.Sizeof(b), uintptr(unsafe.Pointer(&b)))
	size = image.Pt(int(b.Width), int(b.Height))
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > 2*grab.MaxShapeSide {
		return nil, size
	}
	dc := call(createCompatibleDC, 0)
	defer call(deleteDC, dc)
	pix = make([]byte, 4*size.X*size.Y)
	if !succeeds(getDIBits, dc, handle, 0, uintptr(size.Y), uintptr(unsafe.Pointer(&pix[0])), uintptr(unsafe.Pointer(topDown(size))), 0) {
		return nil, size
	}
	return pix, size
}
