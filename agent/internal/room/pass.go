package room

import (
	"errors"
	"slices"
	"time"

	"github.com/passpad/passpad/agent/model"
)

// Why a seat cannot be passed. The texts are for the guest, and give nothing away of what the streamer has done to another.
var (
	errNotYourSeat = errors.New("that seat is not yours")
	errLentSeat    = errors.New("a seat from the queue cannot be passed on: stand up to give it back")
	errPassFrozen  = errors.New("the streamer has paused play: pass the pad once it goes on")
	errPassLocked  = errors.New("the streamer has locked your seat: ask them to hand it over")
	errCannotTake  = errors.New("that guest cannot take the pad now: choose another, or ask the streamer")
	errHasSeat     = errors.New("that guest has a seat already")
	errOthersWait  = errors.New("someone has waited longer: pass the pad to the first in the queue")
)

// Stand frees a guest's seats at their own wish. They take no other until they raise a hand, or are given one.
func (r *Room) Stand(id string, now time.Time) {
	defer r.edit()()
	r.tick(now)
	if r.seatOf(id) < 0 {
		return
	}
	r.forfeit(id)
	r.freeSeats(id)
	r.byID[id].Standing = true
}

// Pass hands one guest's seat to another, and reports whether it did: a repeat changes nothing. The first in the queue
// begins their own turn. Anyone else gets what is left of this one.
func (r *Room) Pass(from string, number int, to string, now time.Time) (passed bool, _ error) {
	defer r.edit()()
	r.tick(now)
	if r.checkSeat(number) != nil {
		return false, errNotYourSeat
	}
	s := &r.seats[number-1]
	if s.held() && s.holder == to {
		return false, nil
	}
	if err := r.checkPass(from, s, r.byID[to]); err != nil {
		return false, err
	}
	// Nobody is passed over twice, so friends cannot keep a seat between them. And with turns of a set length, a place
	// in the queue is worth more than the rest of another's turn.
	ahead, queued := r.eligibleAhead(to), r.waiter(to) != nil
	if len(ahead) > 0 && (queued && r.rules.Turn > 0 || slices.ContainsFunc(ahead, func(w *waiter) bool { return w.passedOver })) {
		return false, errOthersWait
	}
	for _, w := range ahead {
		w.passedOver = true
	}
	rest := s.occupancy
	if r.sit(number-1, to); !queued || len(ahead) > 0 {
		rest.holder, rest.silence = to, 0
		s.occupancy = rest
	}
	r.byID[from].Standing = r.seatOf(from) < 0
	return true, nil
}

func (r *Room) checkPass(from string, s *seat, to *Guest) error {
	switch {
	case !s.held() || s.holder != from:
		return errNotYourSeat
	case !r.byID[from].Rights.Has(model.RightPad):
		return errLentSeat
	case r.frozen:
		return errPassFrozen
	case !s.offered():
		return errPassLocked
	case to == nil || to.Knocking || to.Away:
		return errCannotTake
	case r.seatOf(to.ID) >= 0:
		return errHasSeat
	case !to.Rights.Has(model.RightPad) && !r.mayBorrow(to):
		return errCannotTake
	}
	return nil
}

// mayBorrow reports whether a player may lend a pad to a guest who has none: a watcher who got past the queue's rules.
// Where the streamer admits each player, it takes the streamer's call or turns that rotate.
func (r *Room) mayBorrow(guest *Guest) bool {
	w := r.waiter(guest.ID)
	return w != nil && !guest.Link.forPlayers() && !guest.Denied.Has(model.RightPad) && (!r.rules.Ask || r.eligible(w))
}

// eligibleAhead lists those whom the queue would seat before a guest, who need not be in it.
func (r *Room) eligibleAhead(id string) (ahead []*waiter) {
	for _, w := range r.queue {
		if w.guest.ID == id {
			break
		}
		if r.eligible(w) {
			ahead = append(ahead, w)
		}
	}
	return ahead
}
