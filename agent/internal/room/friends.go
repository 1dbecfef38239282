package room

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/passpad/passpad/agent/model"
)

const (
	maxFriends = 200
	// eveningLength ends the evening of a host that keeps its links for days.
	eveningLength = 12 * time.Hour
)

// Friend is someone with a link of their own, which lasts until it is revoked.
type Friend struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Code is kept whole, unlike an invite's, since the link may have to be sent again.
	Code Code `json:"code"`
	// SentAt is what the link started with when the streamer last sent it.
	SentAt string `json:"sent_at,omitempty"`
	// Until EveningEnds, the link admits as the play link does. It is zero once the room's links have been renewed.
	EveningEnds time.Time `json:"evening_ends,omitzero"`
}

// Friends outlive the room's links.
type Friends struct {
	List []Friend `json:"list,omitempty"`
	// LetIn spares them the knock.
	LetIn bool `json:"let_in,omitempty"`
}

// NextEvening returns the same friends, none of whom is new any more.
func (f Friends) NextEvening() Friends {
	f = f.clone()
	for i := range f.List {
		f.List[i].EveningEnds = time.Time{}
	}
	return f
}

func (f Friends) clone() Friends { return Friends{slices.Clone(f.List), f.LetIn} }

func (r *Room) friend(id string) *Friend {
	if at := slices.IndexFunc(r.friends.List, func(f Friend) bool { return f.ID == id }); at >= 0 {
		return &r.friends.List[at]
	}
	return nil
}

// Friends lists them, oldest first.
func (r *Room) Friends() Friends {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.friends.clone()
}

// AddFriend makes a friend, whose link starts with base. A guest who is a friend already stays the one that they are.
func (r *Room) AddFriend(who model.NewFriend, base string, now time.Time) (Friend, error) {
	defer r.edit()()
	guest, name := r.byID[who.Guest], who.Name
	switch {
	case guest == nil && who.Guest != "":
		return Friend{}, model.ErrNoGuest
	case guest != nil && r.friend(guest.Friend) != nil:
		return *r.friend(guest.Friend), nil
	case len(r.friends.List) >= maxFriends:
		return Friend{}, fmt.Errorf("you have %d friends, which is the most: remove one first", maxFriends)
	case guest != nil && name == "":
		name = guest.Name
	}
	name, err := r.checkFriendName(name, "")
	if err != nil {
		return Friend{}, err
	}
	friend := Friend{
		ID: newID(), Name: name, Code: NewCode(), SentAt: base, EveningEnds: now.Add(eveningLength).Round(0),
	}
	if r.friends.List = append(r.friends.List, friend); guest != nil {
		guest.Friend, guest.EveningEnds = friend.ID, friend.EveningEnds
	}
	r.applyFriendName(friend)
	return friend, nil
}

// checkFriendName returns a name cleaned, if the friend with an ID may have it.
func (r *Room) checkFriendName(name, id string) (string, error) {
	if len([]rune(strings.TrimSpace(name))) > maxNameRunes {
		return "", fmt.Errorf("a friend's name may have %d letters: shorten it", maxNameRunes)
	}
	if name = cleanName(name); name == "" {
		return "", errors.New("a friend needs a name: type one")
	}
	if other := r.friendNamedLike(name); other != nil && other.ID != id {
		return "", fmt.Errorf("you have a friend called %s already: choose another name, or send that friend's link", other.Name)
	}
	return name, nil
}

func (r *Room) friendNamedLike(name string) *Friend {
	if len(r.friends.List) == 0 {
		return nil
	}
	look := lookOf(name)
	if at := slices.IndexFunc(r.friends.List, func(f Friend) bool { return lookOf(f.Name) == look }); at >= 0 {
		return &r.friends.List[at]
	}
	return nil
}

// strangerName marks a name that would pass for a friend's.
func (r *Room) strangerName(name string) string {
	if r.friendNamedLike(name) == nil {
		return name
	}
	return markName(name, " (guest)")
}

// applyFriendName gives a friend's name to the guests who are that friend, and marks the others who have it.
func (r *Room) applyFriendName(friend Friend) {
	look := lookOf(friend.Name)
	for _, guest := range slices.Concat(r.guests, r.departed) {
		if guest.Friend == friend.ID {
			guest.Name, guest.Approved = friend.Name, true
		} else if lookOf(guest.Name) == look {
			guest.Name = r.strangerName(guest.Name)
		}
	}
}

