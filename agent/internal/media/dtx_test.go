package media

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/passpad/passpad/agent/internal/send"
	"github.com/passpad/passpad/capture"
)

// pausingGame draws until it is paused, and plays one level.
type pausingGame struct {
	paused atomic.Bool
	level  atomic.Int32
}

func (s *pausingGame) StreamPictures(ctx context.Context, _ int, sink capture.PictureSink) error {
	for ; ctx.Err() == nil; time.Sleep(time.Second / 60) {
		if !s.paused.Load() {
			sink.Frame((&capture.Frame{Width: 320, Height: 180, Captured: time.Now()}).Lease(nil))
		}
	}
	return nil
}

func (s *pausingGame) StreamSound(ctx context.Context, sink func([]int16)) error {
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		block := make([]int16, blockSamples)
		block[blockSamples/2] = int16(s.level.Load())
		sink(block)
	}
	return nil
}

type listener struct {
	viewer
	whole, empty int
}

func (l *listener) WriteAudio(audio send.AudioFrame) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(audio.High) == 1 {
		l.empty++
	} else {
		l.whole++
	}
}

// over returns how many frames of each kind come in a time.
func (l *listener) over(span time.Duration) (counts [2]int) {
	for _, wait := range []time.Duration{0, span} {
		time.Sleep(wait)
		l.mu.Lock()
		counts, l.whole, l.empty = [2]int{l.whole, l.empty}, 0, 0
		l.mu.Unlock()
	}
	return counts
}

func TestSilenceOnAStillScreenReachesAGuestAsAFewEmptyFrames(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source, guest, sfu := &pausingGame{}, &listener{}, &listener{}
		pipeline, _ := runPipelineOn(t, source, source)
		pipeline.Subscribe(guest, Options{})
		pipeline.Subscribe(sfu, Options{Dedicated: true})
		time.Sleep(time.Second + 5*time.Millisecond)
		if got := guest.over(time.Second); got != [2]int{100, 0} {
			t.Errorf("beside moving video: %v whole and empty frames", got)
		}
		source.level.Store(1)
		source.paused.Store(true)
		time.Sleep(3 * time.Second)
		for _, step := range []struct {
			what  string
			level int32
			who   *listener
			span  time.Duration
			want  [2]int
		}{
			{"the faintest sound", 1, guest, 2 * time.Second, [2]int{200, 0}},
			{"a short pause", 0, guest, 500 * time.Millisecond, [2]int{50, 0}},
			{"lasting silence", 0, guest, 2 * time.Second, [2]int{0, 5}},
			{"lasting silence, for an SFU", 0, sfu, time.Second, [2]int{100, 0}},
			{"the first sound after it", 1, guest, 10 * time.Millisecond, [2]int{1, 0}},
		} {
			source.level.Store(step.level)
			if got := step.who.over(step.span); got != step.want {
				t.Errorf("%s: %v whole and empty frames, want %v", step.what, got, step.want)
			}
		}
	})
}
