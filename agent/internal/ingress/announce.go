package ingress

import (
	"slices"
	"sync"

	"github.com/passpad/passpad/agent/internal/events"
	"github.com/passpad/passpad/agent/model"
)

// announcer remembers which links and findings have been posted as events.
type announcer struct {
	mu sync.Mutex
	// links is zero before the ready event, and after the host has stopped.
	links    model.Links
	findings []model.Finding
}

func (a *announcer) stop() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.links = model.Links{}
}

// AnnounceReady posts the ready event with the links filled in. From then on, each change of them is an event too.
func (m *Manager) AnnounceReady(ready model.ReadyEvent) {
	m.cfg.OnBaseURL(m.BaseURL())
	m.announcer.mu.Lock()
	ready.Links = m.Links()
	m.announcer.links = ready.Links
	m.cfg.Events.Post(ready)
	m.announcer.mu.Unlock()
	m.announce()
}

// announce is called whenever the links or the findings may have changed. It passes the news to the parts that depend on
// it, and posts what is new as events.
func (m *Manager) announce() {
	m.announcer.mu.Lock()
	defer m.announcer.mu.Unlock()
	if now := m.current.Load(); now != nil {
		m.propagate(now)
	}
	if m.announcer.links != (model.Links{}) {
		m.announcer.postChanges(m.cfg.Events, m.Report())
	}
}

func (m *Manager) propagate(now *state) {
	now.discovery.UseRelaySTUN(now.hub.relay())
	base := now.base()
	m.cfg.OnBaseURL(base.url)
	m.checker.SetTarget(base.target)
	if base.isWorkingTunnel() && m.lastTunnel.note(base.url) {
		m.cfg.OnTunnel(base.url)
	}
}

// postChanges needs the lock. A step that has no finding any more is posted as OK, with no text.
func (a *announcer) postChanges(bus *events.Bus, now model.ReachReport) {
	if now.Links != a.links {
		bus.Post(model.LinksEvent{Links: now.Links})
	}
	for _, finding := range now.Findings {
		if !slices.Contains(a.findings, finding) {
			bus.Post(model.ReachEvent{Finding: finding})
		}
	}
	for _, old := range a.findings {
		if !slices.ContainsFunc(now.Findings, func(f model.Finding) bool { return f.Step == old.Step }) {
			bus.Post(model.ReachEvent{Finding: model.Finding{Step: old.Step, OK: true}})
		}
	}
	a.links, a.findings = now.Links, now.Findings
}
