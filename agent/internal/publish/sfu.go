// Package publish sends the stream to an SFU by WHIP, and says how viewers fetch it from there.
//
// [SFU.Run] owns the one upload, and starts it again whenever it fails. With LiveKit it also renews viewers' tokens, and
// disconnects those who are no longer guests.
package publish

import (
	"context"
	"crypto/rand"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/agent/internal/events"
	"github.com/passpad/passpad/agent/internal/media"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/agent/model"
)

// Config connects an SFU to the rest of the host.
type Config struct {
	// Audience has been through [Check].
	Audience model.Audience
	Media    *media.Pipeline
	// HasGuest reports whether a guest is still in the room.
	HasGuest func(id string) bool
	// OnChange, which does not block, says that watchers have something new to be told.
	OnChange func()
	Events   *events.Bus
	Log      *slog.Logger
}

// Sessions are the guests who may be watching there.
type Sessions interface {
	Guests() []string
	// Wake has a guest's session ask for [SFU.Viewer] again.
	Wake(guest string)
}

// SFU is the upload, and watchers' access to it. It is safe for concurrent use, and does nothing for a host that has no SFU.
type SFU struct {
	cfg       Config
	publisher *publisher // nil without an SFU
	upload    atomic.Pointer[model.Upload]
	// expelled starts a review of the viewers early.
	expelled chan struct{}

	mu sync.Mutex
	// stream is the stream's name at the SFU. It is a secret, new at each start and each move.
	stream string
	roster roster
}

// New returns an SFU that does nothing until it is run.
func New(cfg Config) *SFU {
	s := &SFU{cfg: cfg, stream: newStreamName(), expelled: make(chan struct{}, 1)}
	if cfg.Audience.WHIP+cfg.Audience.LiveKit != "" {
		s.upload.Store(&model.Upload{})
		s.publisher = newPublisher(cfg, targetOf(cfg.Audience, s.stream), s.noteUpload)
	}
	return s
}

func newStreamName() string { return "passpad-" + strings.ToLower(rand.Text()) }

func (s *SFU) streamName() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stream
}

// Run publishes until ctx ends.
func (s *SFU) Run(ctx context.Context, sessions Sessions) {
	if s.publisher == nil {
		return
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	if s.cfg.Audience.LiveKit != "" {
		workers.Go(func() { renewTokens(ctx, sessions) })
		workers.Go(func() { s.reviewViewers(ctx) })
	}
	s.publisher.run(ctx)
}

// ServesWatchers reports whether watchers fetch the stream there. Otherwise it may still be passed on to another site.
func (s *SFU) ServesWatchers() bool { return s.cfg.Audience.WHEP+s.cfg.Audience.LiveKit != "" }

// Viewer says where a guest fetches the stream.
func (s *SFU) Viewer(guest string, now time.Time) signal.SFU {
	// In this order, one who was expelled just before a move is not told the new name.
	stream, audience := s.streamName(), s.cfg.Audience
	switch {
	case !s.cfg.HasGuest(guest):
		return signal.SFU{}
	case audience.LiveKit != "":
		return liveKitOf(audience, stream).viewer(guest, now)
	}
	return signal.SFU{Kind: "whep", URL: strings.ReplaceAll(audience.WHEP, roomField, stream)}
}

// Move ends the upload, and with it every viewer's stream, and starts another under a new name. Only those who are
// still guests are told it.
func (s *SFU) Move() {
	if !s.ServesWatchers() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stream, s.roster = newStreamName(), roster{}
	s.publisher.move(targetOf(s.cfg.Audience, s.stream))
	s.cfg.OnChange()
}

func (s *SFU) noteUpload(problem error) {
	upload := model.Upload{Live: problem == nil}
	if problem == nil {
		s.cfg.Log.Info("the SFU has the stream")
	} else {
		upload.Problem = problem.Error()
		s.cfg.Log.Warn("the audience has no stream; retrying", "cause", problem)
	}
	s.upload.Store(&upload)
	s.cfg.Events.Post(model.UploadEvent{Upload: upload})
	s.cfg.OnChange()
}

// Live reports whether the SFU has the stream. There must be one.
func (s *SFU) Live() bool { return s.upload.Load().Live }

// Outage reports whether the upload's encoder has failed. There must be an SFU.
func (s *SFU) Outage() bool {
	sub := s.publisher.subscription.Load()
	return sub != nil && sub.Report().Outage
}

// Upload returns the state of the upload, or nil without an SFU.
func (s *SFU) Upload() *model.Upload {
	if s.publisher == nil {
		return nil
	}
	upload := *s.upload.Load()
	if sub := s.publisher.subscription.Load(); sub != nil {
		upload.Stream = sub.Stream()
	}
	return &upload
}
