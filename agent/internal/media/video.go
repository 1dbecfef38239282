package media

import (
	"context"
	"time"

	"github.com/passpad/passpad/capture"
)

// placeholderAfter is how long a source has to give its first frame.
const placeholderAfter = time.Second

// outageSink ends an outage at the first frame.
type outageSink struct {
	*latestFrame
	outage *outage
}

func (w outageSink) Frame(frame *capture.Frame) {
	w.latestFrame.Frame(frame)
	w.outage.end()
}

func (p *Pipeline) captureVideo(ctx context.Context, latest *latestFrame) {
	watch := &p.videoOutage
	defer watch.clear()
	defer latest.Frame(nil)
	for ctx.Err() == nil {
		ctx, blank := p.untilRestart(ctx)
		if blank {
			watch.clear()
			latest.showPlaceholder(blankText, true)
			<-ctx.Done()
			continue
		}
		watch.retry(ctx, func() error {
			late := make(chan struct{})
			timer := time.AfterFunc(placeholderAfter, func() {
				defer close(late)
				latest.showPlaceholder(waitingText, false)
			})
			err := p.cfg.Video.StreamPictures(capture.WithLog(ctx, p.cfg.Log), p.limits.Load().FPS, outageSink{latest, watch})
			if !timer.Stop() {
				<-late
			}
			if ctx.Err() == nil { // do not keep showing the last frame of a lost source
				latest.showPlaceholder(waitingText, true)
			}
			return err
		})
	}
}
