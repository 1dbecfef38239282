package room

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/passpad/passpad/agent/model"
)

func comeFrom(r *Room, client, address string, now time.Time) (Guest, error) {
	from, _ := netip.ParseAddr(address)
	guest, _ := NewGuest(client, "", from, WatchLink, 0)
	r.AgeBans(now)
	return r.Join(guest)
}

func afterRestart(r *Room) *Room {
	var saved Saved
	data, _ := json.Marshal(r.Saved())
	_ = json.Unmarshal(data, &saved)
	next := New(len(r.seats), func() {})
	next.Restore(saved)
	return next
}

func TestBanTakesTheBrowserForGoodAndAnUnsharedAddressForADay(t *testing.T) {
	type visitor struct{ id, client, address string }
	rapid.Check(t, func(t *rapid.T) {
		r, now := New(1, func() {}), time.Unix(1e9, 0)
		var present, remembered []visitor
		browsers, addresses := map[string]bool{}, map[string]time.Time{}
		t.Repeat(map[string]func(*rapid.T){
			"join": func(t *rapid.T) {
				client := strconv.Itoa(rapid.IntRange(0, 20).Draw(t, "client"))
				address := rapid.SampledFrom([]string{"192.0.2.1", "192.0.2.2", "192.0.2.3", "a proxy's"}).Draw(t, "address")
				guest, err := comeFrom(r, client, address, now)
				if want := browsers[client] || now.Before(addresses[address]); errors.Is(err, ErrBanned) != want {
					t.Fatalf("got %v", err)
				}
				if err == nil {
					present = append(present, visitor{guest.ID, client, address})
				}
			},
			"ban": func(t *rapid.T) {
				if len(present) == 0 {
					t.Skip()
				}
				culprit := rapid.SampledFrom(present).Draw(t, "culprit")
				if err := errors.Join(r.Remove(culprit.id, true), r.Remove(culprit.id, true)); err != nil {
					t.Fatal(err)
				}
				r.AgeBans(now)
				for _, id := range r.CoveredByBan(culprit.id) {
					_ = r.Remove(id, false)
				}
				present = slices.DeleteFunc(present, func(v visitor) bool { return v.client == culprit.client })
				shared := slices.ContainsFunc(slices.Concat(present, remembered), func(v visitor) bool {
					return v.address == culprit.address && v.client != culprit.client
				})
				if browsers[culprit.client] = true; !shared && culprit.address != "a proxy's" {
					addresses[culprit.address] = now.Add(24 * time.Hour)
				}
			},
			"wait":    func(t *rapid.T) { now = now.Add(time.Duration(rapid.IntRange(1, 25).Draw(t, "hours")) * time.Hour) },
			"restart": func(*rapid.T) { r, present, remembered = afterRestart(r), nil, append(remembered, present...) },
			"": func(t *rapid.T) {
				if guests, bans := r.View().Guests, r.Bans(); len(guests) != len(present) || len(bans) != len(browsers) {
					t.Fatalf("%d guests and %d bans, want %v and %v", len(guests), len(bans), present, browsers)
				}
			},
		})
	})
}

func TestBanSavedWithNoTimeRunsFromItsFirstLoadAndStopsNoInvite(t *testing.T) {
	var saved Saved
	data := fmt.Sprintf(`{"bans":[{"id":"a","name":"Troll","client":"%x","network":"192.0.2.1/32"}]}`, [32]byte(hash("troll")))
	if err := json.Unmarshal([]byte(data), &saved); err != nil {
		t.Fatal(err)
	}
	r, loaded := New(1, func() {}), time.Unix(1e9, 0)
	r.Restore(saved)
	r.AgeBans(loaded)
	r = afterRestart(r)

	invitee, _ := NewGuest("friend", "", netip.MustParseAddr("192.0.2.1"), "", 0)
	invite := Invite{Code: hash("code")}
	r.invites = append(r.invites, invite)
	_, invited := r.Join(invite.Apply(invitee))
	_, early := comeFrom(r, "sibling", "192.0.2.1", loaded.Add(23*time.Hour))
	_, late := comeFrom(r, "sibling", "192.0.2.1", loaded.Add(24*time.Hour))
	_, troll := comeFrom(r, "troll", "192.0.2.2", loaded.Add(1000*time.Hour))
	if got := []error{invited, early, late, troll}; !slices.EqualFunc(got, []error{nil, ErrBanned, nil, ErrBanned}, errors.Is) {
		t.Errorf("got %v", got)
	}
}

