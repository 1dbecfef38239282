package feed

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/capture"
)

const retryInterval = time.Second

// outage reports a failing stage once, however often it is retried.
type outage struct {
	log      *slog.Logger
	lost     string
	back     string
	onChange func(lost bool) // may be nil
	down     atomic.Bool
}

func (o *outage) begin(cause error) {
	if !o.down.Swap(true) {
		o.log.Warn(o.lost, "cause", cause)
		o.announce(true)
	}
}

func (o *outage) end() {
	if o.down.Swap(false) {
		o.log.Info(o.back)
		o.announce(false)
	}
}

// abandon withdraws the notice of a stage that is no longer needed.
func (o *outage) abandon() {
	if o.down.Swap(false) {
		o.announce(false)
	}
}

func (o *outage) announce(lost bool) {
	if o.onChange != nil {
		o.onChange(lost)
	}
}

// persist runs a stage until ctx ends, starting it again whenever it fails.
func (o *outage) persist(ctx context.Context, run func() error) {
	for {
		err := run()
		if ctx.Err() != nil {
			return
		}
		o.begin(err)
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryInterval):
		}
	}
}

// watchedStage ends an outage at the first frame.
type watchedStage struct {
	*stage
	outage *outage
}

func (w watchedStage) Frame(frame *capture.Frame) {
	w.stage.Frame(frame)
	w.outage.end()
}

func (s *Studio) capturePictures(ctx context.Context, stage *stage) {
	watch := &outage{log: s.cfg.Log, lost: "the picture is lost; retrying", back: "the picture is back", onChange: s.cfg.OnOutage}
	defer watch.abandon()
	watch.persist(ctx, func() error {
		defer stage.clear() // a newcomer is never shown what a lost source left behind
		return s.cfg.Pictures.StreamPictures(ctx, s.cfg.FPS, watchedStage{stage, watch})
	})
}
