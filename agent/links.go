package agent

import (
	"context"
	"time"

	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/store"
)

// aliveInterval is how closely the state folder knows when a crashed host went down.
const aliveInterval = time.Minute

// links holds the room's two secrets, and keeps them in the state folder.
type links struct {
	cfg         Config
	play, watch room.Code
	saved       store.State
}

func openLinks(cfg Config) (_ *links, err error) {
	l := &links{cfg: cfg}
	if cfg.StateDir != "" {
		if l.saved, err = store.Load(cfg.StateDir); err != nil {
			return nil, err
		}
	}
	// A link that was handed out for the demo, or for the pad alone, must not come to open more.
	l.saved = l.saved.Resume(cfg.Source+" "+cfg.Allow.String(), time.Now())
	l.play, l.watch = l.saved.Play, l.saved.Watch
	return l, l.save()
}

func (l *links) save() error {
	if l.cfg.StateDir == "" {
		return nil
	}
	l.saved.Alive = time.Now()
	return store.Save(l.cfg.StateDir, l.saved)
}

// keepFresh records that the host is alive, until ctx ends and once more then.
func (l *links) keepFresh(ctx context.Context) {
	ticker := time.NewTicker(aliveInterval)
	defer ticker.Stop()
	for failing := false; ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case <-ticker.C:
		}
		err := l.save()
		if err != nil && !failing {
			l.cfg.Log.Warn("the links may not survive a restart", "cause", err)
		}
		failing = err != nil
	}
}

// rights returns what a typed code grants, and whether it opens the room at all.
func (l *links) rights(code string) (Rights, bool) {
	plays, watches := l.play.Matches(code), l.watch.Matches(code)
	if plays {
		return l.cfg.Allow, true
	}
	return 0, watches
}
