// This is a whole game on passpad's host SDK: each guest's left stick moves a square, and A hums and rumbles.
//
//	go run -tags extlib ./examples/host
package main

import (
	"context"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"log"
	"maps"
	"math"
	"os"
	"os/signal"
	"sync"
	"time"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/driver"
	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/haptics"
)

const width, height, square = 640, 360, 40

func main() {
	listen := flag.String("listen", "127.0.0.1:47800", "the guests' address")
	flag.Parse()
	g := &game{pads: map[int]gamepad.State{}}
	host, err := agent.Listen(agent.Config{
		Listen: *listen, Console: "127.0.0.1:0", Game: "Squares", Pictures: g, Sound: g, Pads: g,
		OnEvent: func(event agent.Event) { fmt.Printf("%s\n", agent.MarshalEvent(event)) },
	})
	if err == nil {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		err = host.Run(ctx)
		stop()
	}
	if err != nil {
		log.Fatal(err)
	}
}

type game struct {
	mu   sync.Mutex
	pads map[int]gamepad.State // by seat
}

func (g *game) held() map[int]gamepad.State {
	g.mu.Lock()
	defer g.mu.Unlock()
	return maps.Clone(g.pads)
}

// StreamPictures runs only while someone watches.
func (g *game) StreamPictures(ctx context.Context, fps int, sink capture.PictureSink) error {
	return every(ctx, time.Second/time.Duration(fps), func() {
		// A frame's bytes are blue, green, red and one unused.
		picture := image.NewRGBA(image.Rect(0, 0, width, height))
		for seat, pad := range g.held() {
			at := image.Pt((width-square)/2+int(pad.LX)/128, (height-square)/2-int(pad.LY)/256)
			colour := image.NewUniform(color.RGBA{R: uint8(60 * seat), G: 220, B: uint8(255 - 60*seat)})
			draw.Draw(picture, image.Rect(0, 0, square, square).Add(at), colour, image.Point{}, draw.Src)
		}
		frame := &capture.Frame{Pix: picture.Pix, Stride: picture.Stride, Width: width, Height: height, Captured: time.Now(), Damage: picture.Rect}
		sink.Frame(frame.Lease(nil))
	})
}

// StreamSound gives 10 ms at a time, which holds whole waves of 200 Hz.
func (g *game) StreamSound(ctx context.Context, sink func([]int16)) error {
	samples := make([]int16, capture.Channels*capture.SampleRate/100)
	return every(ctx, 10*time.Millisecond, func() {
		loudness := 0.0
		for _, pad := range g.held() {
			if pad.Buttons&gamepad.A != 0 {
				loudness = 4000
			}
		}
		for i := range samples {
			samples[i] = int16(loudness * math.Sin(2*math.Pi*200*float64(i/capture.Channels)/capture.SampleRate))
		}
		sink(samples)
	})
}

func every(ctx context.Context, interval time.Duration, act func()) error {
	for tick := time.Tick(interval); ; act() {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
	}
}

// Plug is called at a seat's first input.
func (g *game) Plug(seat int, feedback func(driver.Feedback)) (driver.Pad, error) {
	return pad{g, seat, feedback}, nil
}

type pad struct {
	*game
	seat     int
	feedback func(driver.Feedback)
}

func (p pad) Apply(state gamepad.State) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pads[p.seat] = state
	var motors haptics.Motors
	if state.Buttons&gamepad.A != 0 {
		motors.Weak = math.MaxUint16 / 2
	}
	p.feedback(driver.Feedback{Motors: motors})
	return nil
}

func (pad) Close() error { return nil }
