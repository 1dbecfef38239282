// Package cluster is what several hubs share through Redis: a list of which hub has which room, and a channel for
// each hub on which the others send it letters. Nothing there needs to survive a restart.
package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/passpad/passpad/agent/internal/hubwire"
)

const (
	// The number is the version of all that is kept and sent.
	prefix  = "passpad:1:"
	timeout = 2 * time.Second
)

var errDown = errors.New("the Redis server is out of reach")

// Config says where Redis is, and who hears from it.
type Config struct {
	URL string
	// OnLetter gets each hub's letters in order, and must not wait.
	OnLetter func(from string, letter []byte)
	// OnLoss says that letters to or from a hub may have been lost. It names none if that goes for all.
	OnLoss func(hub string)
	// OnJoin says that Redis is in reach, and may have forgotten everything.
	OnJoin func()
	Log    *slog.Logger
}

// Cluster is one hub's membership. Its methods are safe for concurrent use.
type Cluster struct {
	cfg    Config
	id     string
	redis  *redis.Pool
	down   atomic.Bool
	outbox outbox
}

// Open checks the URL. Redis need not be up yet.
func Open(cfg Config) (*Cluster, error) {
	pool, err := newPool(cfg.URL)
	if err != nil {
		return nil, err
	}
	return &Cluster{cfg: cfg, id: rand.Text(), redis: pool, outbox: outbox{wake: make(chan struct{}, 1)}}, nil
}

// Close follows [Cluster.Run].
func (c *Cluster) Close() { _ = c.redis.Close() }

// The keys are the room's, then its codes', then those of the codes that it has dropped. A code stays with the room
// that listed it first.
var list = redis.NewScript(-1, `
local hub, room, life, kept = ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4])
for i = 2, #KEYS do
	if (redis.call('GET', KEYS[i]) or room) == room then
		if i <= kept + 1 then redis.call('SET', KEYS[i], room, 'PX', life) else redis.call('DEL', KEYS[i]) end
	end
end
local former = redis.call('GET', KEYS[1])
redis.call('SET', KEYS[1], hub, 'PX', life)
return former ~= hub and former or ''`)

// List records for so long that a room is at this hub. It returns the other hub that had it, if any.
func (c *Cluster) List(ctx context.Context, room hubwire.Address, codes, dropped hubwire.Codes, life time.Duration) (former string, _ error) {
	if c.down.Load() {
		return "", errDown
	}
	keys := []string{roomKey(room)}
	for _, group := range []hubwire.Codes{codes, dropped} {
		for _, code := range group {
			keys = append(keys, codeKey(code))
		}
	}
	args := redis.Args{len(keys)}.AddFlat(keys).Add(c.id, string(room), life.Milliseconds(), len(codes))
	return redis.String(c.ask(ctx, func(ctx context.Context, conn redis.Conn) (any, error) { return list.DoContext(ctx, conn, args...) }))
}

// Owner returns the other hub that has a room, if one is known.
func (c *Cluster) Owner(ctx context.Context, room hubwire.Address) string {
	if hub, _ := c.get(ctx, roomKey(room)); hub != c.id {
		return hub
	}
	return ""
}

// Find returns the room that has a code, if any.
func (c *Cluster) Find(ctx context.Context, code hubwire.Digest) (hubwire.Address, error) {
	room, err := c.get(ctx, codeKey(code))
	return hubwire.Address(room), err
}

func (c *Cluster) get(ctx context.Context, key string) (string, error) {
	if c.down.Load() {
		return "", errDown
	}
	value, err := redis.String(c.ask(ctx, func(ctx context.Context, conn redis.Conn) (any, error) {
		return redis.DoContext(conn, ctx, "GET", key)
	}))
	if errors.Is(err, redis.ErrNil) {
		return "", nil
	}
	return value, err
}

func roomKey(room hubwire.Address) string { return prefix + "room:" + string(room) }
func codeKey(code hubwire.Digest) string  { return prefix + "code:" + code.String() }
func channel(hub string) string           { return prefix + "hub:" + hub }
