package share

import (
	"context"
	"errors"
	"sync"

	"github.com/passpad/passpad/capture"
)

var errNothingToShow = errors.New("the shared window is minimised or closed, or nothing is chosen")

// slot holds a source that can be replaced while it streams.
type slot[S any] struct {
	mu     sync.Mutex
	source S
	tenure context.Context // ends when source is replaced
	end    context.CancelFunc
}

// set returns once nothing more of the old source can be delivered.
func (s *slot[S]) set(source S) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.end != nil {
		s.end()
	}
	s.source = source
	s.tenure, s.end = context.WithCancel(context.Background())
}

// gate runs a delivery, unless its source has been replaced.
type gate func(deliver func()) (delivered bool)

// stream runs each source in turn, until ctx ends or one fails.
func (s *slot[S]) stream(ctx context.Context, run func(context.Context, S, gate) error) error {
	for ctx.Err() == nil {
		s.mu.Lock()
		source, tenure := s.source, s.tenure
		s.mu.Unlock()
		turn, end := context.WithCancel(ctx)
		unlink := context.AfterFunc(tenure, end)
		err := run(turn, source, func(deliver func()) bool {
			s.mu.Lock()
			defer s.mu.Unlock()
			if tenure.Err() != nil {
				return false
			}
			deliver()
			return true
		})
		unlink()
		end()
		if err != nil {
			return err
		}
	}
	return nil
}

// StreamPictures waits while there is nothing to show, and fails when what it was showing goes.
func (s *Share) StreamPictures(ctx context.Context, fps int, sink capture.PictureSink) error {
	showing := false
	return s.pictures.stream(ctx, func(ctx context.Context, source capture.PictureSource, pass gate) error {
		if source != nil {
			showing = true
			sink.Cursor(capture.Cursor{})
			return source.StreamPictures(ctx, fps, gatedSink{sink, pass})
		}
		if showing {
			return errNothingToShow
		}
		<-ctx.Done()
		return nil
	})
}

type gatedSink struct {
	sink capture.PictureSink
	pass gate
}

func (g gatedSink) Frame(frame *capture.Frame) {
	if !g.pass(func() { g.sink.Frame(frame) }) {
		frame.Release()
	}
}

func (g gatedSink) Cursor(cursor capture.Cursor) { g.pass(func() { g.sink.Cursor(cursor) }) }

// StreamSound implements [capture.SoundSource].
func (s *Share) StreamSound(ctx context.Context, sink func(samples []int16)) error {
	return s.sound.stream(ctx, func(ctx context.Context, source capture.SoundSource, pass gate) error {
		return source.StreamSound(ctx, func(samples []int16) { pass(func() { sink(samples) }) })
	})
}
