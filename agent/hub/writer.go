package hub

import (
	"context"
	"sync"
	"time"

	"github.com/passpad/passpad/agent/internal/hubwire"
	"github.com/passpad/passpad/internal/wake"
)

// closeDelay lets the other end close first. Closing with unread data would lose the last message.
const closeDelay = 500 * time.Millisecond

// withWriter calls read, and meanwhile writes out to the same socket. The context of read ends closeDelay after out
// is finished.
func withWriter(ctx context.Context, out *hubwire.SendQueue, write func(context.Context, []byte) error, read func(context.Context)) {
	var writer sync.WaitGroup
	defer writer.Wait()
	running, cancel := context.WithCancel(ctx)
	defer cancel()
	writer.Go(func() {
		defer cancel()
		out.Drain(running, write)
		wake.Sleep(running, closeDelay)
	})
	read(running)
}

// discard reads on until the other end closes or ctx ends, so that nothing is left unread.
func discard[M any](ctx context.Context, read func(context.Context) (M, error)) {
	for {
		if _, err := read(ctx); err != nil {
			return
		}
	}
}
