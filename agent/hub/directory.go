package hub

import (
	"slices"
	"sync"
	"time"

	"github.com/passpad/passpad/agent/internal/hubwire"
	"github.com/passpad/passpad/agent/internal/netlimit"
)

const (
	unjoinedTTL        = 10 * time.Minute
	occupiedTTL        = 6 * time.Hour
	maxRoomsPerNetwork = 16
)

// registration is what a hub knows of a room.
type registration struct {
	address hubwire.Address
	// host is nil while the host is disconnected. Its codes then get "the host is gone", not "wrong code".
	host    *hostConn
	codes   hubwire.Codes
	renewed time.Time
	// occupied is whether a guest has been here since the last renewal.
	occupied bool
}

func (r registration) ttl() time.Duration {
	if r.occupied {
		return occupiedTTL
	}
	return unjoinedTTL
}

// directory lists the rooms whose hosts have dialled this hub. It is safe for concurrent use.
type directory struct {
	limit int

	mu        sync.Mutex
	rooms     map[hubwire.Address]*registration
	byCode    map[hubwire.Digest]*registration
	byNetwork netlimit.Counter
}

func newDirectory(limit int) *directory {
	return &directory{limit: limit, rooms: map[hubwire.Address]*registration{}, byCode: map[hubwire.Digest]*registration{}}
}

// claim gives a room to a connection, and returns any connection that had it. If it succeeds, release must follow.
func (d *directory) claim(host *hostConn, now time.Time) (replaced *hostConn, _ error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.byNetwork.Acquire(host.from, maxRoomsPerNetwork) {
		return nil, hubwire.ErrTooMany
	}
	entry := d.rooms[host.address]
	if entry == nil {
		if len(d.rooms) >= d.limit && !d.evictOne() {
			d.byNetwork.Release(host.from)
			return nil, hubwire.ErrFull
		}
		entry = &registration{address: host.address}
		d.rooms[host.address] = entry
	}
	replaced, entry.host, entry.renewed = entry.host, host, now
	return replaced, nil
}

func (d *directory) release(host *hostConn) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.byNetwork.Release(host.from)
	if entry := d.rooms[host.address]; entry != nil && entry.host == host {
		entry.host = nil
	}
}

// evictOne removes one room whose host is disconnected, if there is any.
func (d *directory) evictOne() bool {
	for _, entry := range d.rooms {
		if entry.host == nil {
			d.remove(entry)
			return true
		}
	}
	return false
}

func (d *directory) remove(entry *registration) {
	d.setCodes(entry, nil)
	delete(d.rooms, entry.address)
}

// renew returns the room as it now is, and its previous codes. A connection that has lost its room changes nothing.
func (d *directory) renew(host *hostConn, codes hubwire.Codes, occupied bool, now time.Time) (_ registration, before hubwire.Codes, ok bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	entry := d.rooms[host.address]
	if entry == nil || entry.host != host {
		return registration{}, nil, false
	}
	before = entry.codes
	d.setCodes(entry, codes)
	entry.renewed, entry.occupied = now, occupied
	return *entry, before, true
}

// setCodes leaves a code with the room that listed it first, so that a guest who knows it cannot divert others.
func (d *directory) setCodes(entry *registration, codes hubwire.Codes) {
	for _, code := range entry.codes {
		if d.byCode[code] == entry {
			delete(d.byCode, code)
		}
	}
	entry.codes = slices.Clone(codes)
	for _, code := range codes {
		if d.byCode[code] == nil {
			d.byCode[code] = entry
		}
	}
}

// enter marks a room as occupied and returns its host's connection, or nil.
func (d *directory) enter(address hubwire.Address) *hostConn {
	d.mu.Lock()
	defer d.mu.Unlock()
	entry := d.rooms[address]
	if entry == nil || entry.host == nil {
		return nil
	}
	entry.occupied = true
	return entry.host
}

// host is nil unless the room's host is connected to this hub.
func (d *directory) host(address hubwire.Address) *hostConn {
	d.mu.Lock()
	defer d.mu.Unlock()
	if entry := d.rooms[address]; entry != nil {
		return entry.host
	}
	return nil
}

// find returns the address of the room that has a code, or none.
func (d *directory) find(code hubwire.Digest) hubwire.Address {
	d.mu.Lock()
	defer d.mu.Unlock()
	if entry := d.byCode[code]; entry != nil {
		return entry.address
	}
	return ""
}

func (d *directory) connected() (rooms []registration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, entry := range d.rooms {
		if entry.host != nil {
			rooms = append(rooms, *entry)
		}
	}
	return rooms
}

// sweep removes the rooms that have expired, and returns their hosts' connections.
func (d *directory) sweep(now time.Time) (expired []*hostConn) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, entry := range d.rooms {
		if now.Sub(entry.renewed) >= entry.ttl() {
			d.remove(entry)
			if entry.host != nil {
				expired = append(expired, entry.host)
			}
		}
	}
	return expired
}
