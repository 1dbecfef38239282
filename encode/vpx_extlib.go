//go:build extlib

package encode

/*
#cgo LDFLAGS: -lvpx -lm
#include <stdlib.h>
#include <vpx/vp8cx.h>
#include <vpx/vpx_encoder.h>

typedef struct {
	vpx_codec_ctx_t codec;
	vpx_codec_enc_cfg_t config;
	vpx_image_t input;
	vp9_ref_frame_t reference;
	vpx_codec_pts_t time;
	void *output;
} vp9;

// cgo cannot call macros or variadic functions, or read a union.
static vpx_codec_err_t vp9_init(vp9 *e) { return vpx_codec_enc_init(&e->codec, vpx_codec_vp9_cx(), &e->config, 0); }
static vpx_codec_err_t vp9_set(vp9 *e, int control, int value) { return vpx_codec_control_(&e->codec, control, value); }

static size_t vp9_encode(vp9 *e, int keyframe) {
	vpx_codec_iter_t packets = NULL;
	const vpx_codec_cx_pkt_t *packet;
	if (vpx_codec_enc_config_set(&e->codec, &e->config) ||
		vpx_codec_encode(&e->codec, &e->input, e->time++, 1, keyframe ? VPX_EFLAG_FORCE_KF : 0, VPX_DL_REALTIME) ||
		!(packet = vpx_codec_get_cx_data(&e->codec, &packets)) || vpx_codec_control(&e->codec, VP9_GET_REFERENCE, &e->reference)) return 0;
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

// libvpx is the software VP9 backend.
type libvpx struct{}

func (libvpx) Caps() Caps {
	return Caps{Name: "libvpx", Codecs: []codec.Codec{codec.VP9}, Efforts: vp9Efforts}
}

var vp9Efforts = []Effort{{codec.VP9, 0, 2.6, 3.6}, {codec.VP9, 1, 3.2, 3.9}}

func (libvpx) Open(_ context.Context, config VideoConfig) (Video, error) {
	return openSoftware(config, openVP9)
}

type vp9 struct {
	frames
	c *C.vp9
}

func openVP9(config VideoConfig) (library, error) {
	c := (*C.vp9)(C.calloc(1, C.sizeof_vp9))
	e := &vp9{c: c}
	C.vpx_codec_enc_config_default(C.vpx_codec_vp9_cx(), &c.config, 0)
	c.config.g_w, c.config.g_h, c.config.g_threads = C.uint(config.Width), C.uint(config.Height), C.uint(max(config.Threads, 1))
	c.config.g_timebase = C.vpx_rational_t{num: 1, den: C.int(config.FPS)}
	c.config.g_lag_in_frames, c.config.rc_dropframe_thresh, c.config.kf_mode = 0, 0, C.VPX_KF_DISABLED
	c.config.rc_end_usage, c.config.rc_target_bitrate = C.VPX_CBR, starvingKbps
	failed := C.vpx_img_alloc(&c.input, C.VPX_IMG_FMT_I420, c.config.g_w, c.config.g_h, 1) == nil || C.vp9_init(c) != 0
	for _, control := range [][2]int{
		{C.VP8E_SET_CPUUSED, atLevel([]int{9, 8}, config.Effort)},
		{C.VP9E_SET_AQ_MODE, cyclicRefresh},
		{C.VP9E_SET_DISABLE_OVERSHOOT_MAXQ_CBR, 1},
		{C.VP9E_SET_ROW_MT, 1},
		{C.VP9E_SET_TILE_COLUMNS, tileDoublings(config)},
		{C.VP9E_SET_FRAME_PARALLEL_DECODING, 0},
		{C.VP9E_SET_COLOR_SPACE, byColours[int](config.Colours, C.VPX_CS_BT_709, C.VPX_CS_SMPTE_170)},
		{C.VP9E_SET_COLOR_RANGE, int(cFlag(config.Colours == codec.BT709Full))},
	} {
		failed = failed || C.vp9_set(c, C.int(control[0]), C.int(control[1])) != 0
	}
	if failed {
		defer e.close()
		return nil, e.lastError()
	}
	e.next = planesOver(unsafe.Slice((*byte)(c.input.planes[0]), planesSize(config.Width, config.Height)), config.Width, config.Height)
	return e, nil
}

func (e *vp9) encode(units [][]byte, qp int, kind frameKind) ([][]byte, error) {
	const refreshDepth = 16
	c := e.c
	c.config.rc_min_quantizer, c.config.rc_max_quantizer = quantizerRange(qp, kind, refreshDepth)
	size := C.vp9_encode(c, cFlag(kind == keyFrame))
	if size == 0 {
		return nil, e.lastError()
	}
	e.last = decodedI420(c.reference.img.planes[:], c.reference.img.stride[:], e.next)
	return append(units, unsafe.Slice((*byte)(c.output), size)), nil
}

func (*vp9) maxSteadyQP() int { return coarsestQuantizerQP }
func (*vp9) repeatQP() int    { return sharpestQP }

func (e *vp9) lastError() error {
	return fmt.Errorf("libvpx: %s %s", C.GoString(C.vpx_codec_error(&e.c.codec)), C.GoString(C.vpx_codec_error_detail(&e.c.codec)))
}

func (e *vp9) close() {
	C.vpx_codec_destroy(&e.c.codec)
	C.vpx_img_free(&e.c.input)
	C.free(unsafe.Pointer(e.c))
}
