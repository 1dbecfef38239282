//go:build !extlib

package encode

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/gen2brain/x264-go/x264c"
)

// Tuned reports whether this build uses the system's x264 and libyuv, which have assembly.
const Tuned = false

// x264 binds the copy of the library that x264c compiles, which is the one that its Go structs fit.
type x264 struct {
	// input is the picture that the next encode reads.
	input  planes
	handle *x264c.T
	c      *x264Args
}

// x264Args is apart from x264 because C may not be shown memory that holds Go pointers.
type x264Args struct {
	param   x264c.Param
	in, out x264c.Picture
	nals    [1]*x264c.Nal
	count   int32
}

func openX264(config VideoConfig, options []option, plan ratePlan) (*x264, error) {
	c := new(x264Args)
	if x264c.ParamDefaultPreset(&c.param, config.Preset, "zerolatency") < 0 {
		return nil, errors.New("preset refused")
	}
	c.param.IWidth, c.param.IHeight = int32(config.Width), int32(config.Height)
	c.follow(plan)
	for _, o := range options {
		if x264c.ParamParse(&c.param, o.name, o.value) < 0 {
			return nil, fmt.Errorf("%s=%s refused", o.name, o.value)
		}
	}
	if x264c.ParamApplyProfile(&c.param, "baseline") < 0 {
		return nil, errors.New("baseline profile refused")
	}
	if x264c.PictureAlloc(&c.in, x264c.CspI420, c.param.IWidth, c.param.IHeight) < 0 {
		return nil, errors.New("out of memory")
	}
	handle := x264c.EncoderOpen(&c.param)
	if handle == nil {
		x264c.PictureClean(&c.in)
		return nil, errors.New("settings refused")
	}
	x264c.EncoderParameters(handle, &c.param)
	pixels := unsafe.Slice((*byte)(c.in.Img.Plane[0]), planesSize(config.Width, config.Height))
	return &x264{input: planesOver(pixels, config.Width, config.Height), handle: handle, c: c}, nil
}

func (c *x264Args) follow(plan ratePlan) {
	c.param.Rc.FRfConstant = plan.qp
	c.param.Rc.FRfConstantMax = plan.qpLimit
	c.param.Rc.IVbvMaxBitrate = plan.kbitPerSecond
	c.param.Rc.IVbvBufferSize = plan.bufferKbit
}

func (x *x264) encode(plan ratePlan, keyframe bool) (coded, error) {
	c := x.c
	c.follow(plan)
	if x264c.EncoderReconfig(x.handle, &c.param) < 0 {
		return coded{}, errors.New("x264 refused the bitrate")
	}
	c.in.IPts++
	c.in.IType = x264c.TypeAuto
	if keyframe {
		c.in.IType = x264c.TypeIdr
	}
	size := x264c.EncoderEncode(x.handle, c.nals[:], &c.count, &c.in, &c.out)
	if size <= 0 {
		return coded{}, errors.New("x264 could not encode the frame")
	}
	return coded{
		units:      unsafe.Slice((*byte)(c.nals[0].PPayload), size),
		keyframe:   c.out.BKeyframe != 0,
		firstQP:    float64(c.out.IQpplus1 - 1),
		rateFactor: float64(c.out.Prop.FCrfAvg),
	}, nil
}

func (x *x264) close() {
	x264c.EncoderClose(x.handle)
	x264c.PictureClean(&x.c.in)
}
