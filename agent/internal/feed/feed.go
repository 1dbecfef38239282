package feed

import (
	"context"
	"image"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/agent/internal/send"
	"github.com/passpad/passpad/encode"
)

const maxThreads = 4

// feed is one encoder and its goroutine.
type feed struct {
	cfg      Config
	audience func() []Consumer
	wake     chan struct{}
	keyframe atomic.Bool

	cadence cadence
	presets presetChooser
	outage  outage
	seen    shot
	encoder encode.Video
	opened  encode.VideoConfig
}

func newFeed(cfg Config, audience func() []Consumer) *feed {
	return &feed{
		cfg: cfg, audience: audience, wake: make(chan struct{}, 1),
		cadence: cadence{interval: time.Second / time.Duration(cfg.FPS)},
		outage:  outage{log: cfg.Log, lost: "the picture cannot be encoded; retrying", back: "the picture is encoded again", onChange: cfg.OnOutage},
	}
}

func (f *feed) requestKeyframe() {
	f.keyframe.Store(true)
	nudge(f.wake)
}

func (f *feed) run(ctx context.Context, stage *stage) {
	f.outage.persist(ctx, func() error {
		defer f.closeEncoder()
		timer := time.NewTimer(0)
		defer timer.Stop()
		for {
			select {
			case <-ctx.Done():
				return nil
			case <-f.wake:
			case <-timer.C:
			}
			wait, err := f.step(stage.take())
			if err != nil {
				return err
			}
			timer.Reset(wait)
		}
	})
}

// step encodes a shot if that is due, and returns how long to wait for the next change.
func (f *feed) step(shot shot) (time.Duration, error) {
	if shot.frame == nil {
		return time.Hour, nil
	}
	defer shot.frame.Release()
	if f.keyframe.Swap(false) {
		f.cadence.keyframeWanted = true
	}
	changed := change{frame: shot.frames != f.seen.frames, cursor: shot.cursors != f.seen.cursors}
	now := time.Now()
	if due := f.cadence.due(changed); due.After(now) {
		return due.Sub(now), nil
	}
	if err := f.encode(shot, changed, now); err != nil {
		return 0, err
	}
	return time.Until(f.cadence.due(change{})), nil
}

func (f *feed) encode(shot shot, changed change, now time.Time) error {
	if err := f.prepare(image.Pt(shot.frame.Width, shot.frame.Height)); err != nil {
		return err
	}
	encoded, err := f.encoder.Encode(shot.frame, shot.cursor, f.cadence.keyframeDue(now))
	if err != nil {
		return err
	}
	picture := send.Picture{Payloads: send.Cut(encoded.NALs), Keyframe: encoded.Keyframe, Captured: now}
	if changed.frame && now.Sub(shot.frame.Captured) < firstRepeat {
		picture.Captured = shot.frame.Captured
	}
	for _, consumer := range f.audience() {
		consumer.Picture(picture)
	}
	if changed.frame && !encoded.Keyframe {
		f.presets.observe(time.Since(now), now)
	}
	f.seen = shot
	f.cadence.encoded(changed, encoded.Keyframe, now)
	f.outage.end()
	return nil
}

// prepare opens a new encoder when the size or the preset has changed.
func (f *feed) prepare(source image.Point) (err error) {
	size := fit(source, f.cfg.MaxHeight)
	want := encode.VideoConfig{
		Width: size.X, Height: size.Y, FPS: f.cfg.FPS, Bitrate: f.cfg.MaxBitrate, Preset: f.cfg.Preset,
		Threads: min(max(1, f.cfg.Cores/2), maxThreads), // the game needs the rest
	}
	if want.Preset == AutoPreset {
		want.Preset = f.presets.preset()
	}
	if f.encoder != nil && want == f.opened {
		return nil
	}
	f.closeEncoder()
	f.encoder, err = f.cfg.NewEncoder(want)
	f.opened = want
	return err
}

func (f *feed) closeEncoder() {
	if f.encoder != nil {
		f.encoder.Close()
		f.encoder = nil
	}
}
