// Package status works out what each guest's page is told of the room, and paces the telling.
//
// A [Broadcaster] takes one snapshot of the room for all guests. Players and the front of the queue hear of a change at
// once. The rest of the audience hears in batches, so that thousands of watchers hold up no frame.
package status

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/agent/internal/events"
	"github.com/passpad/passpad/agent/internal/input"
	"github.com/passpad/passpad/agent/internal/media"
	"github.com/passpad/passpad/agent/internal/publish"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/agent/model"
	"github.com/passpad/passpad/internal/wake"
)

const (
	// Changes that come closer together than this are told as one.
	batchInterval = 20 * time.Millisecond
	batchSize     = 10
	// A snapshot costs time for each guest, so the next one waits this long for each: 200 ms in the fullest room.
	snapshotGapPerGuest = 40 * time.Microsecond
)

// Config connects a broadcaster to the rest of the host.
type Config struct {
	Room  *room.Room
	Input *input.Router
	Media *media.Pipeline
	SFU   *publish.SFU
	// DirectWatchers is how many watchers the host serves itself where there is no SFU.
	DirectWatchers int
	PadsDown       func() bool
	Game           func() string
	Settings       func() model.Settings
	Absence        func() (why model.Absence, text string)
	// Changed is nudged when the room, the game, the capture or the upload changes.
	Changed <-chan struct{}
	Events  *events.Bus
}

// Sessions are those who are told.
type Sessions interface {
	Guests() []string
	// Wake has a guest's session ask for their status again.
	Wake(guest string)
}

// Broadcaster is safe for concurrent use.
type Broadcaster struct {
	cfg    Config
	latest atomic.Pointer[snapshot]
}

// NewBroadcaster takes the first snapshot.
func NewBroadcaster(cfg Config) *Broadcaster {
	b := &Broadcaster{cfg: cfg}
	b.latest.Store(b.nextSnapshot(&snapshot{}))
	return b
}

func (b *Broadcaster) nextSnapshot(last *snapshot) *snapshot {
	next := newSnapshot(b.cfg.Input.View(), last, b.cfg.SFU.ServesWatchers(), b.cfg.DirectWatchers)
	settings := b.cfg.Settings()
	next.touch, next.streamer = settings.Touch, settings.Streamer
	return next
}

// IsUrgent reports whether a guest hears of each change at once.
func (b *Broadcaster) IsUrgent(guest string) bool { return b.latest.Load().guests[guest].urgent }

// VideoOf says how a guest gets the picture, as their status does.
func (b *Broadcaster) VideoOf(guest room.Guest) string {
	if guest.Knocking || guest.PadOnly {
		return signal.NoStream
	}
	// One who has come since the last snapshot is about to be connected, as far as anyone knows.
	return cmp.Or(b.latest.Load().statusFor(guest.ID, guest).Stream, signal.DirectStream)
}

// Status returns what a guest is to be told now, but for their pads and their stream's limit.
// outage says that their own stream has one.
func (b *Broadcaster) Status(id string, outage bool, now time.Time) signal.Status {
	guest := b.cfg.Room.Guest(id)
	if guest.Knocking {
		return signal.Status{Stream: signal.NoStream, Knocking: true, Rights: guest.Rights, Seats: []signal.Seat{}, Self: signal.SelfOf(guest)}
	}
	latest := b.latest.Load()
	status := latest.statusFor(id, guest)
	status.Game, status.Streamer = b.cfg.Game(), latest.streamer
	if guest.Rights.Has(model.RightPad) {
		status.Touch = signal.Touch{Touch: latest.touch, Withheld: guest.Withheld}
	}
	status.Cursor = status.Stream != signal.NoStream && b.cfg.Media.ShowsCursor()
	uploadDown := false
	if status.Stream == signal.SFUStream {
		status.SFU, uploadDown, outage = b.cfg.SFU.Viewer(id, now), !b.cfg.SFU.Live(), outage || b.cfg.SFU.Outage()
	}
	var absent string
	status.Absence, absent = b.cfg.Absence()
	status.Notice = latest.noticeFor(status, absent, uploadDown, outage || b.cfg.Media.CaptureLost())
	if status.Notice == "" && status.Rights.Has(model.RightPad) && b.cfg.PadsDown() {
		status.Notice = "Controllers are not working on the streamer's PC, so yours does nothing yet."
	}
	return status
}

// Run wakes sessions when the room changes, until ctx ends.
func (b *Broadcaster) Run(ctx context.Context, sessions Sessions) {
	var untold []string // those whom the present round has yet to reach
	toldQueue := b.latest.Load().queue
	var nextSnapshot time.Time
	for stale, roundOwed := true, false; ctx.Err() == nil; {
		if stale && !time.Now().Before(nextSnapshot) {
			b.refresh(sessions)
			nextSnapshot = time.Now().Add(time.Duration(len(b.latest.Load().guests)) * snapshotGapPerGuest)
			stale, roundOwed = false, true
		}
		if roundOwed && len(untold) == 0 {
			untold, roundOwed = sessions.Guests(), false
			if queue := b.latest.Load().queue; !slices.Equal(toldQueue, queue) {
				toldQueue = queue
				b.cfg.Events.Post(model.QueueEvent{Queue: queue})
			}
		}
		batch := min(len(untold), batchSize)
		for _, guest := range untold[:batch] {
			sessions.Wake(guest)
		}
		untold = untold[batch:]
		wake.Sleep(ctx, batchInterval)
		if !stale && (len(b.cfg.Changed) > 0 || len(untold) == 0 && !roundOwed) {
			select {
			case <-ctx.Done():
			case <-b.cfg.Changed:
			}
			stale = true
		}
	}
}

// refresh takes a new snapshot, and wakes those who cannot wait for their batch.
func (b *Broadcaster) refresh(sessions Sessions) {
	last := b.latest.Load()
	next := b.nextSnapshot(last)
	b.latest.Store(next)
	for _, guest := range sessions.Guests() {
		was, now := last.guests[guest], next.guests[guest]
		if was.urgent || now.urgent || was.stream != now.stream || (was.place.Place == 0) != (now.place.Place == 0) {
			sessions.Wake(guest)
		}
	}
}
