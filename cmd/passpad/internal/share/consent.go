package share

import (
	"slices"
	"time"

	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/internal/wake"
)

// offer picks the window to ask the streamer about. While the shared window shows, another is offered only if it has had the
// focus, and only after [overlap]: until then it may still succeed by itself, as a game does its splash screen.
func (p *policy) offer(current windowInfo, windows []windowInfo, now time.Time) (offer windowInfo, again time.Time) {
	offer = p.best(windows, func(w windowInfo) bool {
		if !p.offerable(w) || !current.Showing {
			return p.offerable(w)
		}
		h := p.known[w.key()]
		if due := h.opened.Add(overlap); !now.After(due) {
			again = wake.Sooner(again, due)
			return false
		}
		return h.wasFocused
	})
	return offer, again
}

// offerable reports whether the streamer may well want w shared.
func (p *policy) offerable(w windowInfo) bool {
	switch {
	case !w.Showing || w.launcher || w.key() == p.last.Window || w.program == "" || p.known[w.key()].declined:
		return false
	case p.open:
		recent := p.withdrawn || !p.known[w.key()].opened.Before(p.since.Add(-overlap))
		return w.relation >= orphaned && w.Role == capture.MainWindow && !w.multipurpose && recent
	case p.last.Window.ID == 0:
		return w.relation > unrelated
	}
	return w.program == p.last.Program || w.relation > unrelated && !w.multipurpose
}

// consent is the key under which a yes to w is saved. It is empty if the yes is not saved, as for a browser's other windows.
func (p *policy) consent(w windowInfo) string {
	first := p.last.Window.ID == 0
	if w.multipurpose && !first {
		return ""
	}
	var instead, title string
	if p.open {
		instead = p.last.Program + p.last.Title
	}
	if w.multipurpose || w.program == p.last.Program {
		title = w.Title
	}
	return digest(p.game, instead, w.command, title)
}

// replace shares a window that the streamer has agreed to. The one before then does not return by itself.
func (p *policy) replace(w windowInfo, now time.Time) {
	if h := p.known[p.last.Window]; h != nil {
		h.shared, h.declined = false, p.open
	}
	if p.last.Launcher == p.last.Window {
		p.last.Launcher = windowKey{}
	}
	consent, instead := p.consent(w), p.open
	p.take(w, now)
	p.last.Asked, p.last.Instead, p.last.Consent = true, instead, consent
}

// answerOffer takes the answer to a decision's offer.
func (p *policy) answerOffer(w windowInfo, yes bool, now time.Time) {
	if !yes {
		p.known[w.key()].declined = true
		return
	}
	if consent := p.consent(w); consent != "" {
		p.consents.allow(consent)
	}
	p.replace(w, now)
}

func (p *policy) unapprovedAudio(current windowInfo, windows []windowInfo) (unapproved []windowInfo) {
	for _, w := range windows {
		if current.multipurpose && current.hasSibling(w.Window) && !slices.Contains(p.last.AudioApproved, w.key()) {
			unapproved = append(unapproved, w)
		}
	}
	return unapproved
}

// answerAudio approves or declines the audio of every window that the shared one's program has now.
func (p *policy) answerAudio(windows []windowInfo, yes bool) {
	current, _ := find(windows, p.last.Window)
	for _, w := range p.unapprovedAudio(current, windows) {
		if p.known[w.key()].audioDeclined = !yes; yes {
			p.last.AudioApproved = newest(p.last.AudioApproved, w.key(), maxListed)
		}
	}
}
