package ffmpeg

import (
	"encoding/hex"
	"fmt"
	"strings"
	"testing"

	"github.com/passpad/passpad/internal/codec"
)

func fromHex(text string) []byte {
	bytes, _ := hex.DecodeString(strings.NewReplacer("|", "000001", " ", "").Replace(text))
	return bytes
}

func TestPacketsBecomeUnits(t *testing.T) {
	// A bar is a start code. Every packet is flagged as a keyframe.
	for family, packets := range map[codec.Codec][][2]string{
		codec.H264: {
			{"|6588", "error"},
			{"00|0910 00|6742 |68ce |0605 |6588 |6599 |0cff80 0000", "[6742 68ce 6588 6599] true"},
			{"|0910 |0601 |419a", "[419a] false"},
			{"|68cf |419a", "[68cf 419a] false"},
			{"|6588", "[6742 68ce 6588] true"},
			{"|0cff80", "error"},
			{"419a", "error"},
			{strings.Repeat("|419a", maxUnits+1), "error"},
		},
		codec.HEVC: {
			{"|460110 |400101 |420101 |440101 |4e0105 |2601af |4c01ff", "[400101 420101 440101 2601af] true"},
			{"|0201d0", "[0201d0] false"},
			{"|2801af", "[400101 420101 440101 2801af] true"},
		},
		codec.AV1: {
			{"1200 7a03000000 3202aabb 7e000180", "[12003202aabb] true"},
			{"1200 30aabb", "[120030aabb] true"},
			{"3205aa", "error"},
			{"36", "error"},
			{"7a00", "error"},
		},
		codec.VP9: {{"82498342 | 00", "[8249834200000100] true"}},
	} {
		s := splitter{family: family}
		for _, packet := range packets {
			units, keyframe, err := s.split(fromHex(packet[0]), true)
			got := fmt.Sprintf("%x %v", units, keyframe)
			if err != nil {
				got = "error"
			}
			if got != packet[1] {
				t.Errorf("%s %.60s: got %s, want %s", family, packet[0], got, packet[1])
			}
		}
	}
}

func TestBaselineMayNotUseCABAC(t *testing.T) {
	keyframe := [][]byte{fromHex("6742"), fromHex("68ee"), fromHex("6588")}
	if checkProfile(codec.H264, keyframe) == nil || checkProfile(codec.H264Main, keyframe) != nil {
		t.Error("CABAC is for Main alone")
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(fromHex("|6742 |68ce |6588"))
	f.Add(fromHex("1200 7a0100 3202aabb"))
	f.Fuzz(func(t *testing.T, packet []byte) {
		for _, family := range []codec.Codec{codec.H264, codec.HEVC, codec.AV1} {
			s := splitter{family: family}
			units, _, err := s.split(append([]byte(nil), packet...), false)
			if err != nil {
				continue
			}
			_ = checkProfile(family, units)
			first := fmt.Sprintf("%x", units)
			if again, _, err := s.split(join(family, units), false); len(units) == 0 || err != nil || !strings.HasSuffix(fmt.Sprintf("%x", again), first[1:]) {
				t.Errorf("%s: %s, and then %x, %v", family, first, again, err)
			}
		}
	})
}
