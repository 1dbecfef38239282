package hubwire

import (
	"context"
	"sync"
	"time"

	"github.com/passpad/passpad/internal/wake"
)

const (
	writeTimeout = 10 * time.Second
	// Overhead is what a message counts for beyond its bytes, so that limits in bytes also bound tiny ones.
	Overhead = 256
)

// Outbox queues a socket's messages, so that nobody waits for a slow reader. It is safe for concurrent use.
type Outbox struct {
	limit int
	wake  chan struct{}

	mu       sync.Mutex
	queue    [][]byte
	bytes    int
	finished bool
}

// NewOutbox holds up to limit bytes.
func NewOutbox(limit int) *Outbox { return &Outbox{limit: limit, wake: make(chan struct{}, 1)} }

// Offer reports false if the message does not fit.
func (o *Outbox) Offer(message []byte) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.bytes+len(message) <= o.limit && o.add(message)
}

// Insist goes over the limit. It is for a message that follows once from one that fitted.
func (o *Outbox) Insist(message []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.add(message)
}

// Finish queues the last message, which may be empty for none. Only the first call counts.
func (o *Outbox) Finish(last []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.add(last)
	o.finished = true
}

func (o *Outbox) add(message []byte) bool {
	if o.finished {
		return false
	}
	if len(message) > 0 {
		o.queue, o.bytes = append(o.queue, message), o.bytes+len(message)+Overhead
	}
	wake.Nudge(o.wake)
	return true
}

// Drain writes messages in order until the last is out, a write fails or ctx ends.
func (o *Outbox) Drain(ctx context.Context, write func(context.Context, []byte) error) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-o.wake:
		}
		o.mu.Lock()
		batch, finished := o.queue, o.finished
		o.queue = nil
		o.mu.Unlock()
		for _, message := range batch {
			timed, cancel := context.WithTimeout(ctx, writeTimeout)
			err := write(timed, message)
			cancel()
			if err != nil {
				return
			}
			o.mu.Lock()
			o.bytes -= len(message) + Overhead
			o.mu.Unlock()
		}
		if finished {
			return
		}
	}
}
