package media

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/passpad/passpad/agent/internal/plan"
	"github.com/passpad/passpad/agent/internal/send"
	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/encode"
	"github.com/passpad/passpad/internal/codec"
)

// slowScreen draws 60 times a second, and goes on for a second after it is told to stop.
type slowScreen struct{}

func (slowScreen) StreamPictures(ctx context.Context, _ int, sink capture.PictureSink) error {
	for left := 60; left > 0; time.Sleep(time.Second / 60) {
		sink.Frame((&capture.Frame{Width: 320, Height: 180, Captured: time.Now()}).Lease(nil))
		if ctx.Err() != nil {
			left--
		}
	}
	return nil
}

// labelEncoder writes whether a frame is the screen's or a placeholder, which alone has pixels.
type labelEncoder struct{ started bool }

func (e *labelEncoder) Encode(input encode.Input) (encode.Frame, error) {
	time.Sleep(15 * time.Millisecond)
	keyframe := input.Keyframe || !e.started
	e.started = true
	return encode.Frame{Units: [][]byte{[]byte(map[bool]string{true: "Ascreen", false: "Acard"}[input.Frame.Pix == nil])}, Keyframe: keyframe, Settled: true}, nil
}

func (e *labelEncoder) Reset(encode.VideoConfig) error { e.started = false; return nil }
func (*labelEncoder) SetBitrate(int) error             { return nil }
func (*labelEncoder) Close()                           {}

type labelBackend struct{}

func (labelBackend) Caps() encode.Caps {
	return encode.Caps{Name: "fake", Codecs: []codec.Codec{codec.H264}}
}

func (labelBackend) Open(context.Context, encode.VideoConfig) (encode.Video, error) {
	return &labelEncoder{}, nil
}

type recorder struct {
	viewer
	frames []send.VideoFrame
}

func (r *recorder) WriteVideo(p send.VideoFrame) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.frames = append(r.frames, p)
}

func (r *recorder) takeFrames() (got []send.VideoFrame) {
	r.mu.Lock()
	defer r.mu.Unlock()
	got, r.frames = r.frames, nil
	return got
}

func showsScreen(p send.VideoFrame) bool {
	return bytes.Contains(slices.Concat(p.Payloads...), []byte("screen"))
}

func runPipeline(t *testing.T, audio capture.SoundSource) (*Pipeline, *recorder) {
	t.Helper()
	return runPipelineOn(t, slowScreen{}, audio)
}

func runPipelineOn(t *testing.T, video capture.PictureSource, audio capture.SoundSource) (*Pipeline, *recorder) {
	t.Helper()
	s := New(Config{
		Config: plan.Config{FPS: 60, MinHeight: 180, MaxHeight: 180, MaxBitrate: 6e6, Cores: 2},
		Video:  video, Audio: audio, Log: slog.New(slog.DiscardHandler),
		Encoders: listed(labelBackend{}),
	})
	var running sync.WaitGroup
	running.Go(func() { s.Run(t.Context()) })
	t.Cleanup(running.Wait)
	r := &recorder{}
	r.rate.Store(20e6)
	r.Subscription = s.Subscribe(r, Options{Player: true})
	return s, r
}

func TestNoFrameOfTheSourceGetsOutOnceBlankIsSet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, r := runPipeline(t, nil)
		for phase := range 17 {
			time.Sleep(3*time.Second + time.Duration(phase)*time.Millisecond)
			s.SetBlank(true)
			if !slices.ContainsFunc(r.takeFrames(), showsScreen) || !s.SharedArea().Empty() {
				t.Fatalf("at phase %d, the screen was not showing before, or still is the shared area", phase)
			}
			time.Sleep(100 * time.Millisecond)
			if got := r.takeFrames(); len(got) == 0 || slices.ContainsFunc(got, showsScreen) {
				t.Fatalf("at phase %d, the viewer got %v", phase, got)
			}
			s.SetBlank(false)
		}
	})
}

func TestThePlaceholderDoesNotReferToAFrameThatWasHeldBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, r := runPipeline(t, nil)
		time.Sleep(time.Second)
		for r.takeFrames(); len(r.takeFrames()) == 0; {
			time.Sleep(time.Millisecond)
		}
		time.Sleep(8 * time.Millisecond) // halfway through the next
		s.SetBlank(true)
		time.Sleep(100 * time.Millisecond)
		if got := r.takeFrames(); len(got) == 0 || !got[0].Keyframe || showsScreen(got[0]) {
			t.Errorf("the viewer got %v", got)
		}
	})
}

type audioServer struct{ dead atomic.Bool }

func (s *audioServer) StreamSound(ctx context.Context, sink func([]int16)) error {
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		if s.dead.Load() {
			return errors.New("the sound server has gone")
		}
		sink(make([]int16, blockSamples))
	}
	return nil
}

func TestThereIsAWarningWhileTheAudioServerIsDead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &audioServer{}
		s, _ := runPipeline(t, server)
		for _, dead := range []bool{false, true, false} {
			server.dead.Store(dead)
			time.Sleep(2 * retryInterval)
			if got := s.Warnings(); strings.Contains(strings.Join(got, ""), "no sound: the sound server has gone") != dead {
				t.Errorf("with the server dead: %v, the warnings are %q", dead, got)
			}
		}
	})
}