func TestBannedBrowserCannotUseATicket(t *testing.T) {
	r, now := New(2, func() {}), time.Unix(1e9, 0)
	troll, _ := seated(r, "troll")
	friend, _ := seated(r, "friend")
	_ = r.Remove(troll, true)
	if _, _, ok := r.Redeem(r.Ticket(friend, now), "troll", now); ok {
		t.Error("it came in as its friend")
	}
}

func TestOnlyTheNewBanIsCheckedAgainstTheRoom(t *testing.T) {
	r, now := New(1, func() {}), time.Unix(1e9, 0)
	troll, _ := comeFrom(r, "troll", "", now)
	tab, _ := comeFrom(r, "troll", "", now)
	_, _ = comeFrom(r, "other", "", now)
	r.bans = append(r.bans, Ban{ID: "old", Client: hash("other")}) // which would show, if it were read
	_ = r.Remove(troll.ID, true)
	if got := r.CoveredByBan(troll.ID); !slices.Equal(got, []string{tab.ID}) {
		t.Errorf("barred %q", got)
	}
}

func TestBanCanBeRepeatedOnceItsGuestIsForgotten(t *testing.T) {
	r := New(1, func() {})
	id, _ := seated(r, "troll")
	_ = r.Remove(id, true)
	r.ForgetLink(PlayLink)
	if again, removal := r.Remove(id, true), r.Remove(id, false); again != nil || !errors.Is(removal, model.ErrNoGuest) {
		t.Errorf("the ban gave %v, and a removal %v", again, removal)
	}
}

func TestDefaultNamesStayDistinctAcrossRestarts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, joined := New(1, func() {}), 0
		someone := func(t *rapid.T) string { return strconv.Itoa(rapid.IntRange(0, joined).Draw(t, "guest")) }
		t.Repeat(map[string]func(*rapid.T){
			"join": func(*rapid.T) {
				joined++
				_, _ = r.Join(Guest{ID: strconv.Itoa(joined), Client: hash(strconv.Itoa(joined))})
			},
			"leave":   func(t *rapid.T) { r.Leave(someone(t)) },
			"lapse":   func(t *rapid.T) { r.TimeOut(someone(t)) },
			"restart": func(*rapid.T) { r = afterRestart(r) },
			"": func(t *rapid.T) {
				names := map[string]bool{}
				for _, guest := range r.Saved().Guests {
					if names[guest.Name] {
						t.Fatalf("two are called %s", guest.Name)
					}
					names[guest.Name] = true
				}
			},
		})
	})
}

func TestBanSparesTheAddressOfAHousemateWhoHasJustLeft(t *testing.T) {
	r, now := New(1, func() {}), time.Unix(1e9, 0)
	housemate, _ := comeFrom(r, "housemate", "192.0.2.1", now)
	culprit, _ := comeFrom(r, "culprit", "192.0.2.1", now)
	r.Leave(housemate.ID)
	_ = r.Remove(culprit.ID, true)
	if _, err := comeFrom(r, "housemate", "192.0.2.1", now); err != nil {
		t.Error(err)
	}
}

func TestKeysStayPausedForABrowserThatLeavesAndComesBack(t *testing.T) {
	r := New(1, func() {})
	come := func() string {
		guest, _ := NewGuest("browser", "", netip.Addr{}, PlayLink, model.RightPad|model.RightKeyboard)
		_, _ = r.Join(guest)
		return guest.ID
	}
	first := come()
	_, _ = r.GiveSeat(1, first), r.GiveSeat(1, "")
	r.Leave(first)
	second := come()
	if !r.Guest(second).KeysPaused {
		t.Error("they can type again")
	}
	_ = r.GiveSeat(1, second)
	if r.Leave(second); r.Guest(come()).KeysPaused {
		t.Error("leaving in their own turn paused their keys")
	}
}

func TestStrangersDoNotKeepAnInvitedWatcherOut(t *testing.T) {
	r, now := New(1, func() {}), time.Unix(1e9, 0)
	r.LimitWatchers(1)
	_, _ = comeFrom(r, "first", "", now)
	code, _ := r.Invite("", "", 0, now)
	invite, _ := r.Invited(string(code), now)
	_, stranger := comeFrom(r, "second", "", now)
	if _, invited := r.Join(invite.Apply(Guest{ID: "invited"})); !errors.Is(stranger, ErrFull) || invited != nil {
		t.Errorf("a stranger got %v, and the invited %v", stranger, invited)
	}
}
