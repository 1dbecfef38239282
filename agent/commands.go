package agent

import (
	"context"
	"time"

	"github.com/passpad/passpad/haptics"
	"github.com/passpad/passpad/internal/wake"
)

// Room returns who is here now.
func (h *Host) Room() Room { return h.parts.Report.Room() }

// LastPlayed returns when a guest last used a seat's pad, the keyboard or the mouse, or zero if none has. A pad that is
// left alone does not count, and nor does input in a freeze.
func (h *Host) LastPlayed() time.Time { return h.parts.Input.LastPlayed() }

// OneTimeConsole returns a link that opens the console once, within a minute, and holds no token. It is the one to hand
// to a browser, since other users of the machine can read a program's arguments.
func (h *Host) OneTimeConsole() string { return h.console.OneTimeURL() }

// EndNight tells every guest that the game night is over, so that their pages stop reconnecting, and has [Host.Run]
// return nil. It does not wait. Unlike the end of Run's context, it keeps no seat or place for the next start.
func (h *Host) EndNight() { wake.Nudge(h.ended) }

// Admit lets in a guest who is knocking, or for the empty ID the one who has knocked longest. One who is in stays so.
func (h *Host) Admit(guest string) error { return h.parts.Guests.Admit(guest) }

// ChangeGuest alters a guest at once. Whatever the guest held by a right that they lose is released.
func (h *Host) ChangeGuest(guest string, change GuestChange) error {
	return h.parts.Guests.Change(guest, change)
}

// Remove sends a guest away, or refuses one who is knocking. Their link still lets them come again.
func (h *Host) Remove(guest string) error { return h.parts.Guests.Remove(guest) }

// Ban removes a guest, and keeps out their browser and their invite's outside ID. Unless other guests share their
// address, it also keeps out newcomers from there who have no invite, for a day. A repeat changes nothing.
func (h *Host) Ban(guest string) error { return h.parts.Guests.Ban(guest) }

// Bans lists those who are kept out, oldest first. Bans outlive the links.
func (h *Host) Bans() []Ban { return h.parts.Guests.Bans() }

// Unban lifts a ban, by its ID.
func (h *Host) Unban(id string) error { return h.parts.Guests.Unban(id) }

// GiveSeat hands a seat to a guest, or frees it if guest is empty. A watcher is lent a pad with it. A guest who has
// another seat swaps with this one's holder. The game sees no unplug, and a neutral pad in between.
func (h *Host) GiveSeat(seat int, guest string) error { return h.parts.Seats.Give(seat, guest) }

// LockSeat keeps a seat as it is: nobody takes it, and its turn does not end.
func (h *Host) LockSeat(seat int, locked bool) error { return h.parts.Seats.Lock(seat, locked) }

// Buzz rumbles a seat for up to a minute, on top of what the game asks. It replaces the seat's last buzz.
func (h *Host) Buzz(seat int, motors haptics.Motors, length time.Duration) error {
	return h.parts.Seats.Buzz(seat, motors, length)
}

// SetFrozen stops all guests' input and the turns' clock, or resumes them. It drops nobody.
func (h *Host) SetFrozen(frozen bool) { _ = h.parts.Seats.SetFrozen(frozen) }

// SetFocused says whether the shared game is in front, as it is taken to be at first. While it is not, keys and
// mouse are released, and so are pads unless the [Rules] let them through. While pads are, turns stand still.
func (h *Host) SetFocused(focused bool) { h.parts.Seats.SetFocused(focused) }

// Enqueue puts a guest at the back of the queue, whatever the [Rules] say.
func (h *Host) Enqueue(guest string) error { return h.parts.Seats.Enqueue(guest) }

// Dequeue takes a guest out of the queue, or out of a seat that was lent to them.
func (h *Host) Dequeue(guest string) error { return h.parts.Seats.Dequeue(guest) }

// Skip ends a seat's turn now, and calls the next in line. Seat 0 stands for the longest turn that is not locked, or
// for none if there is a free seat for those who wait. It refuses a locked seat.
func (h *Host) Skip(seat int) error { return h.parts.Seats.Skip(seat) }

// SkipGuest ends a guest's turn now, and calls the next in line. It does nothing if they hold no seat, and refuses a
// locked one.
func (h *Host) SkipGuest(guest string) error { return h.parts.Seats.SkipGuest(guest) }

// Call asks a waiting guest whether they are ready: for a free seat if there is one, or else for that of the longest
// turn, which it ends. It does nothing if they are called or seated already.
func (h *Host) Call(guest string) error { return h.parts.Seats.Call(guest) }

// SetRules replaces the rules at once, if the new ones pass their Check. Each that it changes holds through restarts,
// until the [Config]'s own changes.
func (h *Host) SetRules(rules Rules) error {
	return h.parts.Rules.Change(nil, func(inForce *Rules) error {
		*inForce = rules
		return nil
	})
}

// Settings returns the stream's and the room's settings, as they are in force.
func (h *Host) Settings() Settings { return h.parts.Settings.Get() }

