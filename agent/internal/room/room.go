// Package room keeps who is in the room, what each may do, and who holds which seat or waits for one. It does no I/O.
//
// All of it is one [Room] under one lock, since a change such as a ban touches guests, seats and the queue at once.
// Its methods are filed by subject, in the order in which a guest meets them:
//   - Getting in: links, invites, friends, bans, capacity and entry.
//   - Being known: guest, identity and name, and absence for a guest who drops.
//   - What a guest may do: rights and rules, and revoke for a change of source.
//   - Playing: seats, seatcount, reserve and pass.
//   - Taking turns: queue, ready, turns, skip and activity, all timed by clock. [Room.Advance] drives them.
//   - Reading it whole: view for the pages, and saved for a restart.
package room

import (
	"sync"
	"time"

	"github.com/passpad/passpad/agent/model"
)

// Room is safe for concurrent use.
type Room struct {
	changed func()

	mu       sync.Mutex
	guests   []*Guest // in order of arrival
	byID     map[string]*Guest
	departed []*Guest // those who may yet return, the longest gone first
	left     []*Guest // the last few who went for good: their tokens are void, but their browsers may come again
	seats    []seat
	rules    model.Rules
	bans     []Ban
	invites  []Invite
	friends  Friends
	phone    phone

	// arrived numbers the default names. earlierNames are those that were in use when the first was given.
	arrived      int
	earlierNames map[string]bool
	// watcherLimit is 0 for [MaxWatchers].
	watcherLimit int

	frozen, unfocused bool
	// switching stops keys and mice while the source changes.
	switching  bool
	padsAsKeys bool
	// unusable are the rights that the source cannot take.
	unusable model.Rights
	// linkRevoked is what the play link no longer grants.
	linkRevoked model.Rights
	// linkBarred keeps a join that was under way from getting what the streamer has just taken from everyone.
	linkBarred model.Rights

	queue     []*waiter
	waiting   queueIndex
	cooldowns []cooldown
	// The clock was last moved at lastTick. It never reads 0, which stands for no time.
	clock    time.Duration
	lastTick time.Time
	// clockStopped, turnsStopped and timing are as they were then.
	clockStopped, turnsStopped, timing bool
	// Until graceEnds, guests are finding their way back to a host that was down.
	graceEnds time.Duration
}

// New returns an empty room. It calls changed, which does not block or call the room, after each change.
func New(seats int, changed func()) *Room {
	return &Room{
		changed: changed, byID: map[string]*Guest{}, waiting: newQueueIndex(), seats: make([]seat, seats), rules: model.DefaultRules(),
		clock: clockStart,
	}
}

// edit takes the lock for a change, until the function that it returns is called.
func (r *Room) edit() (done func()) {
	r.mu.Lock()
	return func() {
		r.mu.Unlock()
		r.changed()
	}
}
