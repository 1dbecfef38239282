// Package feed captures once and encodes for every consumer. A feed is one encoder at one size and rate.
//
// Nothing waits: a feed encodes the newest frame as soon as it is free, and frames that it had no time for are
// skipped before they are encoded. Capture runs only while there is a consumer.
package feed

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/passpad/passpad/agent/internal/send"
	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/encode"
)

// Config is what to capture, and the ceilings on encoding it.
type Config struct {
	Pictures capture.PictureSource
	Sound    capture.SoundSource // may be nil

	FPS, MaxHeight, MaxBitrate int
	// Preset is an x264 preset, or [AutoPreset].
	Preset string
	Cores  int

	NewEncoder func(encode.VideoConfig) (encode.Video, error)
	// OnOutage says that the picture has been lost, or is back.
	OnOutage func(lost bool)
	Log      *slog.Logger
}

// Consumer is a guest, or anything else that takes the stream. Its methods do not block.
type Consumer interface {
	Picture(send.Picture)
	Sound(send.Sound)
}

// Studio owns capture and the feeds.
type Studio struct {
	cfg     Config
	epoch   time.Time
	changed chan struct{}

	mu        sync.Mutex
	consumers []Consumer // replaced, never changed in place
	feed      *feed      // nil while idle
}

// NewStudio returns a studio that does nothing until it is run and has a consumer.
func NewStudio(cfg Config) *Studio {
	return &Studio{cfg: cfg, epoch: time.Now(), changed: make(chan struct{}, 1)}
}

// Add starts a consumer's stream, from a keyframe.
func (s *Studio) Add(consumer Consumer) {
	s.mu.Lock()
	if !slices.Contains(s.consumers, consumer) {
		s.consumers = append(slices.Clone(s.consumers), consumer)
	}
	s.mu.Unlock()
	nudge(s.changed)
	s.RequestKeyframe()
}

// Remove ends a consumer's stream.
func (s *Studio) Remove(consumer Consumer) {
	s.mu.Lock()
	s.consumers = slices.DeleteFunc(slices.Clone(s.consumers), func(c Consumer) bool { return c == consumer })
	s.mu.Unlock()
	nudge(s.changed)
}

// RequestKeyframe asks for a keyframe soon. A burst of requests costs one.
func (s *Studio) RequestKeyframe() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.feed != nil {
		s.feed.requestKeyframe()
	}
}

func (s *Studio) audience() []Consumer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.consumers
}

// Run works until ctx ends.
func (s *Studio) Run(ctx context.Context) {
	for s.awaitAudience(ctx, true) {
		s.broadcast(ctx)
	}
}

func (s *Studio) awaitAudience(ctx context.Context, present bool) bool {
	for ctx.Err() == nil && (len(s.audience()) > 0) != present {
		select {
		case <-ctx.Done():
		case <-s.changed:
		}
	}
	return ctx.Err() == nil
}

// broadcast captures and encodes until the last consumer has gone.
func (s *Studio) broadcast(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	var workers sync.WaitGroup
	feed := newFeed(s.cfg, s.audience)
	stage := &stage{wake: feed.wake}
	s.setFeed(feed)
	workers.Go(func() { feed.run(ctx, stage) })
	workers.Go(func() { s.capturePictures(ctx, stage) })
	if s.cfg.Sound != nil {
		workers.Go(func() { s.captureSound(ctx) })
	}
	s.awaitAudience(ctx, false)
	s.setFeed(nil)
	stop()
	workers.Wait()
	stage.clear()
}

func (s *Studio) setFeed(f *feed) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.feed = f
}

func nudge(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
