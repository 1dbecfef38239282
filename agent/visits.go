package agent

import (
	"sync"
	"sync/atomic"
)

// visits tracks the open WebSockets, which an HTTP server forgets, and tells their guests of outages.
type visits struct {
	outage atomic.Bool
	open   sync.WaitGroup

	mu     sync.Mutex
	closed bool
	inside map[*visit]struct{}
}

// begin reports false once the host is stopping. Otherwise end must follow.
func (vs *visits) begin() bool {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	if !vs.closed {
		vs.open.Add(1)
	}
	return !vs.closed
}

func (vs *visits) end() { vs.open.Done() }

func (vs *visits) wait() {
	vs.mu.Lock()
	vs.closed = true
	vs.mu.Unlock()
	vs.open.Wait()
}

func (vs *visits) add(v *visit) {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	if vs.inside == nil {
		vs.inside = map[*visit]struct{}{}
	}
	vs.inside[v] = struct{}{}
}

func (vs *visits) remove(v *visit) {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	delete(vs.inside, v)
}

func (vs *visits) setOutage(lost bool) {
	vs.outage.Store(lost)
	vs.mu.Lock()
	defer vs.mu.Unlock()
	for v := range vs.inside {
		v.statusChanged()
	}
}

// streams returns each guest's figures by ID.
func (vs *visits) streams() map[string]Stream {
	vs.mu.Lock()
	defer vs.mu.Unlock()
	streams := make(map[string]Stream, len(vs.inside))
	for v := range vs.inside {
		streams[v.guest.ID] = v.stream()
	}
	return streams
}
