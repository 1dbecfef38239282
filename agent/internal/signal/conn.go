package signal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"golang.org/x/time/rate"
)

const (
	maxMessageBytes   = 32 << 10 // a browser's answer is about 3 KB
	messagesPerSecond = 20
	messageBurst      = 100
	heartbeat         = 15 * time.Second
	writeTimeout      = 5 * time.Second
	farewellTimeout   = 500 * time.Millisecond
)

// ErrGone means that the page closed its socket, or stopped answering.
var ErrGone = errors.New("the page has gone")

// Conn is one page's WebSocket.
type Conn struct {
	socket   *websocket.Conn
	unread   io.Reader
	incoming chan Message
	failed   chan error
	gone     chan struct{}
	closing  context.CancelFunc
	abort    context.CancelFunc
	workers  sync.WaitGroup
}

// Accept upgrades a request from the host's own page. On failure it has answered the request.
func Accept(w http.ResponseWriter, r *http.Request) (*Conn, error) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1) // read has its own, so that the page is told why
	c := &Conn{socket: socket, incoming: make(chan Message), failed: make(chan error, 1), gone: make(chan struct{})}
	alive, abort := context.WithCancel(context.WithoutCancel(r.Context()))
	open, closing := context.WithCancel(alive)
	c.abort, c.closing = abort, closing
	c.workers.Go(func() {
		c.failed <- c.deliver(alive, open.Done())
		for c.nextMessage(alive) {
			// Closing with unread data would reset the socket, and lose the refusal.
		}
		close(c.gone)
	})
	c.workers.Go(func() { c.keepAlive(alive) })
	return c, nil
}

// Incoming yields the page's messages in order.
func (c *Conn) Incoming() <-chan Message { return c.incoming }

// Failed yields why no more will come: [ErrGone] or a [*Refusal].
func (c *Conn) Failed() <-chan error { return c.failed }

// Send writes a message. Its error is [ErrGone].
func (c *Conn) Send(ctx context.Context, message Outgoing) error {
	// Not ctx's own end: that would cut the socket before the page has been told why.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	if c.socket.Write(ctx, websocket.MessageText, Marshal(message)) != nil {
		return ErrGone
	}
	return nil
}

// Close tells the page the reason, if there is one, and gives it a moment to hang up first.
func (c *Conn) Close(ctx context.Context, reason *Refusal) {
	c.closing()
	deadline := time.AfterFunc(farewellTimeout, c.abort)
	if reason != nil && c.Send(ctx, reason) == nil {
		<-c.gone
	}
	deadline.Stop()
	c.abort()
	_ = c.socket.CloseNow()
	c.workers.Wait()
}

func (c *Conn) deliver(ctx context.Context, closing <-chan struct{}) error {
	budget := rate.NewLimiter(messagesPerSecond, messageBurst)
	for {
		message, err := c.read(ctx)
		if err != nil {
			return err
		}
		if !budget.Allow() {
			return Malformed(fmt.Sprintf("more than %d came in a second", messagesPerSecond))
		}
		select {
		case c.incoming <- message:
		case <-closing:
			return ErrGone
		}
	}
}

func (c *Conn) read(ctx context.Context) (Message, error) {
	if !c.nextMessage(ctx) {
		return Message{}, ErrGone
	}
	data, err := io.ReadAll(io.LimitReader(c.unread, maxMessageBytes+1))
	if err != nil {
		return Message{}, ErrGone
	}
	if len(data) > maxMessageBytes {
		return Message{}, Malformed(fmt.Sprintf("it is over %d KB", maxMessageBytes>>10))
	}
	return Parse(data)
}

// nextMessage skips what is left of one message, and waits for the start of another.
func (c *Conn) nextMessage(ctx context.Context) bool {
	if c.unread != nil {
		_, _ = io.Copy(io.Discard, c.unread)
	}
	var err error
	_, c.unread, err = c.socket.Reader(ctx)
	return err == nil
}

func (c *Conn) keepAlive(ctx context.Context) {
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		wait, cancel := context.WithTimeout(ctx, heartbeat)
		err := c.socket.Ping(wait)
		cancel()
		if err != nil {
			c.abort()
		}
	}
}
