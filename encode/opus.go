package encode

// #include "libopus.h"
import "C"

import (
	"fmt"
	"slices"

	"github.com/passpad/passpad/capture"
)

// OpusFrame is how many stereo pairs go into each packet: 10 ms.
const OpusFrame = capture.SampleRate / 100

const (
	minOpusBitrate = 6_000
	maxOpusBitrate = 510_000
	maxOpusPacket  = 1276
	// silentPacket is the size of a packet that only says that its frame is silent.
	silentPacket = 3
	// opusComplexity is the least that has all of the low-delay mode's tools. More only searches harder.
	opusComplexity = 5
)

// Opus encodes stereo audio in Opus's restricted low-delay mode, since the voice mode cuts the bass.
type Opus struct {
	handle *C.OpusEncoder
	packet []byte // the last one
}

// NewOpus opens an encoder for audio in capture's format.
func NewOpus(bitsPerSecond int) (*Opus, error) {
	if err := loadOpus(); err != nil {
		return nil, err
	}
	var status C.int
	handle := C.libopus_encoder_create(capture.SampleRate, capture.Channels, C.APPLICATION_RESTRICTED_LOWDELAY, &status)
	if status < 0 {
		return nil, opusError(status)
	}
	o := &Opus{handle: handle, packet: make([]byte, maxOpusPacket)}
	C.libopus_encoder_ctl(handle, C.SET_COMPLEXITY, opusComplexity) // refused only outside 0 to 10
	if err := o.SetBitrate(bitsPerSecond); err != nil {
		o.Close()
		return nil, err
	}
	return o, nil
}

// Encode takes exactly [OpusFrame] stereo pairs. The packet is valid until the next call.
func (o *Opus) Encode(samples []int16) ([]byte, error) {
	if o.handle == nil {
		return nil, errClosed
	}
	if len(samples) != OpusFrame*capture.Channels {
		return nil, fmt.Errorf("an Opus frame takes %d samples, not %d", OpusFrame*capture.Channels, len(samples))
	}
	if len(o.packet) == silentPacket && !slices.ContainsFunc(samples, func(s int16) bool { return s != 0 }) {
		return o.packet, nil // reuse the silent packet, since encoding silence takes as long as music
	}
	size := C.libopus_encode(o.handle, (*C.int16_t)(&samples[0]), OpusFrame, (*C.uchar)(&o.packet[0]), maxOpusPacket)
	if size < 0 {
		return nil, opusError(size)
	}
	o.packet = o.packet[:size]
	return o.packet, nil
}

// EmptyOpusPacket returns a packet that has only its first byte, which says fullband stereo of 10 ms. A receiver takes
// that to mean that no packets will come for a while, and that none are lost.
func EmptyOpusPacket() []byte { return []byte{30<<3 | 1<<2} }

// SetBitrate takes effect from the next packet.
func (o *Opus) SetBitrate(bitsPerSecond int) error {
	if o.handle == nil {
		return errClosed
	}
	if err := checkBitrate("audio", bitsPerSecond, minOpusBitrate, maxOpusBitrate); err != nil {
		return err
	}
	if status := C.libopus_encoder_ctl(o.handle, C.SET_BITRATE, C.int32_t(bitsPerSecond)); status < 0 {
		return opusError(status)
	}
	return nil
}

// Close frees the encoder.
func (o *Opus) Close() {
	if o.handle != nil {
		C.libopus_encoder_destroy(o.handle)
		o.handle = nil
	}
}

func opusError(status C.int) error {
	return fmt.Errorf("libopus: %s", C.GoString(C.libopus_strerror(status)))
}
