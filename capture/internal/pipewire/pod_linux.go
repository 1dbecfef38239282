package pipewire

import (
	"errors"
	"image"
	"slices"

	"github.com/passpad/passpad/internal/words"
)

// A pod is PipeWire's form for a parameter: the body's size, a type, and the body, padded to 8 bytes. Ours hold only 32-bit words.
type pod []uint32

func value(kind uint32, body ...uint32) pod {
	p := append(pod{uint32(4 * len(body)), kind}, body...)
	return append(p, make(pod, len(p)%2)...)
}

// choice offers several values of one kind, each of so many words. The first is the preferred one.
func choice(how, kind, each uint32, body ...uint32) pod {
	return value(podChoice, append([]uint32{how, 0, 4 * each, kind}, body...)...)
}

func property(key uint32, p pod) pod { return append(pod{key, 0}, p...) }

func object(kind, id uint32, properties ...pod) pod {
	return value(podObject, append([]uint32{kind, id}, slices.Concat(properties...)...)...)
}

const (
	// maxSide bounds a frame's width and height, and maxCursorSide a cursor's.
	maxSide, maxCursorSide = 16384, 384
	maxDamageRegions       = 16
)

// offer lists the formats that can be converted, and then any raw video at all. That last one is never used. It lets the
// error name the format, where PipeWire would say only that there is none in common.
func offer(maxRate int) pod {
	video := slices.Concat(property(keyMediaType, value(podID, mediaVideo)), property(keyMediaSubtype, value(podID, subtypeRaw)))
	known := []uint32{layouts[0].format}
	for _, l := range layouts {
		known = append(known, l.format)
	}
	return slices.Concat(
		object(objectFormat, paramEnumFormat, video,
			property(keyPixelFormat, choice(choiceEnum, podID, 1, known...)),
			property(keySize, choice(choiceRange, podRectangle, 2, 1920, 1080, 1, 1, maxSide, maxSide)),
			property(keyRate, choice(choiceRange, podFraction, 2, 0, 1, 0, 1, 1000, 1)),
			property(keyMaxRate, choice(choiceRange, podFraction, 2, uint32(maxRate), 1, 0, 1, uint32(maxRate), 1))),
		object(objectFormat, paramEnumFormat, video))
}

// bufferNeeds asks for buffers in shared memory, with all the metadata that a [buffer] reads.
func bufferNeeds() pod {
	meta := func(kind uint32, size pod) pod {
		return object(objectMeta, paramMeta, property(keyMetaType, value(podID, kind)), property(keyMetaSize, size))
	}
	between := func(least, most uint32) pod { return choice(choiceRange, podInt, 1, most, least, most) }
	const cursorHeaders = cursorSize + bitmapSize
	return slices.Concat(
		object(objectBuffers, paramBuffers,
			property(keyBufferCount, choice(choiceRange, podInt, 1, 4, 1, 32)),
			property(keyDataType, choice(choiceFlags, podInt, 1, 1<<dataMemFD|1<<dataPointer))),
		meta(metaHeader, value(podInt, headerSize)),
		meta(metaCrop, value(podInt, regionSize)),
		meta(metaTransform, value(podInt, 4)),
		meta(metaDamage, between(regionSize, maxDamageRegions*regionSize)),
		// A compositor states one size, and sends no cursor unless this range has it. KWin's and newer Mutter's are the largest.
		meta(metaCursor, choice(choiceRange, podInt, 1, cursorHeaders+4*maxCursorSide*maxCursorSide, cursorHeaders, cursorHeaders+4*1024*1024)))
}

var errBadFormat = errors.New("PipeWire described the video in a way that cannot be read")

// parseFormat reads the pixel format and the size from the format that both sides have agreed on.
func parseFormat(b []byte) (format uint32, size image.Point, err error) {
	if len(b) < 16 || words.At(b, 1) != podObject {
		return 0, size, errBadFormat
	}
	for b = b[16:]; len(b) >= 16; {
		key, length, kind := words.At(b, 0), uint64(words.At(b, 2)), words.At(b, 3)
		if length > uint64(len(b)-16) {
			return 0, size, errBadFormat
		}
		body := b[16:][:length]
		if kind == podChoice && len(body) >= 16 { // its first value is the chosen one
			body = body[16:]
		}
		switch key {
		case keyPixelFormat:
			format = words.At(body, 0)
		case keySize:
			size = words.Point(body, 0)
		}
		b = b[min(16+(length+7)&^7, uint64(len(b))):]
	}
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > maxSide {
		return 0, image.Point{}, errBadFormat
	}
	return format, size, nil
}
