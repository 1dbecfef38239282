package agent

import (
	"log/slog"
	"sync"
)

// maxEventBacklog is over half a minute of four busy pads.
const maxEventBacklog = 1 << 14

// eventQueue keeps a slow reader of events from holding up play.
type eventQueue struct {
	waiting   chan Event
	log       *slog.Logger
	overflow  sync.Once
	listeners listeners

	mu     sync.RWMutex
	closed bool
}

func newEventQueue(log *slog.Logger) *eventQueue {
	return &eventQueue{waiting: make(chan Event, maxEventBacklog), log: log, listeners: listeners{pads: map[chan Event]bool{}}}
}

func (q *eventQueue) post(event Event) {
	q.listeners.post(event)
	q.mu.RLock()
	defer q.mu.RUnlock()
	if q.closed { // a control was used after the host stopped
		return
	}
	// Pad events give way first, so that they never crowd out a join or a leave.
	if _, isPad := event.(PadEvent); !isPad || len(q.waiting) < maxEventBacklog*3/4 {
		select {
		case q.waiting <- event:
			return
		default:
		}
	}
	q.overflow.Do(func() { q.log.Warn("events are not being read, so some are dropped") })
}

// deliver returns once the queue is closed and empty.
func (q *eventQueue) deliver(to func(Event)) {
	for event := range q.waiting {
		if to != nil {
			to(event)
		}
	}
}

func (q *eventQueue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	close(q.waiting)
}
