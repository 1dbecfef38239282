package feed

import (
	"context"
	"image"
	"time"

	"golang.org/x/image/draw"

	"github.com/passpad/passpad/internal/wake"
)

const (
	// peekLasts keeps capture running between a preview's pictures.
	peekLasts = 2 * time.Second
	peekRetry = 20 * time.Millisecond
)

// WarmUp runs capture for a moment, so that there is a frame for one who is about to want it.
func (s *Studio) WarmUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastPeek = time.Now()
	wake.Nudge(s.changed)
}

// Peek returns what guests see now, at no more than a width. It starts capture if need be, but no encoder.
func (s *Studio) Peek(ctx context.Context, width int) (image.Image, error) {
	for {
		s.WarmUp()
		if stage := s.stage.Load(); stage != nil {
			if shot := stage.take(); shot.frame != nil {
				defer shot.frame.Release()
				return shot.shrink(width), nil
			}
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(peekRetry):
		}
	}
}

func (s shot) shrink(width int) image.Image {
	full := &image.RGBA{Pix: s.frame.Pix, Stride: s.frame.Stride, Rect: image.Rectangle{Max: s.size()}}
	width = min(width, s.frame.Width)
	scale := func(r image.Rectangle) image.Rectangle {
		return image.Rectangle{r.Min.Mul(width).Div(s.frame.Width), r.Max.Mul(width).Div(s.frame.Width)}
	}
	small := image.NewRGBA(scale(full.Rect))
	draw.ApproxBiLinear.Scale(small, small.Rect, full, full.Rect, draw.Src, nil)
	for p := small.Pix; len(p) > 0; p = p[4:] {
		p[0], p[2], p[3] = p[2], p[0], 0xff
	}
	if cursor := s.cursor.Image; cursor != nil {
		draw.ApproxBiLinear.Scale(small, scale(image.Rectangle{Max: cursor.Rect.Size()}.Add(s.cursor.At)), cursor, cursor.Rect, draw.Over, nil)
	}
	return small
}
