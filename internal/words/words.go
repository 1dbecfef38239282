// Package words reads the 32-bit words, in this machine's byte order, that Wayland's and PipeWire's messages are made of.
// What lies outside a message reads as zero, so a short one cannot cause a panic.
package words

import (
	"encoding/binary"
	"image"
)

// At returns the word at an index.
func At(message []byte, index int) uint32 {
	if index < 0 || len(message) < 4*index+4 {
		return 0
	}
	return binary.NativeEndian.Uint32(message[4*index:])
}

// Point reads two signed words from an index on.
func Point(message []byte, index int) image.Point {
	return image.Pt(int(int32(At(message, index))), int(int32(At(message, index+1))))
}
