package cluster

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/passpad/passpad/agent/internal/hubwire"
	"github.com/passpad/passpad/internal/wake"
)

const (
	maxUnsentBytes = 16 << 20
	rejoinPause    = 250 * time.Millisecond
	// A hub writes to itself this often, and so knows by silence that its subscription is dead.
	echoInterval = time.Second
	deadAfter    = 5 * time.Second
)

type letter struct {
	to   string
	body []byte
}

type outbox struct {
	wake chan struct{}

	mu      sync.Mutex
	letters []letter
	bytes   int
	missed  map[string]bool
}

// Send queues a letter, and never waits.
func (c *Cluster) Send(hub string, body []byte) {
	o := &c.outbox
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.missed == nil {
		o.missed = map[string]bool{}
	}
	if o.bytes >= maxUnsentBytes {
		o.missed[hub] = true
		return
	}
	o.letters, o.bytes = append(o.letters, letter{hub, body}), o.bytes+len(body)+hubwire.Overhead
	wake.Nudge(o.wake)
}

func (o *outbox) empty() (letters []letter, missed map[string]bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	letters, missed = o.letters, o.missed
	o.letters, o.missed, o.bytes = nil, nil, 0
	return letters, missed
}

// Run carries letters until ctx ends, and rejoins whenever Redis comes back.
func (c *Cluster) Run(ctx context.Context) {
	var sender sync.WaitGroup
	defer sender.Wait()
	sender.Go(func() { c.post(ctx) })
	for {
		err := c.collect(ctx)
		if ctx.Err() != nil {
			return
		}
		if !c.down.Swap(true) {
			c.cfg.Log.Warn("Redis is out of reach; until it is back, guests reach only this hub's own hosts", "cause", err)
		}
		c.cfg.OnLoss("")
		wake.Sleep(ctx, rejoinPause)
	}
}

func (c *Cluster) collect(ctx context.Context) error {
	conn, err := c.redis.DialContext(ctx) // not the pool's, so that closing it ends a wait
	if err != nil {
		return err
	}
	subscription := redis.PubSubConn{Conn: conn}
	defer func() { _ = subscription.Close() }()
	defer context.AfterFunc(ctx, func() { _ = subscription.Close() })()
	if err := subscription.Subscribe(channel(c.id)); err != nil {
		return err
	}
	for {
		switch received := subscription.ReceiveWithTimeout(deadAfter).(type) {
		case error:
			return received
		case redis.Subscription:
			if c.down.Swap(false) {
				c.cfg.Log.Info("Redis is in reach")
			}
			c.cfg.OnJoin()
		case redis.Message:
			if from, body, _ := strings.Cut(string(received.Data), " "); from != c.id {
				c.cfg.OnLetter(from, []byte(body))
			}
		}
	}
}

func (c *Cluster) post(ctx context.Context) {
	echo := time.NewTicker(echoInterval)
	defer echo.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-echo.C:
			c.Send(c.id, nil)
		case <-c.outbox.wake:
		}
		letters, missed := c.outbox.empty()
		readers := c.publish(ctx, letters)
		for i, letter := range letters {
			if i >= len(readers) || readers[i] == 0 {
				missed[letter.to] = true
			}
		}
		for hub := range missed {
			c.cfg.OnLoss(hub)
		}
	}
}

// publish returns how many read each letter, or nothing if any may have failed.
func (c *Cluster) publish(ctx context.Context, letters []letter) []int {
	readers, err := redis.Ints(c.ask(ctx, func(ctx context.Context, conn redis.Conn) (any, error) {
		for _, letter := range letters {
			if err := conn.Send("PUBLISH", channel(letter.to), append([]byte(c.id+" "), letter.body...)); err != nil {
				return nil, err
			}
		}
		return redis.DoContext(conn, ctx, "") // which flushes, and takes every reply
	}))
	if err != nil {
		return nil
	}
	return readers
}
