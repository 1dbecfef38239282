package input

import (
	"slices"
	"time"
)

// SetSeats changes how many the room has.
func (r *Router) SetSeats(count int, now time.Time) {
	r.Update(func() { r.cfg.Room.SetSeats(count) }, now)
	r.countPlayers()
}

// fitSeats adds seats, or unplugs those beyond count, in which no pad may still sit.
func (r *Router) fitSeats(count int) {
	for number := len(r.seats) + 1; number <= count; number++ {
		failures := failureLog{log: r.cfg.Log.With("seat", number), warning: "a pad takes no input"}
		keys := padKeys{keyboard: &r.keyboardMouse.keys}
		r.seats = append(r.seats, &seat{number: number, cfg: &r.cfg, wake: r.nudge, failureLog: failures, keys: keys})
	}
	for _, removed := range r.seats[count:] {
		removed.remove()
	}
	r.seats = r.seats[:count]
}

// fill puts the guest's first pad without a seat in one that they were handed.
func (g *Guest) fill(seat *seat) {
	if at := slices.IndexFunc(g.devices, func(d *device) bool { return d.isPad && d.seat == nil }); at >= 0 {
		g.devices[at].sit(seat)
	}
}

// findSeat tries a seat that the guest already holds, and then a free one. A pad whose seat was taken away asks for another
// only at its next press.
func (g *Guest) findSeat(d *device, pressed bool) {
	r := g.router
	for _, seat := range r.seats {
		if seat.user == nil && r.cfg.Room.Holder(seat.number) == g.id {
			d.sit(seat)
			return
		}
	}
	if d.lostSeat && !pressed {
		return
	}
	if number := r.cfg.Room.TakeSeat(g.id, pressed); number > 0 {
		d.sit(r.seats[number-1])
	}
}

func (d *device) sit(seat *seat) {
	d.seat, d.lostSeat, seat.user = seat, false, d
	d.withheld = d.guest.router.cfg.Room.Guest(d.guest.id).Withheld
	seat.plug()
	d.guest.link.Changed()
	d.guest.router.nudge()
}

func (d *device) unseat(now time.Time) {
	d.seat.vacate(now)
	d.seat, d.lostSeat = nil, true
	d.guest.link.Changed()
}
