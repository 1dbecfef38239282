//go:build !extlib

package encode

func (p plane) row(y int) []byte { return p.pix[y*p.stride:][:p.width] }

// toI420 fills dst from BGRX pixels, by BT.601 at limited range.
func toI420(dst planes, bgrx []byte, stride int) {
	for y := range dst.u.height {
		top, bottom := bgrx[2*y*stride:], bgrx[(2*y+1)*stride:]
		topLuma, bottomLuma := dst.y.row(2*y), dst.y.row(2*y+1)
		u, v := dst.u.row(y), dst.v.row(y)
		for x := range u {
			t, b := (*[8]byte)(top[8*x:]), (*[8]byte)(bottom[8*x:])
			topLuma[2*x], topLuma[2*x+1] = luma(t[2], t[1], t[0]), luma(t[6], t[5], t[4])
			bottomLuma[2*x], bottomLuma[2*x+1] = luma(b[2], b[1], b[0]), luma(b[6], b[5], b[4])
			blue := int(t[0]) + int(t[4]) + int(b[0]) + int(b[4])
			green := int(t[1]) + int(t[5]) + int(b[1]) + int(b[5])
			red := int(t[2]) + int(t[6]) + int(b[2]) + int(b[6])
			u[x] = byte(128 + (112*blue-74*green-38*red+512)>>10)
			v[x] = byte(128 + (112*red-94*green-18*blue+512)>>10)
		}
	}
}

func luma(r, g, b byte) byte { return byte(16 + (66*int(r)+129*int(g)+25*int(b)+128)>>8) }

// unit is one source pixel, in the scaler's fixed point.
const unit = 256

// scaler makes each pixel the mean of the area that it covers in the source.
type scaler struct {
	// columns holds the weighted sum of the source rows under one destination row.
	columns []int
	// edges holds where each destination column ends in the source.
	edges []int
}

func (s *scaler) scale(dst, src plane) {
	s.columns, s.edges = resize(s.columns, src.width), resize(s.edges, dst.width)
	for x := range s.edges {
		s.edges[x] = (x + 1) * src.width * unit / dst.width
	}
	for y := range dst.height {
		top, bottom := y*src.height*unit/dst.height, (y+1)*src.height*unit/dst.height
		bottom = max(bottom, top+1)
		clear(s.columns)
		for at := top; at < bottom; at = nextPixel(at) {
			weight := min(nextPixel(at), bottom) - at
			for x, value := range src.row(at / unit) {
				s.columns[x] += weight * int(value)
			}
		}
		row, left := dst.row(y), 0
		for x, edge := range s.edges {
			right, sum := max(edge, left+1), 0
			for at := left; at < right; at = nextPixel(at) {
				sum += (min(nextPixel(at), right) - at) * s.columns[at/unit]
			}
			area := (right - left) * (bottom - top)
			row[x], left = byte((sum+area/2)/area), edge
		}
	}
}

func nextPixel(at int) int { return at&^(unit-1) + unit }
