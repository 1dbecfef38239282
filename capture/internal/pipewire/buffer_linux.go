package pipewire

import (
	"errors"
	"image"
	"slices"

	"github.com/passpad/passpad/capture/internal/grab"
	"github.com/passpad/passpad/internal/words"
)

var errShortBuffer = errors.New("the desktop sent a picture that does not fit its own buffer: update the desktop and its portal")

// buffer is what the compositor sends each time: a picture, news of the cursor, or both. Its bytes are the compositor's.
type buffer struct {
	// pix is empty if there is no picture.
	pix    []byte
	stride int
	// meta holds each kind of metadata under its number.
	meta [metaTransform + 1][]byte
}

func (b *buffer) hasPicture() bool {
	return len(b.pix) > 0 && words.At(b.meta[metaHeader], 0)&headerCorrupted == 0
}

func region(b []byte) image.Rectangle {
	corner := words.Point(b, 0)
	return image.Rectangle{corner, corner.Add(words.Point(b, 2))}
}

// crop is the part of the buffer that holds the picture. GNOME sends a window in a buffer as large as the monitor.
func (b *buffer) crop(size image.Point) image.Rectangle {
	whole := image.Rectangle{Max: size}
	if r := region(b.meta[metaCrop]); !r.Empty() {
		return r.Intersect(whole)
	}
	return whole
}

// sequence is the low word of the compositor's count of its buffers, or 0 if it keeps none.
func (b *buffer) sequence() uint32 { return words.At(b.meta[metaHeader], 6) }

// damage bounds what has changed since the picture with that sequence number, in the buffer's pixels.
// PipeWire drops buffers for a reader that is late, and their damage with them.
func (b *buffer) damage(since uint32) (all image.Rectangle) {
	for list := b.meta[metaDamage]; !region(list).Empty(); list = list[min(regionSize, len(list)):] {
		all = all.Union(region(list))
	}
	if all.Empty() || b.sequence() != since+1 || words.At(b.meta[metaTransform], 0) != 0 {
		return grab.Everything
	}
	return all
}

// picture crops the buffer. Unless it is BGRx and not mirrored, it also converts it into scratch, which grows as needed.
func (b *buffer) picture(l layout, size image.Point, scratch *[]byte) (grab.Bitmap, error) {
	stride, area := b.stride, b.crop(size)
	if stride == 0 {
		stride = l.bytes * size.X
	}
	if area.Empty() {
		return grab.Bitmap{}, nil
	}
	if stride < l.bytes*area.Max.X || (area.Max.Y-1)*stride+l.bytes*area.Max.X > len(b.pix) {
		return grab.Bitmap{}, errShortBuffer
	}
	p := grab.Bitmap{Pix: b.pix[area.Min.Y*stride+l.bytes*area.Min.X:], Stride: stride, Size: area.Size()}
	// The picture was mirrored, if at all, and then turned anticlockwise.
	transform := words.At(b.meta[metaTransform], 0)
	p.Turns = int(transform % 4)
	mirrored := transform&4 != 0
	if l.convert == nil && !mirrored {
		return p, nil
	}
	*scratch = slices.Grow((*scratch)[:0], 4*p.Size.X*p.Size.Y)
	out := grab.Bitmap{Pix: (*scratch)[:4*p.Size.X*p.Size.Y], Stride: 4 * p.Size.X, Size: p.Size, Turns: p.Turns}
	if mirrored { // the same as turning the rows upside down, and then turning the other way
		out.Turns = (6 - p.Turns) % 4
	}
	for y := range p.Size.Y {
		from, to := p.Pix[y*stride:][:l.bytes*p.Size.X], out.Pix[y*out.Stride:]
		if mirrored {
			to = out.Pix[(p.Size.Y-1-y)*out.Stride:]
		}
		if l.convert == nil {
			copy(to, from)
		} else {
			l.convert(to, from)
		}
	}
	return out, nil
}

// cursor is the pointer as the buffers so far have described it.
type cursor struct {
	present bool
	at      image.Point
	hotspot image.Point
	image   *image.RGBA // nil while hidden
}

// update takes in a buffer's cursor metadata, which has an image only when that changes.
func (c *cursor) update(meta []byte) {
	if len(meta) < cursorSize {
		return
	}
	if c.present = words.At(meta, 0) != 0; !c.present {
		return
	}
	c.at = words.Point(meta, 2)
	if offset := uint64(words.At(meta, 6)); offset >= cursorSize && offset < uint64(len(meta)) {
		c.hotspot, c.image = words.Point(meta, 4), cursorImage(meta[offset:], c.image)
	}
}

// cursorImage returns the last image again if it has not changed, and nil for one that is empty or cannot be read.
func cursorImage(bitmap []byte, last *image.RGBA) *image.RGBA {
	format, size, stride, offset := words.At(bitmap, 0), words.Point(bitmap, 1), int64(words.At(bitmap, 3)), int64(words.At(bitmap, 4))
	if format != formatRGBA && format != formatBGRA || min(size.X, size.Y) < 1 || max(size.X, size.Y) > maxCursorSide ||
		offset < bitmapSize || offset+int64(size.Y-1)*stride+4*int64(size.X) > int64(len(bitmap)) {
		return nil
	}
	img := image.NewRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		to, from := img.Pix[y*img.Stride:], bitmap[offset+int64(y)*stride:][:4*size.X]
		if copy(to, from); format == formatBGRA {
			swapRedAndBlue(to, from)
		}
	}
	if last != nil && last.Rect == img.Rect && slices.Equal(last.Pix, img.Pix) {
		return last
	}
	return img
}
