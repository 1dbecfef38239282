package encode

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/passpad/passpad/capture"
)

const (
	maxSide         = 8192
	maxFPS          = 1000
	minVideoBitrate = 10_000
	maxVideoBitrate = 1_000_000_000
	// Browsers drop a packet of ten NAL units or more, and a keyframe has SPS and PPS besides its slices.
	maxSlices = 7

	nalTypeMask = 0x1f
	nalSEI      = 6
)

var errClosed = errors.New("the encoder is closed")

// Presets lists the values of [VideoConfig.Preset], fastest first.
func Presets() []string {
	return []string{"ultrafast", "superfast", "veryfast", "faster", "fast", "medium", "slow", "slower", "veryslow", "placebo"}
}

// option is an x264 setting, as its command line spells it.
type option struct{ name, value string }

// coded is what x264 made of one picture.
type coded struct {
	// units are its NAL units, each behind a four-byte length.
	units    []byte
	keyframe bool
	// firstQP is the QP that the picture began with, and rateFactor the one that x264 says it came to.
	firstQP, rateFactor float64
}

type h264 struct {
	x264      *x264
	converter converter
	rate      rateControl
	meter     qpMeter
	nals      [][]byte
}

// NewH264 opens a software encoder, built on x264.
func NewH264(config VideoConfig) (Video, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	rate := newRateControl(config.Bitrate, config.FPS, config.Width*config.Height)
	library, err := openX264(config, x264Options(config), rate.plan())
	if err != nil {
		return nil, fmt.Errorf("open x264 at %dx%d: %w", config.Width, config.Height, err)
	}
	return &h264{x264: library, rate: rate}, nil
}

func (c VideoConfig) check() error {
	switch {
	case min(c.Width, c.Height) < 2 || max(c.Width, c.Height) > maxSide || c.Width%2 != 0 || c.Height%2 != 0:
		return fmt.Errorf("cannot encode at %dx%d: each side must be even, from 2 to %d", c.Width, c.Height, maxSide)
	case c.FPS < 1 || c.FPS > maxFPS:
		return fmt.Errorf("cannot encode %d frames a second: choose 1 to %d", c.FPS, maxFPS)
	case c.Threads < 0:
		return fmt.Errorf("cannot encode on %d threads: choose 1 or more", c.Threads)
	case !slices.Contains(Presets(), c.Preset):
		return fmt.Errorf("unknown preset %q: choose one of %s", c.Preset, strings.Join(Presets(), ", "))
	}
	return checkBitrate("picture", c.Bitrate, minVideoBitrate, maxVideoBitrate)
}

func checkBitrate(of string, bitsPerSecond, lowest, highest int) error {
	if bitsPerSecond < lowest || bitsPerSecond > highest {
		return fmt.Errorf("cannot encode %s at %d bit/s: choose %d to %d", of, bitsPerSecond, lowest, highest)
	}
	return nil
}

// x264Options go on top of the preset and the zerolatency tune, and under the baseline profile.
func x264Options(c VideoConfig) []option {
	return []option{
		{"log", "-1"}, // the terminal is not ours
		{"fps", strconv.Itoa(c.FPS)},
		{"threads", strconv.Itoa(min(max(c.Threads, 1), maxSlices))},
		{"level", level(c)},
		{"ref", "1"}, // the decoder then has one picture to hold
		{"keyint", "infinite"},
		{"scenecut", "0"},
		{"repeat-headers", "1"},
		{"annexb", "0"}, // lengths, so that nobody searches for start codes

		// These three make the rate factor a plain QP, which rateControl sets for each frame.
		{"qcomp", "1"},
		{"ipratio", "1"},
		{"aq-mode", "0"},
		{"qpmin", strconv.Itoa(sharpestQP)},
		{"vbv-init", "1"}, // the first keyframe may use the whole buffer

		// The source is sRGB, and both converters use the BT.601 matrix at limited range,
		// with each chroma sample at the centre of its four pixels.
		{"colorprim", "bt709"},
		{"transfer", "iec61966-2-1"},
		{"colormatrix", "smpte170m"},
		{"fullrange", "off"},
		{"chromaloc", "1"},
	}
}

// level leaves room for the bitrate to rise. x264 would pick a level to fit the opening bitrate,
// and hold every later frame to that level's largest size.
func level(c VideoConfig) string {
	blocks := ((c.Width + 15) / 16) * ((c.Height + 15) / 16)
	for _, l := range []struct {
		name                          string
		blocks, blocksPerSecond, rate int
	}{
		{"3.2", 5120, 216_000, 20_000_000},
		{"4.2", 8704, 522_240, 50_000_000},
		{"5.1", 36_864, 983_040, 240_000_000},
		{"5.2", 36_864, 2_073_600, 240_000_000},
	} {
		if blocks <= l.blocks && blocks*c.FPS <= l.blocksPerSecond && c.Bitrate <= l.rate {
			return l.name
		}
	}
	return "6.2"
}

func (e *h264) Encode(frame *capture.Frame, cursor capture.Cursor, keyframe bool) (Picture, error) {
	if e.x264 == nil {
		return Picture{}, errClosed
	}
	if err := e.converter.convert(e.x264.input, frame, cursor); err != nil {
		return Picture{}, err
	}
	plan := e.rate.plan()
	out, err := e.x264.encode(plan, keyframe)
	if err != nil {
		return Picture{}, err
	}
	bytes := e.split(out.units)
	qp := e.meter.read(out, float64(plan.qp))
	e.rate.record(8*bytes, qp, out.keyframe)
	return Picture{NALs: e.nals, Keyframe: out.keyframe, Quantizer: min(int(math.Round(qp)), coarsestQP)}, nil
}

// split fills e.nals and returns their size. It drops the SEI in which x264 lists its settings.
func (e *h264) split(units []byte) (bytes int) {
	e.nals = e.nals[:0]
	for len(units) > 0 {
		end := 4 + int(binary.BigEndian.Uint32(units))
		if nal := units[4:end:end]; nal[0]&nalTypeMask != nalSEI {
			e.nals = append(e.nals, nal)
			bytes += len(nal)
		}
		units = units[end:]
	}
	return bytes
}

func (e *h264) SetBitrate(bitsPerSecond int) error {
	if e.x264 == nil {
		return errClosed
	}
	if err := checkBitrate("picture", bitsPerSecond, minVideoBitrate, maxVideoBitrate); err != nil {
		return err
	}
	e.rate.setBitrate(bitsPerSecond)
	return nil
}

func (e *h264) Close() {
	if e.x264 != nil {
		e.x264.close()
		e.x264 = nil
	}
}
