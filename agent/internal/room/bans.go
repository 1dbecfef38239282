package room

import (
	"fmt"
	"net/netip"
	"slices"
)

const maxBans = 4096

// Ban keeps out a browser, its network, and whoever is invited under its outside ID.
type Ban struct {
	// ID and Name are the guest's.
	ID        string       `json:"id"`
	Name      string       `json:"name"`
	Client    Digest       `json:"client"`
	Network   netip.Prefix `json:"network"`
	OutsideID string       `json:"outside_id,omitempty"`
}

// banned spares those who share a banned network but were in before.
func (r *Room) banned(guest *Guest, newcomer bool) bool {
	return slices.ContainsFunc(r.bans, func(ban Ban) bool {
		culprit := &Guest{ID: ban.ID, Client: ban.Client, Network: ban.Network, OutsideID: ban.OutsideID}
		return guest.samePerson(culprit) || newcomer && guest.sameNetwork(culprit)
	})
}

// Barred lists those who are still in the room though a ban covers them: a banned browser's other tabs, or others
// invited under its outside ID.
func (r *Room) Barred() (ids []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, guest := range r.guests {
		if r.banned(guest, false) {
			ids = append(ids, guest.ID)
		}
	}
	return ids
}

// Bans lists those in force, oldest first.
func (r *Room) Bans() []Ban {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.bans)
}

// Unban lifts the ban that has a guest's ID.
func (r *Room) Unban(id string) error {
	defer r.edit()()
	before := len(r.bans)
	if r.bans = slices.DeleteFunc(r.bans, func(b Ban) bool { return b.ID == id }); len(r.bans) == before {
		return fmt.Errorf("%w, or are not banned", ErrNoGuest)
	}
	return nil
}
