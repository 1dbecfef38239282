package signal

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/passpad/passpad/internal/wake"
)

const (
	messagesPerSecond = 20
	messageBurst      = 100
	maxUnsent         = 2 * MaxCandidates
	beatInterval      = 15 * time.Second
	deadAfter         = 30 * time.Second
	silenceStep       = 5 * time.Second
	farewellTimeout   = 500 * time.Millisecond
)

// ErrGone means that the page closed its socket or its connection, or stopped answering.
var ErrGone = errors.New("the page has gone")

// Conn is one page's socket, with its limits and its heartbeat.
type Conn struct {
	socket   Socket
	incoming chan Message
	outgoing chan Outgoing
	failed   chan error
	closing  chan struct{}
	abort    context.CancelFunc
	workers  sync.WaitGroup
}

// Open takes over a socket, until [Conn.Close].
func Open(ctx context.Context, socket Socket) *Conn {
	// Not ctx's own end: that would cut the socket before the page has been told why.
	alive, abort := context.WithCancel(context.WithoutCancel(ctx))
	c := &Conn{
		socket: socket, abort: abort, closing: make(chan struct{}),
		incoming: make(chan Message), outgoing: make(chan Outgoing, maxUnsent), failed: make(chan error, 1),
	}
	c.workers.Go(func() {
		defer abort()
		err := c.deliver(alive)
		c.failed <- err
		// Closing with unread data would reset the socket, and lose the refusal.
		for gone := errors.Is(err, ErrGone); !gone; gone = err != nil {
			_, err = socket.Read(alive)
		}
	})
	c.workers.Go(func() { c.write(alive) })
	return c
}

// Incoming yields the page's messages in order.
func (c *Conn) Incoming() <-chan Message { return c.incoming }

// Failed yields why no more will come: [ErrGone] or a [*Refusal].
func (c *Conn) Failed() <-chan error { return c.failed }

// Send queues a message. A page that reads none is cut off.
func (c *Conn) Send(message Outgoing) {
	select {
	case c.outgoing <- message:
	default:
		c.abort()
	}
}

// Beat tells the page at once that the host is there, as it is told every so often anyway.
func (c *Conn) Beat() { c.Send(heartbeat{int(beatInterval.Seconds())}) }

// Close tells the page the reason, if there is one, and gives it a moment to hang up first.
func (c *Conn) Close(reason *Refusal) {
	close(c.closing)
	if reason == nil {
		c.abort()
	} else {
		c.Send(reason)
		defer time.AfterFunc(farewellTimeout, c.abort).Stop()
	}
	c.workers.Wait()
	c.socket.Close()
}

func (c *Conn) deliver(ctx context.Context) error {
	budget := rate.NewLimiter(messagesPerSecond, messageBurst)
	for {
		// Only time in which the host listens counts as the page's silence.
		stop := wake.AfterRunning(deadAfter, silenceStep, c.abort)
		data, err := c.socket.Read(ctx)
		stop()
		switch {
		case err != nil:
			return ErrGone
		case len(data) > MaxMessageBytes:
			return ErrTooLarge
		case !budget.Allow():
			return Malformed(fmt.Sprintf("more than %d came in a second", messagesPerSecond))
		}
		message, err := Parse(data)
		if err != nil {
			return err
		}
		if message.Type != beat {
			select {
			case c.incoming <- message:
			case <-c.closing:
			case <-ctx.Done():
				return ErrGone
			}
		}
	}
}

// write beats in JSON, since a page cannot see a WebSocket's own pings.
func (c *Conn) write(ctx context.Context) {
	ticker := time.NewTicker(beatInterval)
	defer ticker.Stop()
	for {
		var message Outgoing = heartbeat{int(beatInterval.Seconds())}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case message = <-c.outgoing:
		}
		if c.socket.Write(ctx, Marshal(message)) != nil {
			c.abort()
		}
	}
}
