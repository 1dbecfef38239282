package encode

/*
#include <stdint.h>

// The library comes from mediadevices, whose header is out of cgo's reach. These are from Opus's stable ABI.
typedef struct OpusEncoder OpusEncoder;
OpusEncoder *opus_encoder_create(int32_t rate, int channels, int application, int *error);
int opus_encoder_ctl(OpusEncoder *encoder, int request, ...);
int32_t opus_encode(OpusEncoder *encoder, const int16_t *samples, int pairs, unsigned char *packet, int32_t room);
void opus_encoder_destroy(OpusEncoder *encoder);
const char *opus_strerror(int error);

enum { APPLICATION_RESTRICTED_LOWDELAY = 2051, SET_BITRATE = 4002, SET_COMPLEXITY = 4010 };

static int control(OpusEncoder *encoder, int request, int32_t value) { return opus_encoder_ctl(encoder, request, value); }
*/
import "C"

import (
	"fmt"
	"slices"

	// This links libopus. Its own encoder is fixed to voice mode, which cuts the bass.
	_ "github.com/pion/mediadevices/pkg/codec/opus"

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
	var status C.int
	handle := C.opus_encoder_create(capture.SampleRate, capture.Channels, C.APPLICATION_RESTRICTED_LOWDELAY, &status)
	if status < 0 {
		return nil, opusError(status)
	}
	o := &Opus{handle: handle, packet: make([]byte, maxOpusPacket)}
	C.control(handle, C.SET_COMPLEXITY, opusComplexity) // refused only outside 0 to 10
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
	size := C.opus_encode(o.handle, (*C.int16_t)(&samples[0]), OpusFrame, (*C.uchar)(&o.packet[0]), maxOpusPacket)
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
	if status := C.control(o.handle, C.SET_BITRATE, C.int32_t(bitsPerSecond)); status < 0 {
		return opusError(status)
	}
	return nil
}

// Close frees the encoder.
func (o *Opus) Close() {
	if o.handle != nil {
		C.opus_encoder_destroy(o.handle)
		o.handle = nil
	}
}

func opusError(status C.int) error {
	return fmt.Errorf("libopus: %s", C.GoString(C.opus_strerror(status)))
}
