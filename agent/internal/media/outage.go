package media

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"
)

const retryInterval = time.Second

// outage tracks the failure of capture or of one encoder, and logs it once however often it is retried.
type outage struct {
	log      *slog.Logger
	lost     string
	back     string
	onChange func()                // may be nil
	cause    atomic.Pointer[error] // nil while all is well
}

func (o *outage) active() bool { return o.cause.Load() != nil }

func (o *outage) begin(cause error) {
	if o.cause.Swap(&cause) == nil {
		o.log.Warn(o.lost, "cause", cause)
		o.notify()
	}
}

func (o *outage) end() {
	if o.cause.Swap(nil) != nil {
		o.log.Info(o.back)
		o.notify()
	}
}

// clear ends the outage of something that is no longer needed, without logging a recovery.
func (o *outage) clear() {
	if o.cause.Swap(nil) != nil {
		o.notify()
	}
}

func (o *outage) notify() {
	if o.onChange != nil {
		o.onChange()
	}
}

// retry calls run until ctx ends, starting it again whenever it fails.
func (o *outage) retry(ctx context.Context, run func() error) {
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
