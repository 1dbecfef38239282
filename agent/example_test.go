package agent_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/capture"
)

// grey is the least that a game can be. The module's examples/host has motion, sound and pads.
type grey struct{}

func (grey) StreamPictures(ctx context.Context, _ int, sink capture.PictureSink) error {
	frame := &capture.Frame{Pix: make([]byte, 4*640*360), Stride: 4 * 640, Width: 640, Height: 360, Captured: time.Now()}
	for i := range frame.Pix {
		frame.Pix[i] = 0x80
	}
	sink.Frame(frame.Lease(nil))
	<-ctx.Done()
	return nil
}

func Example() {
	ctx, stop := context.WithCancel(context.Background())
	host, err := agent.Listen(agent.Config{
		Listen: "127.0.0.1:0", Console: "127.0.0.1:0", Pictures: grey{},
		OnEvent: func(event agent.Event) {
			if ready, ok := event.(agent.ReadyEvent); ok {
				fmt.Println("the play link is for", ready.Scope) // send ready.Play to your guests
				stop()
			}
		},
	})
	if err == nil {
		err = host.Run(ctx)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output: the play link is for this network only
}

func ExampleHost_SetRules() {
	host, err := agent.Listen(agent.Config{Listen: "127.0.0.1:0", Console: "127.0.0.1:0", Pictures: grey{}, Seats: 1})
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- host.Run(ctx) }()

	rules := agent.DefaultRules()
	rules.Turn, rules.InviteOnly = 2*time.Minute, true
	fmt.Println(host.SetRules(rules), host.Room().Rules.Turn)
	rules.Turn = time.Millisecond
	fmt.Println(host.SetRules(rules))

	stop()
	if err := <-done; err != nil {
		log.Fatal(err)
	}
	// Output:
	// <nil> 2m0s
	// the turn length is 1ms; it must be 0 or from 1s to 24h
}