// ChangeFriend alters a friend. base is what their link starts with now.
func (r *Room) ChangeFriend(id string, change model.FriendChange, base string) error {
	defer r.edit()()
	friend := r.friend(id)
	if friend == nil {
		return model.ErrNoFriend
	}
	if change.Name != nil {
		name, err := r.checkFriendName(*change.Name, id)
		if err != nil {
			return err
		}
		friend.Name = name
		r.applyFriendName(*friend)
	}
	if change.Sent {
		friend.SentAt = base
	}
	return nil
}

// RemoveFriend voids a friend's link and their browsers' tokens, and takes out the guests that it returns.
func (r *Room) RemoveFriend(id string) (removed []string, _ error) {
	defer r.edit()()
	if r.friend(id) == nil {
		return nil, model.ErrNoFriend
	}
	r.friends.List = slices.DeleteFunc(r.friends.List, func(f Friend) bool { return f.ID == id })
	for _, guest := range slices.Concat(r.departed, r.guests) {
		if guest.Friend != id {
			continue
		}
		if guest.Removed = true; r.byID[guest.ID] != nil {
			removed = append(removed, guest.ID)
			r.freeSeats(guest.ID)
			r.depart(guest)
		}
	}
	return removed, nil
}

// LetFriendsIn says whether friends come in without knocking.
func (r *Room) LetFriendsIn(letIn bool) {
	defer r.edit()()
	r.friends.LetIn = letIn
}

// EndEvening has friends knock from now on, as a start with new links does.
func (r *Room) EndEvening() {
	defer r.edit()()
	r.friends = r.friends.NextEvening()
	r.departed = slices.DeleteFunc(r.departed, (*Guest).welcomeAsFriend)
}

// welcomeAsFriend is false of a friend who was sent out, whose token must go on being refused.
func (g *Guest) welcomeAsFriend() bool { return g.Friend != "" && !g.Removed }

func (g *Guest) eveningOver(now time.Time) bool {
	return g.welcomeAsFriend() && !now.Before(g.EveningEnds)
}

// AgeFriends forgets the browsers of departed friends whose evening is over, since a token spares them the knock.
func (r *Room) AgeFriends(now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.departed = slices.DeleteFunc(r.departed, func(g *Guest) bool { return g.eveningOver(now) })
}

// AgeFriends is [Room.AgeFriends] for a host that has been off for long, so it forgets those with a seat too.
func (s *Saved) AgeFriends(now time.Time) {
	s.Guests = slices.DeleteFunc(s.Guests, func(g SavedGuest) bool { return g.eveningOver(now) })
}

// ReplaceFriendLinks gives each friend a new code, which is yet to be sent.
func (r *Room) ReplaceFriendLinks() {
	defer r.edit()()
	for i := range r.friends.List {
		r.friends.List[i].Code, r.friends.List[i].SentAt = NewCode(), ""
	}
}

// FriendWith returns the friend whom a typed code belongs to.
func (r *Room) FriendWith(typed string) (Friend, bool) {
	given := Digest(Code(typed).Digest())
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, friend := range r.friends.List {
		if friend.Code.Valid() && given.equals(friend.Code.Digest()) {
			return friend, true
		}
	}
	return Friend{}, false
}

// Apply makes a new guest this friend, with what the play link grants.
func (f Friend) Apply(guest Guest, allow model.Rights, now time.Time) Guest {
	guest.Link, guest.Friend, guest.Rights, guest.laterEvening = FriendLink, f.ID, allow, !now.Before(f.EveningEnds)
	if guest.EveningEnds = f.EveningEnds; guest.laterEvening {
		guest.EveningEnds = now.Add(eveningLength).Round(0)
	}
	return guest
}

// TakeOver moves a friend who has dropped to the browser that has just given their code, under a new token. A page at
// a new address has no token, and would otherwise sit beside its own held seat.
func (r *Room) TakeOver(friend, client string) (id, token string, ok bool) {
	defer r.edit()()
	at := slices.IndexFunc(r.guests, func(g *Guest) bool { return g.Friend == friend && g.Away })
	if at < 0 || r.banned(&Guest{Client: hash(client)}, false) {
		return "", "", false
	}
	return r.guests[at].ID, r.guests[at].moveTo(client), true
}
