package encode

import (
	"context"
	"encoding/binary"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/passpad/passpad/internal/avc"
	"github.com/passpad/passpad/internal/codec"
)

const (
	maxThreads = 7
	// leadBlocks is the length of a keyframe's first slice, in macroblocks. Such a short slice shares a packet with the
	// SPS and PPS, so no browser can think that the keyframe is complete without them.
	leadBlocks = 1

	nalTypeMask = 0x1f
	nalSEI      = 6
)

// X264 is the software H.264 backend, which works on every machine.
type X264 struct {
	// Preset is one of [X264Presets]. "auto" or "" leaves the choice of tools to each [VideoConfig].
	Preset string
}

// X264Presets lists "auto" and then x264's own presets, fastest first.
func X264Presets() []string {
	return []string{"auto", "ultrafast", "superfast", "veryfast", "faster", "fast", "medium", "slow", "slower", "veryslow", "placebo"}
}

// FastestX264 has the tools that a fast link gets, for measuring what a CPU can do.
func FastestX264() X264 { return X264{Preset: "ultrafast"} }

// Check reports an unknown preset, as Open would.
func (x X264) Check() error {
	if x.Preset != "" && !slices.Contains(X264Presets(), x.Preset) {
		return fmt.Errorf("Preset is %q; it must be one of %s", x.Preset, strings.Join(X264Presets(), ", ")) //nolint:staticcheck // a field's name
	}
	return nil
}

// Caps implements [Backend].
func (x X264) Caps() Caps {
	caps := Caps{Name: "x264", Codecs: []codec.Codec{codec.H264, codec.H264Main}}
	switch x.Preset {
	case "", "auto":
		caps.Efforts = x264Efforts
	case "ultrafast": // it has no CABAC, so Main would gain nothing
		caps.Efforts = x264Efforts[:1]
	}
	return caps
}

// Open implements [Backend].
func (x X264) Open(_ context.Context, config VideoConfig) (Video, error) {
	if err := x.Check(); err != nil {
		return nil, err
	}
	return openSoftware(config, func(config VideoConfig) (library, error) {
		preset, profile, options := x.Preset, "baseline", x264Options(config) // that profile turns CABAC off
		switch x.Preset {
		case "", "auto":
			preset, options = "ultrafast", append(options, atLevel(x264Tools, config.Effort)...)
		case "ultrafast":
			options = append(options, x264Tools[0]...)
		}
		if config.Codec == codec.H264Main {
			profile = "main"
		}
		return openX264(config, preset, profile, options)
	})
}

func (*x264) maxSteadyQP() int { return 42 }

// At this QP x264 skips every block at first sight, which halves a repeat's time. It never deblocks skipped blocks.
func (*x264) repeatQP() int { return 26 }

// option is an x264 setting, as its command line spells it.
type option struct{ name, value string }

// x264Tools holds what each level of effort adds to the preset ultrafast. They are the tools that gained most for their
// time. High profile's 8×8 transform gained 0.15 dB for a tenth more time, and trellis and deeper searches nothing.
var x264Tools = [][]option{
	{{"deblock", "-6:-6"}}, // at this strength x264 deblocks only past QP 27, where blocks begin to show
	{{"deblock", "0:0"}, {"cabac", "1"}, {"subme", "2"}},
	{{"deblock", "0:0"}, {"cabac", "1"}, {"subme", "2"}, {"me", "hex"}, {"partitions", "p8x8,i4x4"}},
	{{"deblock", "0:0"}, {"cabac", "1"}, {"subme", "4"}, {"me", "hex"}, {"partitions", "p8x8,i4x4"}},
}

var x264Efforts = []Effort{
	{codec.H264, 0, 1, 0},
	{codec.H264, 1, 1.4, 1.5},
	{codec.H264, 2, 1.8, 1.9},
	{codec.H264Main, 1, 1.4, 2.4},
	{codec.H264Main, 2, 1.8, 2.8},
	{codec.H264Main, 3, 2.5, 3.1},
}

// x264Options go on top of the preset and the zerolatency tune, and under the profile.
func x264Options(c VideoConfig) []option {
	return []option{
		{"log", "-1"}, // x264 must not write to the terminal
		{"fps", strconv.Itoa(c.FPS)},
		{"threads", strconv.Itoa(threads(c))},
		{"slices-max", strconv.Itoa(threads(c))}, // so that leadBlocks cuts only each thread's first slice
		{"level", strconv.Itoa(avc.LevelFor(image.Pt(c.Width, c.Height), c.FPS, c.Bitrate).IDC)},
		{"ref", "1"}, // the decoder then holds one reference frame
		{"keyint", "infinite"},
		{"scenecut", "0"},
		{"repeat-headers", "1"},
		{"annexb", "0"}, // length prefixes, which need no search for start codes

		// At a constant QP x264 does not look ahead. rateControl gives it each frame's QP, but x264 accepts only the range
		// that these ratios span, which is 20 either way.
		{"qp", "31"},
		{"ipratio", "10"},
		{"pbratio", "10"},
		// Narrower dead zones gain up to 0.2 dB at no cost in time. In a moving game, intra blocks last no longer than others.
		{"deadzone-inter", "16"},
		{"deadzone-intra", "16"},

		// The source is sRGB, and toI420 puts each chroma sample at the centre of its four pixels.
		{"colorprim", "bt709"},
		{"transfer", "iec61966-2-1"},
		{"colormatrix", byColours(c.Colours, "bt709", "smpte170m")},
		{"fullrange", map[bool]string{false: "off", true: "on"}[c.Colours == codec.BT709Full]},
		{"chromaloc", "1"},
	}
}

// threads limits the slices, so that ten NAL units never fit in one packet. An SFU would aggregate them, and older
// browsers drop such a packet. A keyframe has an SPS, a PPS and two slices a thread, and even a blank macroblock takes
// six bits.
func threads(c VideoConfig) int {
	const alwaysSafe, pixelsPerThread = 3, 576 * 16 * 16
	return min(max(c.Threads, 1), max(alwaysSafe, c.Width*c.Height/pixelsPerThread), maxThreads)
}

// appendNALs takes units that are each behind a four-byte length. It drops the SEI in which x264 lists its settings.
func appendNALs(nals [][]byte, units []byte) [][]byte {
	for len(units) > 0 {
		end := 4 + int(binary.BigEndian.Uint32(units))
		if nal := units[4:end:end]; nal[0]&nalTypeMask != nalSEI {
			nals = append(nals, nal)
		}
		units = units[end:]
	}
	return nals
}
