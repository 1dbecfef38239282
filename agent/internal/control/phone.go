package control

import (
	"errors"
	"strings"
	"time"

	"github.com/passpad/passpad/agent/internal/netscope"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/store"
	"github.com/passpad/passpad/agent/model"
)

var errPhoneInTheClear = errors.New("this PC can be reached only over the internet without HTTPS, where others could read the " +
	"phone's key: invite over the internet with a tunnel or a hub first")

// Phone pairs the streamer's own phone, and unpairs it.
type Phone struct {
	Room  *room.Room
	Reach func() model.ReachReport
	Store *store.Store
}

// Get returns its state.
func (p *Phone) Get() model.Phone {
	paired, code, ends := p.Room.Phone(time.Now())
	base, err := phoneBase(p.Reach())
	phone := model.Phone{Paired: paired, Scope: model.ScopeLocal}
	if netscope.OnInternet(base) {
		phone.Scope = model.ScopeInternet
	}
	if code != "" && err == nil {
		phone.URL, phone.Expires = base+"moderate.html?phone#"+string(code), ends.UTC().Truncate(time.Second)
	}
	return phone
}

// phoneBase prefers an address that is still there after a restart, as a quick tunnel's is not, since a browser keeps
// the phone's secret for one address. The secret never crosses the internet in the clear.
func phoneBase(report model.ReachReport) (string, error) {
	base, _, _ := strings.Cut(report.Links.Play, "#")
	local, _, _ := strings.Cut(report.Links.LocalPlay, "#")
	secure, set := strings.HasPrefix(base, "https://"), report.Settings
	switch {
	case !netscope.OnInternet(base), secure && (set.Hub != "" || set.PublicURL != "" || set.Domain != "" || local == ""):
		return base, nil
	case local != "":
		return local, nil
	}
	return "", errPhoneInTheClear
}

// OfferPairing makes a link that pairs one phone.
func (p *Phone) OfferPairing() error {
	_, err := phoneBase(p.Reach())
	if err == nil {
		p.Room.OfferPairing(time.Now())
	}
	return err
}

// Pair makes a secret the phone's, if a code is the one on offer. It fails only if that cannot be saved.
func (p *Phone) Pair(code, secret string) error {
	if !p.Room.PairPhone(code, secret, time.Now()) {
		return nil
	}
	return p.Store.Commit(nil)
}

// Unpair takes all that the phone may do.
func (p *Phone) Unpair() error {
	p.Room.UnpairPhone()
	return p.Store.Commit(nil)
}
