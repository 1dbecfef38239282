package main

import (
	"context"
	"sync"
	"time"

	"github.com/passpad/passpad/cmd/passpad/internal/platform"
	"github.com/passpad/passpad/internal/hotkeys"
	"github.com/passpad/passpad/internal/wake"
)

// reopenInterval is how often the keys of a display that has gone are tried again.
const reopenInterval = 500 * time.Millisecond

// watchKeys acts on the global keys until stop is called. If they cannot work, the host runs on with a warning.
func watchKeys(desktop platform.Platform, host keyHost, notices *keyNotices) (stop func()) {
	bindings, note := notices.bindings, notices.note
	if len(bindings) == 0 {
		return func() {}
	}
	var wanted []hotkeys.Shortcut
	for _, b := range bindings {
		wanted = append(wanted, hotkeys.Shortcut{Name: b.name, Description: b.description, Key: string(b.key)})
	}
	keys, err := desktop.OpenHotkeys()
	if err != nil {
		notices.lost(err)
		return func() {}
	}
	if caveat := keys.Caveat(); caveat != "" {
		note("Note: " + caveat + ".")
	}
	presser := &keyPresser{host: host, bindings: bindings, note: note}
	ctx, cancel := context.WithCancel(context.Background())
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for {
			notices.lost(keys.Watch(ctx, wanted, presser.press, notices.covered))
			_ = keys.Close()
			if keys = reopenHotkeys(ctx, desktop); keys == nil {
				return
			}
			notices.regained()
		}
	})
	return func() { cancel(); watcher.Wait(); presser.saving.Wait() }
}

// reopenHotkeys waits for a display to come back. It returns nil once ctx ends.
func reopenHotkeys(ctx context.Context, desktop platform.Platform) platform.Hotkeys {
	for wake.Sleep(ctx, reopenInterval) {
		if keys, err := desktop.OpenHotkeys(); err == nil {
			return keys
		}
	}
	return nil
}
