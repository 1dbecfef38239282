package control

import (
	"strings"
	"time"

	"github.com/passpad/passpad/agent/internal/choices"
	"github.com/passpad/passpad/agent/internal/events"
	"github.com/passpad/passpad/agent/internal/input"
	"github.com/passpad/passpad/agent/internal/netscope"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/session"
	"github.com/passpad/passpad/agent/internal/store"
	"github.com/passpad/passpad/agent/model"
)

// Rules changes the rules for getting in and taking turns.
type Rules struct {
	Flags    choices.Flags
	Choices  *choices.Current
	Room     *room.Room
	Input    *input.Router
	Sessions *session.Manager
	Notices  *events.Notices
	Store    *store.Store
}

// Change edits the rules in force. Those that change, and those that are named, hold through restarts.
func (r *Rules) Change(named []string, edit func(*model.Rules) error) error {
	return r.Store.Commit(r.change(named, edit))
}

func (r *Rules) change(named []string, edit func(*model.Rules) error) (err error) {
	var rules model.Rules
	r.Choices.Edit(func(c *choices.Choices) {
		before := r.Flags.RulesInForce(*c)
		rules = before
		if err = edit(&rules); err == nil {
			err = r.Input.Rearrange(func() error { return r.Room.SetRules(rules) }, time.Now())
		}
		if err == nil {
			set := choices.Of(rules).Unlike(choices.Of(before), named...)
			c.Rules = c.Rules.With(set)
			c.Sharing.AskForHTTP = c.Sharing.AskForHTTP && set["ask"] == nil
		}
	})
	if err == nil {
		admitUnasked(r.Room, r.Sessions)
	}
	return err
}

// admitUnasked lets in those who no longer need to knock, as far as the room has places.
func admitUnasked(r *room.Room, sessions *session.Manager) {
	for _, guest := range r.NeedNotKnock() {
		_ = sessions.Admit(guest)
	}
}

// GuardPlainHTTP has guests knock once the links are public without HTTPS, since anyone on a guest's network can
// read such a link. It does so once for each set of links, and not if the start says to admit at once.
func (r *Rules) GuardPlainHTTP(baseURL string) {
	if !strings.HasPrefix(baseURL, "http://") || !netscope.OnInternet(baseURL) || r.Flags.AdmitsAtOnce() {
		return
	}
	r.Choices.Edit(func(c *choices.Choices) {
		if c.Sharing.AskForHTTP = c.Sharing.AskForHTTP || !c.Sharing.PlainHTTP; !c.Sharing.AskForHTTP {
			return
		}
		if c.Sharing.PlainHTTP = true; !r.Room.Rules().Ask {
			_ = r.Room.SetRules(r.Flags.RulesInForce(*c)) // only Ask differs
			r.Notices.Addf("Guests wait until you admit them, because your invite is public and has no HTTPS: " +
				"others on a guest's Wi-Fi could read it. To let them straight in, switch off Ask me first under Rules.")
		}
	})
}
