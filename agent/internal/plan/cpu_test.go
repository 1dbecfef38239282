package plan

import (
	"image"
	"slices"
	"testing"
	"time"
)

// heightsUnder runs a host whose frames take what cost says, and returns the height at each tenth of a second.
func heightsUnder(length time.Duration, cost func(height int, at time.Duration) time.Duration) (heights []int) {
	p, guest := New(Config{FPS: 60, MinHeight: 270, MaxHeight: 720, MaxBitrate: 6e6, Cores: 2}), &Guest{Link: linkOf(10e6)}
	p.Add(guest)
	for at := time.Duration(0); at < length; at += 100 * time.Millisecond {
		p.Update(Source{Size: image.Pt(1280, 720), FPS: 60}, time.Unix(1000, 0).Add(at))
		guest.Feed.EncodeTime = cost(guest.Feed.Size.Y, at)
		heights = append(heights, guest.Feed.Size.Y)
	}
	return heights
}

func TestFullSizeReturnsAfterABusySpellThoughSmallFramesCostNearlyAsMuch(t *testing.T) {
	heights := heightsUnder(15*time.Second, func(height int, at time.Duration) time.Duration {
		if height == 720 && at < 3*time.Second {
			return 20 * time.Millisecond
		}
		return 9 * time.Millisecond
	})
	if got := slices.Compact(heights); !slices.Equal(got, []int{720, 540, 720}) {
		t.Errorf("heights %v", got)
	}
}

func TestSlowHostTriesFullSizeEverLessOften(t *testing.T) {
	heights := heightsUnder(10*time.Minute, func(height int, _ time.Duration) time.Duration {
		return time.Duration(height*height) * 35
	})
	if steps := slices.Compact(heights); len(steps) > 10 || slices.Min(steps) != 540 {
		t.Errorf("heights %v", steps)
	}
}
