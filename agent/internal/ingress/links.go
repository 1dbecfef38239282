package ingress

import (
	"slices"

	"github.com/passpad/passpad/agent/internal/netscope"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/model"
)

// BaseURL is what each guest's link starts with.
func (m *Manager) BaseURL() string { return m.current.Load().base().url }

// Links returns the links as they are now.
func (m *Manager) Links() model.Links {
	now := m.current.Load()
	return m.links(now, now.base())
}

func (m *Manager) links(now *state, chosen linkBase) model.Links {
	code := func(link room.Link) string { return "#" + string(m.cfg.Codes.Code(link)) }
	base, local := chosen.url, now.localURL()
	links := model.Links{
		Play: base + code(room.PlayLink), Watch: base + code(room.WatchLink), Queue: base + code(room.QueueLink),
		Moderator: base + "moderate.html" + code(room.ModeratorLink), Overlay: m.cfg.OverlayURL + code(room.OverlayLink),
		Scope: now.scope(chosen),
	}
	if !now.HideIP && base != local && !netscope.OnInternet(local) {
		links.LocalPlay, links.LocalWatch = local+code(room.PlayLink), local+code(room.WatchLink)
	}
	return links
}

// Report gives the settings in force, without their secrets, and what each step has found.
func (m *Manager) Report() model.ReachReport {
	now := m.current.Load()
	base := now.base()
	report := model.ReachReport{Settings: now.Reach, Links: m.links(now, base), Link: base.status}
	report.Findings = append(now.findings(base.status), m.pictureless.findings(now)...)
	report.Link.Changed = base.isWorkingTunnel() && m.lastTunnel.changed(base.url)
	report.Settings.TURN, report.Settings.TURNSecret, report.Settings.HubKey = slices.Clone(now.TURN), "", ""
	return report
}

// CodesChanged tells the hub and the streamer of a link's new code.
func (m *Manager) CodesChanged() {
	m.current.Load().hub.setCodes(m.cfg.Codes)
	m.announce()
}
