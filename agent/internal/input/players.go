package input

import (
	"context"
	"time"

	"github.com/passpad/passpad/driver"
	"github.com/passpad/passpad/internal/wake"
)

// recountEvery is how soon the seats follow the streamer's plugging in a controller, or unplugging one.
const recountEvery = time.Second

// recount keeps from guests the seats that the system has no player for.
func (r *Router) recount() {
	pads, ok := r.cfg.Pads.(driver.NumberedPads)
	if !ok {
		return
	}
	limit, local := pads.Players() // slow, so not under the lock
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cfg.Room.Reserve(limit, local, func(seat int) bool { return r.seats[seat-1].plugged })
}

func (r *Router) followPlayers(ctx context.Context) {
	if _, ok := r.cfg.Pads.(driver.NumberedPads); ok {
		wake.Every(ctx, recountEvery, r.recount)
	}
}
