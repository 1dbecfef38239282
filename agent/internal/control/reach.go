package control

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/passpad/passpad/agent/internal/choices"
	"github.com/passpad/passpad/agent/internal/events"
	"github.com/passpad/passpad/agent/internal/ingress"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/session"
	"github.com/passpad/passpad/agent/internal/store"
	"github.com/passpad/passpad/agent/model"
)

// Reach changes the internet settings, and remembers which of them the streamer chose.
type Reach struct {
	Flags    choices.Flags
	Choices  *choices.Current
	Ingress  *ingress.Manager
	Links    *Links
	Sessions *session.Manager
	Notices  *events.Notices
	Store    *store.Store
	Log      *slog.Logger
}

// Start puts the flags' and the saved settings in force. If the saved ones no longer work, it goes on without them,
// unless that would reveal a hidden address.
func (r *Reach) Start() error {
	chosen := r.Choices.Read()
	settings, err := r.Flags.ReachInForce(chosen.Reach)
	if err == nil {
		err = r.Ingress.Start(settings)
	}
	switch {
	case err == nil:
		r.noticeSaved(settings)
	case len(chosen.Reach.Set) == 0:
	case settings.HideIP || chosen.Sharing.Hidden:
		err = fmt.Errorf("%w. You chose to hide your address; --hide-ip=false ends that", err)
	default:
		r.Log.Warn("the internet settings from the console no longer work, so only this start's are used", "cause", err)
		err = r.Ingress.Start(r.Flags.Reach)
	}
	if err == nil {
		r.Choices.Edit(func(c *choices.Choices) { c.Sharing.Hidden = r.Ingress.HidesIP() })
	}
	return err
}

// noticeSaved says what holds beyond this start's flags, since a hub, say, takes the links from a tunnel.
func (r *Reach) noticeSaved(inForce model.Reach) {
	flags := choices.Of(r.Flags.Reach)
	if saved := choices.Of(inForce).Unlike(flags); len(saved) > 0 && len(flags.Unlike(choices.Of(model.Reach{}))) > 0 {
		r.Notices.Addf("These internet settings hold from before, beside this start's flags: `%s`. You can change them in the console.",
			strings.Join(slices.Sorted(maps.Keys(saved)), "`, `"))
	}
}

// Set replaces the settings. hideIP takes the place of their HideIP. If it is nil, the address stays hidden if it can.
func (r *Reach) Set(ctx context.Context, settings model.Reach, hideIP *bool) error {
	chosen, _ := choices.Apply(r.Choices.Read().Reach, r.Flags.Reach) // what cannot be read hides nothing
	settings.HideIP = *cmp.Or(hideIP, new(chosen.HideIP && choices.CanHideIP(settings)))
	err := r.Ingress.Change(ctx, settings, func(before, after model.Reach) { r.record(before, after, hideIP != nil) })
	for _, guest := range r.Sessions.Guests() {
		r.Sessions.Wake(guest) // their route may no longer be allowed
	}
	return r.Store.Commit(err)
}

// record makes each setting that has changed the streamer's own. HideIP is theirs whenever they name it, and only then.
func (r *Reach) record(before, after model.Reach, hideIPNamed bool) {
	set := choices.Of(after).Unlike(choices.Of(before), choices.HideIPField)
	if !hideIPNamed {
		delete(set, choices.HideIPField)
	}
	r.Choices.Edit(func(c *choices.Choices) { c.Reach, c.Sharing.Hidden = c.Reach.With(set), after.HideIP })
	if before.HideIP && !after.HideIP && !hideIPNamed {
		r.renewLinks(choices.NoLongerHidden, room.PlayLink, room.WatchLink, room.QueueLink)
	}
	if leadsOutside(before) && !leadsOutside(after) {
		// A tunnel or a forwarded port that the streamer set up by hand goes on leading here.
		r.Links.Room.VoidInvites()
		r.Links.Room.ForgetLink(room.InviteLink)
		r.Links.Room.ReplaceFriendLinks()
		r.Links.Room.LetFriendsIn(false)
		if paired, _, _ := r.Links.Room.Phone(time.Now()); paired {
			r.Notices.Addf("Your phone is no longer paired, because you chose to keep to this network. Press Phone to pair it again.")
		}
		r.Links.Room.UnpairPhone()
		r.renewLinks("you chose to keep to this network", room.PlayLink, room.WatchLink, room.QueueLink, room.ModeratorLink)
	}
}

func (r *Reach) renewLinks(why string, links ...room.Link) {
	for _, link := range links {
		_ = r.Links.replace(link) // each exists
	}
	r.Links.Room.EndEvening()
	r.Links.Room.ForgetLink(room.FriendLink) // or a browser that was here before would come back without knocking
	r.Notices.Addf("The links are new, because %s.", why)
}

// leadsOutside reports whether some settings make links for other networks.
func leadsOutside(r model.Reach) bool {
	return r.Internet || r.UPnP || r.PublicIP != "" || r.PublicURL != "" || r.Domain != "" || r.Hub != ""
}
