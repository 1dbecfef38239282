// Package media runs capture and the encoders, and hands the encoded frames to each subscriber.
//
// Video is captured once. A feed is one encoder and its goroutine, and package plan decides which feeds there are
// and who is on each. Nothing queues: a feed encodes the newest frame as soon as it is free, and skips those that it
// had no time for. Capture runs only while there is a subscriber or a preview.
package media

import (
	"context"
	"image"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/agent/internal/plan"
	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/internal/wake"
)

// Config is what to capture, and how to encode it.
type Config struct {
	Video capture.PictureSource
	Audio capture.SoundSource // may be nil

	// Config holds the limits until [Pipeline.SetLimits].
	plan.Config
	Encoders Encoders
	// IdleCores says how much of the machine's CPU has lately gone unused. It must not block. Without it, none has.
	IdleCores func(now time.Time) float64

	// OnCaptureChange says that [Pipeline.CaptureLost] or [Pipeline.ShowsCursor] has changed. It must not block, and may be nil.
	OnCaptureChange func()
	Log             *slog.Logger
}

// Pipeline owns capture and the feeds. It is safe for concurrent use.
type Pipeline struct {
	cfg     Config
	epoch   time.Time
	changed chan struct{}
	limits  atomic.Pointer[plan.Config]
	latest  atomic.Pointer[latestFrame] // nil until capture first runs

	restarting     sync.Mutex // held while blank or the limits change
	restartCapture context.CancelFunc
	// delivering is read-locked while video or audio is handed to the subscribers, and locked to change blank.
	delivering sync.RWMutex
	blank      atomic.Bool

	videoOutage, audioOutage outage
	slowOpen                 atomic.Int32
	showsCursor              atomic.Bool

	mu            sync.Mutex
	lastPreview   time.Time
	subscriptions []*Subscription // replaced, never changed in place
}

// New returns a pipeline that does nothing until it is run and has a subscriber.
func New(cfg Config) *Pipeline {
	p := &Pipeline{
		cfg: cfg, epoch: time.Now(), changed: make(chan struct{}, 1),
		videoOutage: outage{log: cfg.Log, lost: "the picture is lost; retrying", back: "the picture is back", onChange: cfg.OnCaptureChange},
		audioOutage: outage{log: cfg.Log, lost: "no sound; the picture streams without it", back: "the sound is back"},
	}
	p.limits.Store(&cfg.Config)
	return p
}

// Subscribe starts a consumer's stream, from a keyframe.
func (p *Pipeline) Subscribe(consumer Consumer, options Options) *Subscription {
	sub := &Subscription{
		pipeline: p, consumer: consumer, onChange: options.OnChange, log: options.Log, lastLogged: time.Now(),
		guest:    plan.Guest{Dedicated: options.Dedicated, Level: consumer.Level()},
		accepted: consumer.Codecs(), dedicated: options.Dedicated, reported: options.Decoders, keyframeInterval: options.KeyframeInterval,
		player: options.Player, ceiling: options.Ceiling, report: Report{Limit: plan.LimitNone},
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.subscriptions = append(slices.Clone(p.subscriptions), sub)
	wake.Nudge(p.changed)
	return sub
}

// CaptureLost reports that the video source has failed and is being retried. Subscribers also find this in their
// [Report], together with the state of their own encoder.
func (p *Pipeline) CaptureLost() bool { return p.videoOutage.active() }

// CaptureFailure is the cause of [Pipeline.CaptureLost], or nil.
func (p *Pipeline) CaptureFailure() error {
	if cause := p.videoOutage.cause.Load(); cause != nil {
		return *cause
	}
	return nil
}

// ShowsCursor reports whether the host's pointer is drawn in the video.
func (p *Pipeline) ShowsCursor() bool { return p.showsCursor.Load() }

// noteCursor is called only as often as feeds are planned, since a game may hide and show its pointer with every frame.
func (p *Pipeline) noteCursor(shown bool) {
	if p.showsCursor.Swap(shown) != shown && p.cfg.OnCaptureChange != nil {
		p.cfg.OnCaptureChange()
	}
}

// SharedArea is the part of the desktop that guests see. It is empty while they see none.
func (p *Pipeline) SharedArea() image.Rectangle {
	if latest := p.latest.Load(); latest != nil {
		return latest.area()
	}
	return image.Rectangle{}
}

func (p *Pipeline) remove(sub *Subscription) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.subscriptions = slices.DeleteFunc(slices.Clone(p.subscriptions), func(other *Subscription) bool { return other == sub })
	wake.Nudge(p.changed)
}

func (p *Pipeline) wanted() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.subscriptions) > 0 || time.Since(p.lastPreview) < previewLinger
}

func (p *Pipeline) subscribers() []*Subscription {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.subscriptions
}

// Run works until ctx ends.
func (p *Pipeline) Run(ctx context.Context) {
	for ctx.Err() == nil {
		if p.wanted() {
			p.stream(ctx)
			continue
		}
		select {
		case <-ctx.Done():
		case <-p.changed:
		}
	}
}

// stream captures and encodes until the last subscriber has gone.
func (p *Pipeline) stream(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	latest := &latestFrame{changed: p.changed, blank: &p.blank}
	p.latest.Store(latest)
	s := &scheduler{pipeline: p, latest: latest, planner: plan.New(*p.limits.Load()), feeds: map[*plan.Feed]*feed{}}
	s.workers.Go(func() { p.captureVideo(ctx, latest) })
	if p.cfg.Audio != nil {
		s.workers.Go(func() { p.captureAudio(ctx) })
	}
	s.run(ctx)
	stop()
	s.workers.Wait()
}
