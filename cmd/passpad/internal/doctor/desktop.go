package doctor

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync/atomic"

	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/driver"
	"github.com/passpad/passpad/gamepad"
)

func checkDisplay(ctx context.Context) (string, error) {
	screen, err := capture.OpenScreen("", 0)
	if err != nil {
		return "", err
	}
	ctx, done := context.WithTimeout(ctx, patience)
	defer done()
	sink := &firstFrame{done: done}
	if err := screen.StreamPictures(ctx, 60, sink); err != nil {
		return "", err
	}
	size := sink.size.Load()
	if size == nil {
		return "", errors.New("the display sent no picture\nCheck that DISPLAY names a running X server on this machine")
	}
	return fmt.Sprintf("grabbed a picture of %dx%d", size.X, size.Y), nil
}

type firstFrame struct {
	size atomic.Pointer[image.Point]
	done func()
}

func (f *firstFrame) Frame(frame *capture.Frame) {
	f.size.Store(&image.Point{frame.Width, frame.Height})
	frame.Release()
	f.done()
}

func (*firstFrame) Cursor(capture.Cursor) {}

func checkSound(ctx context.Context) (string, error) {
	const enough = capture.SampleRate * capture.Channels / 5
	ctx, done := context.WithTimeout(ctx, patience)
	defer done()
	var count atomic.Int64
	var heard atomic.Bool
	err := capture.DefaultOutput().StreamSound(ctx, func(samples []int16) {
		for _, sample := range samples {
			heard.CompareAndSwap(false, sample != 0)
		}
		if count.Add(int64(len(samples))) >= enough {
			done()
		}
	})
	switch {
	case err != nil:
		return "", err
	case count.Load() < enough:
		return "", errors.New("the default output sent no sound\nChoose a working one: pactl list short sinks, then pactl set-default-sink NAME")
	case heard.Load():
		return "recorded the default output, which is playing", nil
	}
	return "recorded the default output, which is silent now", nil
}

func checkPads(context.Context) (string, error) {
	pads, err := driver.OpenPads()
	if err != nil {
		return "", err
	}
	pad, err := pads.Plug(1, func(driver.Feedback) {})
	if err != nil {
		return "", err
	}
	// Well inside any dead zone, since a running game may pick the pad up.
	if err := errors.Join(pad.Apply(gamepad.State{LX: 100}), pad.Close()); err != nil {
		return "", err
	}
	return "plugged, moved and unplugged a virtual controller", nil
}
