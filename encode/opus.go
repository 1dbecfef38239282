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

enum { APPLICATION_RESTRICTED_LOWDELAY = 2051, SET_BITRATE_REQUEST = 4002 };

static int set_bitrate(OpusEncoder *encoder, int32_t rate) { return opus_encoder_ctl(encoder, SET_BITRATE_REQUEST, rate); }
*/
import "C"

import (
	"fmt"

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
)

// Opus encodes stereo sound in Opus's low-delay mode, which keeps the whole audible range.
type Opus struct {
	handle *C.OpusEncoder
	packet []byte
}

// NewOpus opens an encoder for sound in capture's format.
func NewOpus(bitsPerSecond int) (*Opus, error) {
	var status C.int
	handle := C.opus_encoder_create(capture.SampleRate, capture.Channels, C.APPLICATION_RESTRICTED_LOWDELAY, &status)
	if status < 0 {
		return nil, opusError(status)
	}
	o := &Opus{handle: handle, packet: make([]byte, maxOpusPacket)}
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
	size := C.opus_encode(o.handle, (*C.int16_t)(&samples[0]), OpusFrame, (*C.uchar)(&o.packet[0]), maxOpusPacket)
	if size < 0 {
		return nil, opusError(size)
	}
	return o.packet[:size], nil
}

// SetBitrate takes effect from the next packet.
func (o *Opus) SetBitrate(bitsPerSecond int) error {
	if o.handle == nil {
		return errClosed
	}
	if err := checkBitrate("sound", bitsPerSecond, minOpusBitrate, maxOpusBitrate); err != nil {
		return err
	}
	if status := C.set_bitrate(o.handle, C.int32_t(bitsPerSecond)); status < 0 {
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
