package agent

import (
	"context"
	"time"

	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/store"
)

const (
	// aliveInterval is how closely the state folder knows when a crashed host went down.
	aliveInterval = time.Minute
	// After each save the disk rests this many times as long as that took.
	saveRest = 10
)

// restore takes the links, the key and the guests from the state folder, or makes new ones.
func (h *Host) restore() (err error) {
	cfg := h.cfg
	if cfg.StateDir != "" {
		if h.saved, err = store.Load(cfg.StateDir); err != nil {
			return err
		}
	}
	// A link that was handed out for the demo, or for the pad alone, must not come to open more.
	h.saved = h.saved.Resume(cfg.Source+" "+cfg.Allow.String(), cfg.KeepLinks, time.Now())
	h.links = &links{allow: cfg.Allow, codes: map[room.Link]room.Code{room.PlayLink: h.saved.Play, room.WatchLink: h.saved.Watch}}
	h.room.Restore(h.saved.Guests)
	return h.save()
}

// awaitPlayers holds the seats of those who were playing when the host last stopped.
func (h *Host) awaitPlayers() {
	guests, _ := h.room.Snapshot()
	for _, guest := range guests {
		if v, err := h.visits.open(h, guest.ID, func() (room.Guest, bool) { return guest, true }); err == nil {
			v.markAway()
		}
	}
}

func (h *Host) save() error {
	if h.cfg.StateDir == "" {
		return nil
	}
	state := h.saved
	state.Alive, state.Guests = time.Now(), h.room.Records()
	state.Play, state.Watch = h.links.code(room.PlayLink), h.links.code(room.WatchLink)
	return store.Save(h.cfg.StateDir, state)
}

// keep saves the room at each change, until ctx ends and once more then.
func (h *Host) keep(ctx context.Context) {
	ticker := time.NewTicker(aliveInterval)
	defer ticker.Stop()
	for failing, last := false, false; !last; {
		select {
		case <-ctx.Done():
			last = true
		case <-ticker.C:
		case <-h.unsaved:
		}
		began := time.Now()
		err := h.save()
		if err != nil && !failing {
			h.cfg.Log.Warn("links and seats may not survive a restart", "cause", err)
		}
		failing = err != nil
		rest(ctx, saveRest*time.Since(began))
	}
}
