//go:build extlib

package encode

/*
#cgo LDFLAGS: -laom -lm
#include <aom/aom_encoder.h>
#include <aom/aomcx.h>
#include <stdlib.h>

typedef struct {
	aom_codec_ctx_t codec;
	aom_codec_enc_cfg_t config;
	aom_image_t input, reference;
	aom_codec_pts_t time;
	void *output;
} av1;

// cgo cannot call macros or variadic functions, or read a union.
static aom_codec_err_t av1_init(av1 *e) { return aom_codec_enc_init(&e->codec, aom_codec_av1_cx(), &e->config, 0); }
static aom_codec_err_t av1_set(av1 *e, int control, int value) { return aom_codec_control(&e->codec, control, value); }

static size_t av1_encode(av1 *e, int keyframe) {
	aom_codec_iter_t packets = NULL;
	const aom_codec_cx_pkt_t *packet;
	if (aom_codec_enc_config_set(&e->codec, &e->config) ||
		aom_codec_encode(&e->codec, &e->input, e->time++, 1, keyframe ? AOM_EFLAG_FORCE_KF : 0) ||
		!(packet = aom_codec_get_cx_data(&e->codec, &packets)) || aom_codec_control(&e->codec, AV1_GET_NEW_FRAME_IMAGE, &e->reference)) return 0;
	e->output = packet->data.frame.buf;
	return packet->data.frame.sz;
}
*/
import "C"

import (
	"context"
	"fmt"
	"unsafe"

	"github.com/passpad/passpad/internal/codec"
)

// libaom is the software AV1 backend.
type libaom struct{}

func (libaom) Caps() Caps {
	return Caps{Name: "libaom", Codecs: []codec.Codec{codec.AV1}, Efforts: av1Efforts}
}

var av1Efforts = []Effort{{codec.AV1, 0, 4.2, 4}, {codec.AV1, 1, 5.4, 4.5}}

func (libaom) Open(_ context.Context, config VideoConfig) (Video, error) {
	return openSoftware(config, openAV1)
}

type av1 struct {
	frames
	c *C.av1
}

func openAV1(config VideoConfig) (library, error) {
	c := (*C.av1)(C.calloc(1, C.sizeof_av1))
	e := &av1{c: c}
	C.aom_codec_enc_config_default(C.aom_codec_av1_cx(), &c.config, C.AOM_USAGE_REALTIME)
	c.config.g_w, c.config.g_h, c.config.g_threads = C.uint(config.Width), C.uint(config.Height), C.uint(max(config.Threads, 1))
	c.config.g_timebase = C.aom_rational_t{num: 1, den: C.int(config.FPS)}
	c.config.g_lag_in_frames, c.config.rc_dropframe_thresh, c.config.kf_mode = 0, 0, C.AOM_KF_DISABLED
	c.config.rc_end_usage, c.config.rc_target_bitrate = C.AOM_CBR, starvingKbps
	failed := C.aom_img_alloc(&c.input, C.AOM_IMG_FMT_I420, c.config.g_w, c.config.g_h, 1) == nil || C.av1_init(c) != 0
	for _, control := range [][2]int{
		{C.AOME_SET_CPUUSED, atLevel([]int{10, 8}, config.Effort)},
		{C.AV1E_SET_AQ_MODE, cyclicRefresh},
		{C.AV1E_SET_ROW_MT, 1},
		{C.AV1E_SET_TILE_COLUMNS, tileDoublings(config)},
		{C.AV1E_SET_ENABLE_ORDER_HINT, 0},
		// With either of these, libaom 3.6 can write a corrupt frame when it merges blocks, which it does from speed 8.
		{C.AV1E_SET_ENABLE_WARPED_MOTION, 0},
		{C.AV1E_SET_ENABLE_OBMC, 0},
		{C.AV1E_SET_COEFF_COST_UPD_FREQ, 3},
		{C.AV1E_SET_MODE_COST_UPD_FREQ, 3},
		{C.AV1E_SET_MV_COST_UPD_FREQ, 3},
		{C.AV1E_SET_COLOR_PRIMARIES, C.AOM_CICP_CP_BT_709},
		{C.AV1E_SET_TRANSFER_CHARACTERISTICS, C.AOM_CICP_TC_SRGB},
		{C.AV1E_SET_MATRIX_COEFFICIENTS, byColours[int](config.Colours, C.AOM_CICP_MC_BT_709, C.AOM_CICP_MC_BT_601)},
		{C.AV1E_SET_COLOR_RANGE, int(cFlag(config.Colours == codec.BT709Full))},
	} {
		failed = failed || C.av1_set(c, C.int(control[0]), C.int(control[1])) != 0
	}
	if failed {
		defer e.close()
		return nil, e.lastError()
	}
	e.next = planesOver(unsafe.Slice((*byte)(c.input.planes[0]), planesSize(config.Width, config.Height)), config.Width, config.Height)
	return e, nil
}

func (e *av1) encode(units [][]byte, qp int, kind frameKind) ([][]byte, error) {
	const refreshDepth = 8 // any deeper, and frames swing between too large and almost empty
	c := e.c
	c.config.rc_min_quantizer, c.config.rc_max_quantizer = quantizerRange(qp, kind, refreshDepth)
	size := C.av1_encode(c, cFlag(kind == keyFrame))
	if size == 0 {
		return nil, e.lastError()
	}
	e.last = decodedI420(c.reference.planes[:], c.reference.stride[:], e.next)
	return append(units, unsafe.Slice((*byte)(c.output), size)), nil
}

func (*av1) maxSteadyQP() int { return coarsestQuantizerQP }
func (*av1) repeatQP() int    { return sharpestQP }

func (e *av1) lastError() error {
	return fmt.Errorf("libaom: %s %s", C.GoString(C.aom_codec_error(&e.c.codec)), C.GoString(C.aom_codec_error_detail(&e.c.codec)))
}

func (e *av1) close() {
	C.aom_codec_destroy(&e.c.codec)
	C.aom_img_free(&e.c.input)
	C.free(unsafe.Pointer(e.c))
}
