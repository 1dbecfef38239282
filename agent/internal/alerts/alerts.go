// Package alerts tells a streamer who is playing of a knock, a join, a raised hand and a drop. It follows the room's
// events, paces them, and has a [model.Alerter] chime and show a notice.
package alerts

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/passpad/passpad/agent/internal/choices"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/store"
	"github.com/passpad/passpad/agent/model"
	"github.com/passpad/passpad/internal/wake"
)

const (
	noticeLife   = 8 * time.Second
	chimeTimeout = 10 * time.Second
	pollInterval = 100 * time.Millisecond
)

// Config connects a manager to the rest of the host.
type Config struct {
	// Alerter may be nil.
	Alerter model.Alerter
	Room    *room.Room
	Picker  model.Resumer
	Choices *choices.Current
	Store   *store.Store
	Log     *slog.Logger
}

// Manager is safe for concurrent use.
type Manager struct {
	cfg                       Config
	noted                     chan struct{}
	chimeFailed, noticeFailed sync.Once

	mu    sync.Mutex
	pacer *pacer
	// knocking are those whose join will be no news, since someone has to admit them. queued were in the last queue.
	knocking, queued map[string]bool
	// withdraw takes the last notice down.
	withdraw context.CancelFunc
}

// New returns one that has heard of nothing.
func New(cfg Config) *Manager {
	return &Manager{cfg: cfg, noted: make(chan struct{}, 1), pacer: newPacer(), knocking: map[string]bool{}, withdraw: func() {}}
}

// Get returns the streamer's choice.
func (m *Manager) Get() model.Alerts {
	chosen := m.cfg.Choices.Read()
	return model.Alerts{Chime: !chosen.NoChime, Notices: !chosen.NoNotices}
}

// Change switches the chime and the notices, each unless it is nil.
func (m *Manager) Change(chime, notices *bool) error {
	m.cfg.Choices.Edit(func(c *choices.Choices) {
		if chime != nil {
			c.NoChime = !*chime
		}
		if notices != nil {
			c.NoNotices = !*notices
		}
	})
	return m.cfg.Store.Commit(nil)
}

// Observe takes each of the room's events. It does not block.
func (m *Manager) Observe(event model.Event) {
	m.mu.Lock()
	defer m.mu.Unlock()
	note := func(k kind, guest string) {
		m.pacer.note(k, guest, time.Now())
		wake.Nudge(m.noted)
	}
	switch e := event.(type) {
	case model.KnockEvent:
		m.knocking[e.Guest] = true
		note(knock, e.Guest)
	case model.JoinEvent:
		switch {
		case m.knocking[e.Guest]:
			delete(m.knocking, e.Guest)
		case m.cfg.Room.Guest(e.Guest).HasOwnRights():
			note(join, e.Guest)
		default:
			note(watch, e.Guest)
		}
	case model.LeaveEvent:
		delete(m.knocking, e.Guest)
	case model.AwayEvent:
		note(drop, e.Guest)
	case model.QueueEvent:
		queued := make(map[string]bool, len(e.Queue))
		for _, guest := range e.Queue {
			if queued[guest] = true; !m.queued[guest] {
				note(hand, guest)
			}
		}
		m.queued = queued
	case model.SourceEvent:
		m.withdraw() // guests may now see it
	}
}

func (m *Manager) holds(k kind, id string) bool {
	switch guest := m.cfg.Room.Guest(id); k {
	case knock:
		return guest.Knocking
	case drop:
		return guest.Away && guest.Rights != 0
	case hand:
		return m.cfg.Room.HandIsUp(id)
	default:
		return guest.ID != ""
	}
}

// Run alerts the streamer until ctx ends.
func (m *Manager) Run(ctx context.Context) {
	var alerting sync.WaitGroup
	defer alerting.Wait()
	for m.cfg.Alerter != nil {
		var poll <-chan time.Time
		if !m.alertIfDue(ctx, &alerting) {
			poll = time.After(pollInterval)
		}
		select {
		case <-ctx.Done():
			return
		case <-m.noted:
		case <-poll:
		}
	}
}

// alertIfDue reports whether nothing is left to tell.
func (m *Manager) alertIfDue(ctx context.Context, alerting *sync.WaitGroup) (idle bool) {
	m.mu.Lock()
	k, ids := m.pacer.take(time.Now(), m.holds)
	idle = m.pacer.idle()
	m.mu.Unlock()
	if len(ids) == 0 {
		return idle
	}
	wanted := m.Get()
	if wanted.Chime {
		alerting.Go(func() { m.chime(ctx) })
	}
	if wanted.Notices {
		alerting.Go(func() { m.notify(ctx, k, ids) })
	}
	return idle
}

func (m *Manager) chime(ctx context.Context) {
	playing, stop := context.WithTimeout(ctx, chimeTimeout)
	defer stop()
	if err := m.cfg.Alerter.Chime(playing); err != nil && ctx.Err() == nil {
		m.chimeFailed.Do(func() { m.cfg.Log.Info("there is no chime when guests come and go", "cause", err) })
	}
}

func (m *Manager) notify(ctx context.Context, k kind, ids []string) {
	showing, withdraw := context.WithTimeout(ctx, noticeLife)
	defer withdraw()
	m.mu.Lock()
	m.withdraw()
	m.withdraw = withdraw
	m.mu.Unlock()

	guests := make([]room.Guest, len(ids))
	for i, id := range ids {
		guests[i] = m.cfg.Room.Guest(id)
	}
	// The source is read last, so that a change of it is either seen here or withdraws the notice.
	title, text := describe(k, guests, m.cfg.Picker.State().Source.WholeScreen)
	if err := m.cfg.Alerter.Notify(showing, title, text); err != nil && showing.Err() == nil {
		m.noticeFailed.Do(func() { m.cfg.Log.Info("there is no desktop notice when guests come and go", "cause", err) })
	}
}