// ChangeSettings acts at once, and no guest reconnects. If a value is bad, nothing changes and the error names its field.
// Each field that it names holds through restarts, until the [Config]'s own changes.
func (h *Host) ChangeSettings(change SettingsChange) error { return h.parts.Settings.Change(change) }

// Invite makes a link that works once, within a day, with no knocking. It ends early if the links are renewed.
func (h *Host) Invite(who Invitee) (Invite, error) { return h.parts.Invites.Create(who) }

// Invites lists those that can still be used, oldest first.
func (h *Host) Invites() []Invite { return h.parts.Invites.List() }

// VoidInvite cancels one invite, if it has not been used.
func (h *Host) VoidInvite(id string) error { return h.parts.Invites.Void(id) }

// VoidInvites cancels all invites that have not been used.
func (h *Host) VoidInvites() { _ = h.parts.Invites.VoidAll() }

// Friends lists those who have a link of their own.
func (h *Host) Friends() Friends { return h.parts.Friends.List() }

// AddFriend makes a link that carries a name, grants what the play link does, and outlives the room's other links.
// Until those are renewed, for 12 hours at the most, it admits as the play link does. Afterwards its holder knocks.
func (h *Host) AddFriend(who NewFriend) (Friend, error) { return h.parts.Friends.Add(who) }

// ChangeFriend alters a friend, by their ID.
func (h *Host) ChangeFriend(id string, change FriendChange) error {
	return h.parts.Friends.Change(id, change)
}

// RevokeFriend ends a friend's link, and removes its holder at once.
func (h *Host) RevokeFriend(id string) error { return h.parts.Friends.Revoke(id) }

// LetFriendsIn says whether friends come in without knocking, on any evening and whatever the [Rules] say.
func (h *Host) LetFriendsIn(letIn bool) error { return h.parts.Friends.LetIn(letIn) }

// Phone says whether the streamer's own phone is paired, and by which link one can be.
func (h *Host) Phone() Phone { return h.parts.Phone.Get() }

// PairPhone makes a link that pairs one phone, within five minutes. The pairing outlives the room's links.
func (h *Host) PairPhone() (Phone, error) {
	err := h.parts.Phone.OfferPairing()
	return h.Phone(), err
}

// UnpairPhone disconnects the phone for good.
func (h *Host) UnpairPhone() error { return h.parts.Phone.Unpair() }

// Links returns the links as they are now.
func (h *Host) Links() Links { return h.parts.Ingress.Links() }

// ReplaceLink gives "play", "watch", "queue", "moderator" or "overlay" a new secret. No guest is dropped, and nobody else
// gets in by the old one.
func (h *Host) ReplaceLink(name string) error { return h.parts.Links.Replace(name) }

// Reach reports the internet settings in force, and what each step has found.
func (h *Host) Reach() ReachReport { return h.parts.Ingress.Report() }

// SetReach replaces the settings, and waits a few seconds for what they find: a step that fails is a [Finding], and
// is tried again. After an error the old settings hold. A secret that is left empty stays while its server does, so a
// report's settings can be changed and given back. Connections that are up keep their route, unless HideIP is
// switched on: they are then rebuilt through the relay.
// Each setting holds through restarts, until the [Config]'s own changes.
func (h *Host) SetReach(ctx context.Context, settings Reach) error {
	return h.parts.Reach.Set(ctx, settings, &settings.HideIP)
}

// Sources lists what can be shared now.
func (h *Host) Sources(ctx context.Context) ([]Source, error) { return h.parts.Picker.Sources(ctx) }

// Games lists the installed games. [Host.ChooseSource] takes their IDs, and starts one that does not run.
func (h *Host) Games() []Game { return h.parts.Sharing.Games() }

// ChooseSource shares another of the [Picker]'s sources, with the same links and guests. Unless that is a part of what
// was shared, the keyboard and the mouse are taken from all who have them, and a [Question] offers them back.
func (h *Host) ChooseSource(id string) error { return h.Share(Sharing{ID: id}) }

// Share is [Host.ChooseSource], with more to say.
func (h *Host) Share(wanted Sharing) error { return h.parts.Sharing.Share(wanted) }

// RaiseGame brings the shared window to the front, while the [Room] says that it can.
func (h *Host) RaiseGame() error { return h.parts.Sharing.Raise() }

// Answer says yes or no to one of the [Room]'s questions. Giving the same answer again does nothing.
func (h *Host) Answer(id string, yes bool) error { return h.parts.Sharing.Answer(id, yes) }

// SetBlank replaces the video with a placeholder and the audio with silence, or brings them back.
func (h *Host) SetBlank(blank bool) { _ = h.parts.Sharing.SetBlank(blank) }

// SetGame changes what guests are told that they are playing, until something else is shared.
// The empty name brings back the [Config]'s, or else the program's own.
func (h *Host) SetGame(name string) error { return h.parts.Sharing.SetGame(name) }
