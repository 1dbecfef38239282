package platform

import (
	"context"
	"image"
	"sync/atomic"

	"github.com/passpad/passpad/capture"
)

// areaTracker passes a screen's video on, and notes where on the desktop each frame comes from, so that guests' keys and
// mouse can be kept to what they see.
type areaTracker struct {
	source capture.PictureSource
	last   atomic.Pointer[image.Rectangle]
}

// area is empty while the screen is not streamed: it is unplugged, or guests see the placeholder.
func (s *areaTracker) area() image.Rectangle {
	if last := s.last.Load(); last != nil {
		return *last
	}
	return image.Rectangle{}
}

func (s *areaTracker) StreamPictures(ctx context.Context, fps int, sink capture.PictureSink) error {
	defer s.last.Store(nil)
	return s.source.StreamPictures(ctx, fps, areaSink{sink, s})
}

type areaSink struct {
	capture.PictureSink
	tracker *areaTracker
}

func (s areaSink) Frame(frame *capture.Frame) {
	if area := image.Rect(0, 0, frame.Width, frame.Height).Add(frame.Origin); area != s.tracker.area() {
		changed := area // so that only a change allocates
		s.tracker.last.Store(&changed)
	}
	s.PictureSink.Frame(frame)
}
