package room

import (
	"errors"
	"net/netip"
	"slices"
	"time"

	"github.com/passpad/passpad/agent/model"
)

// Guest is one browser in the room. Its JSON is what the state folder keeps.
type Guest struct {
	ID      string       `json:"id"`
	Name    string       `json:"name"`
	Rights  model.Rights `json:"rights"`
	Link    Link         `json:"link"`
	Client  Digest       `json:"client"`
	Token   Digest       `json:"token"`
	Network netip.Prefix `json:"network"`
	// Number is the one in the guest's default name.
	Number int `json:"number,omitempty"`
	// Revoked are rights that ended with a change of source, and that the streamer may yet give back.
	Revoked model.Rights `json:"revoked,omitempty"`
	// Denied are rights that the streamer has taken from this guest alone.
	Denied model.Rights `json:"denied,omitempty"`
	// OutsideID is who an invite's maker knows the guest as.
	OutsideID string `json:"outside_id,omitempty"`
	Approved  bool   `json:"approved,omitempty"`
	// Friend is the ID of the friend that the guest is, by their link or by the streamer's word.
	Friend string `json:"friend,omitempty"`
	// EveningEnds is when a friend who has gone must come by their link again, and so knock.
	EveningEnds time.Time `json:"evening_ends,omitzero"`
	// Withhold is kept from the game as well as what the rules withhold.
	Withhold model.Controls `json:"withhold,omitempty"`
	Removed  bool           `json:"removed,omitempty"`
	// TakesTurns says that the guest has had a seat, so that their keys and mouse work only with one, unless they KeepKeys.
	TakesTurns bool `json:"takes_turns,omitempty"`
	KeepKeys   bool `json:"keep_keys,omitempty"`
	// KeysPaused says that they are stopped for that reason. It is worked out when a guest is read, as lent rights are.
	KeysPaused bool `json:"-"`
	// Withheld is all that is kept from the game, by the rules or by Withhold. It is worked out likewise.
	Withheld model.Controls `json:"-"`
	// Standing says that the guest gave up their seat, so that no input takes another until they ask to play.
	Standing bool `json:"standing,omitempty"`
	// PadOnly says that the guest wants no video or audio.
	PadOnly bool `json:"pad_only,omitempty"`
	// Lent says that the guest's pad is theirs only with their seat. It is worked out when a guest is read.
	Lent bool `json:"-"`
	// unusable is the room's, at the time of this copy.
	unusable model.Rights
	// Lost says why the guest last lost a place or a seat, until they have another.
	Lost Loss `json:"-"`
	// Connecting says that the guest's page has no video from the host yet.
	Connecting bool `json:"-"`
	// Knocking says that the guest waits to be admitted, and meanwhile gets nothing. LinkReplaced says that the link
	// by which they knock no longer works.
	Knocking     bool `json:"-"`
	LinkReplaced bool `json:"-"`
	// Away says that the guest has dropped, and that their seats are held.
	Away bool `json:"-"`

	ticket ticket
	invite Digest
	// laterEvening says that a friend came after the evening on which their link was made.
	laterEvening bool
}

// Guest returns one who is in the room, with the rights that they have now, or else the zero value.
func (r *Room) Guest(id string) Guest {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.guest(id)
}

func (r *Room) guest(id string) (guest Guest) {
	if found := r.byID[id]; found != nil {
		guest = *found
		guest.Rights, guest.Withheld, guest.unusable = r.rights(id), r.withheld(found), r.unusable
		guest.Lent = guest.Rights.Has(model.RightPad) && !found.Rights.Has(model.RightPad)
		guest.KeysPaused = guest.TakesTurns && !guest.KeepKeys && guest.Rights&^model.RightPad != 0 && r.seatOf(id) < 0
	}
	return guest
}

// known returns a guest who is present or departed, or else nil.
func (r *Room) known(id string) *Guest {
	if guest := r.byID[id]; guest != nil || id == "" {
		return guest
	}
	if at := slices.IndexFunc(r.departed, func(g *Guest) bool { return g.ID == id }); at >= 0 {
		return r.departed[at]
	}
	return nil
}

// Change alters a guest.
func (r *Room) Change(id string, change model.GuestChange) error {
	defer r.edit()()
	guest := r.byID[id]
	if guest == nil {
		return model.ErrNoGuest
	}
	if change.IfNamed != "" && change.IfNamed != guest.Name {
		return errors.New("the guest has just changed their name: read the new one first")
	}
	if change.Rights != nil {
		guest.Denied = (guest.Denied | guest.Rights | r.rights(id)) &^ *change.Rights
		r.setRights(guest, *change.Rights)
	}
	if change.Withhold != nil {
		guest.Withhold = *change.Withhold
	}
	if change.KeepKeys != nil {
		guest.KeepKeys = *change.KeepKeys
	}
	if change.Approved != nil {
		guest.Approved = *change.Approved
	}
	return nil
}

// SetPadOnly says whether a guest's page wants no video or audio.
func (r *Room) SetPadOnly(id string, padOnly bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if guest := r.byID[id]; guest != nil && guest.PadOnly != padOnly {
		guest.PadOnly = padOnly
		r.changed()
	}
}

// SetConnecting says whether a guest's page is there, but has no video from the host.
func (r *Room) SetConnecting(id string, connecting bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if guest := r.byID[id]; guest != nil {
		guest.Connecting = connecting
	}
}

// noClient is that of every guest who names none.
var noClient = hash("")

func (g *Guest) samePerson(other *Guest) bool {
	return g.ID == other.ID || g.Client == other.Client && g.Client != noClient || g.OutsideID != "" && g.OutsideID == other.OutsideID ||
		g.Friend != "" && g.Friend == other.Friend
}

func (g *Guest) sameNetwork(other *Guest) bool {
	return g.Network == other.Network && ownsNetwork(g.Network)
}

// ownsNetwork is false where a guest's own address is unknown, as behind a proxy that is not believed.
func ownsNetwork(network netip.Prefix) bool {
	return network.IsValid() && !network.Addr().IsLoopback() && !network.Addr().IsUnspecified()
}
