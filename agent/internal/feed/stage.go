package feed

import (
	"sync"

	"github.com/passpad/passpad/capture"
)

// shot is what is showing. The counts tell a feed what has changed since it last looked.
type shot struct {
	frame           *capture.Frame
	cursor          capture.Cursor
	frames, cursors int
}

// stage holds only the newest shot, between capture and the feeds.
type stage struct {
	wake chan<- struct{}

	mu     sync.Mutex
	newest shot
}

func (s *stage) Frame(frame *capture.Frame) {
	s.mu.Lock()
	stale := s.newest.frame
	s.newest.frame = frame
	s.newest.frames++
	s.mu.Unlock()
	nudge(s.wake)
	if stale != nil {
		stale.Release()
	}
}

func (s *stage) Cursor(cursor capture.Cursor) {
	s.mu.Lock()
	s.newest.cursor = cursor
	s.newest.cursors++
	s.mu.Unlock()
	nudge(s.wake)
}

func (s *stage) clear() { s.Frame(nil) }

// take returns the newest shot, with a lease on its frame if there is one.
func (s *stage) take() shot {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.newest.frame != nil {
		s.newest.frame.Retain()
	}
	return s.newest
}
