//go:build extlib

package encode

/*
#cgo LDFLAGS: -lyuv
#include <libyuv/convert.h>
#include <libyuv/scale.h>
*/
import "C"

func (p plane) first() *C.uint8_t { return (*C.uint8_t)(&p.pix[0]) }

// toI420 fills dst from BGRX pixels, by BT.601 at limited range.
func toI420(dst planes, bgrx []byte, stride int) {
	// libyuv names a format by its little-endian word, so this is its ARGB.
	C.ARGBToI420((*C.uint8_t)(&bgrx[0]), C.int(stride),
		dst.y.first(), C.int(dst.y.stride), dst.u.first(), C.int(dst.u.stride), dst.v.first(), C.int(dst.v.stride),
		C.int(dst.y.width), C.int(dst.y.height))
}

type scaler struct{}

// scale averages boxes when shrinking to under half, and is bilinear otherwise.
func (scaler) scale(dst, src plane) {
	C.ScalePlane(src.first(), C.int(src.stride), C.int(src.width), C.int(src.height),
		dst.first(), C.int(dst.stride), C.int(dst.width), C.int(dst.height), C.kFilterBox)
}
