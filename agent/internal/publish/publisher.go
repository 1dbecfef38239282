package publish

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/agent/internal/media"
	"github.com/passpad/passpad/agent/internal/peer"
	"github.com/passpad/passpad/agent/internal/plan"
	"github.com/passpad/passpad/agent/internal/reach"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/internal/wake"
)

const (
	firstRetry, longestRetry = 500 * time.Millisecond, 4 * time.Second
	connectTimeout           = 10 * time.Second
	// An upload that has lasted this long was a good one, and the next starts with no back-off.
	goodAfter = 10 * time.Second
)

// target is a WHIP endpoint.
type target struct {
	URL string
	// Token may return nothing.
	Token func(now time.Time) string
	// URLFlag and TokenFlags name, in errors, what the streamer should check.
	URLFlag, TokenFlags string
}

// publisher is one upload, which comes back by itself.
type publisher struct {
	cfg Config
	// onChange gets nil when the SFU has the stream, and otherwise why not. It is called once for each change.
	onChange     func(error)
	servers      []signal.ICEServer
	subscription atomic.Pointer[media.Subscription] // nil while nothing is being sent
	lastReported string

	mu     sync.Mutex
	target target
	cancel context.CancelFunc // ends the upload to target
}

func newPublisher(cfg Config, to target, onChange func(error)) *publisher {
	return &publisher{cfg: cfg, onChange: onChange, target: to, cancel: func() {}, lastReported: "nothing"}
}

// move ends the upload, and starts one to another target. It does not block.
func (p *publisher) move(to target) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.target = to
	p.cancel()
}

// run publishes until ctx ends.
func (p *publisher) run(ctx context.Context) {
	for ctx.Err() == nil {
		uploading, cancel := context.WithCancel(ctx)
		p.mu.Lock()
		endpoint := newWHIP(p.target)
		p.cancel = cancel
		p.mu.Unlock()
		p.keepUploading(uploading, endpoint)
		cancel()
	}
}

func (p *publisher) keepUploading(ctx context.Context, endpoint whip) {
	for wait := firstRetry; ; wait = wake.Backoff(wait, firstRetry, longestRetry) {
		began := time.Now()
		connected, err := p.upload(ctx, endpoint)
		if ctx.Err() != nil {
			return
		}
		if p.report(err); connected && time.Since(began) > goodAfter {
			wait = firstRetry
		}
		if !wake.Sleep(ctx, wait) {
			return
		}
	}
}

func (p *publisher) report(err error) {
	if text := fmt.Sprint(err); text != p.lastReported {
		p.lastReported = text
		p.onChange(err)
	}
}

func (p *publisher) upload(ctx context.Context, endpoint whip) (connected bool, _ error) {
	if servers := endpoint.servers(ctx); servers != nil {
		p.servers = servers
	}
	up, failed := make(chan struct{}, 1), make(chan error, 1)
	conn, err := peer.New(peer.Config{Upload: true, Route: reach.Route{Relays: p.servers}, Log: p.cfg.Log, OnEvent: func(e peer.Event) {
		switch sub := p.subscription.Load(); {
		case e.Kind == peer.Connected:
			wake.Nudge(up)
		case e.Kind == peer.Failed:
			failed <- e.Err
		case e.Kind == peer.KeyframeNeeded && sub != nil:
			sub.RequestKeyframe()
		}
	}})
	if err != nil {
		p.servers = nil
		return false, fmt.Errorf("the SFU names an ICE server that cannot be used: %w", err)
	}
	defer conn.Close()
	offer, err := conn.Offer()
	if err != nil {
		return false, err
	}
	resource, err := endpoint.post(ctx, offer)
	if err != nil {
		return false, err
	}
	defer endpoint.end(ctx, resource)
	p.servers = resource.servers // for the next attempt, should this one have lacked them
	switch err := conn.Answer(ctx, resource.answer); {
	case errors.Is(err, signal.ErrNoCodec):
		return false, errors.New("the SFU does not take H.264. Enable it in the SFU's settings")
	case err != nil:
		return false, fmt.Errorf("the SFU's answer is not a session description. Check %s", endpoint.target.URLFlag)
	}
	select {
	case <-up:
		return true, p.send(ctx, conn, failed)
	case <-ctx.Done():
	case cause := <-failed:
		p.cfg.Log.Debug("the upload did not connect", "cause", cause)
	case <-time.After(connectTimeout):
	}
	return false, errors.New("the SFU accepted the stream, but its media port cannot be reached. Open that UDP port, and check the address that the SFU announces")
}

func (p *publisher) send(ctx context.Context, conn *peer.Peer, failed <-chan error) error {
	sub := p.cfg.Media.Subscribe(conn, media.Options{
		Dedicated: true, KeyframeInterval: p.cfg.Audience.KeyframeInterval, OnChange: p.cfg.OnChange,
		Ceiling: plan.Ceiling{Height: p.cfg.Audience.MaxHeight, Bitrate: p.cfg.Audience.Bitrate},
	})
	defer sub.Close()
	p.subscription.Store(sub)
	defer p.subscription.Store(nil)
	p.report(nil)
	select {
	case cause := <-failed:
		p.cfg.Log.Debug("the upload failed", "cause", cause)
		return errors.New("the connection to the SFU was lost")
	case <-ctx.Done():
		return nil
	}
}
