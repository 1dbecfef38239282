package agent

import (
	"runtime"

	"github.com/passpad/passpad/agent/internal/admission"
	"github.com/passpad/passpad/agent/internal/alerts"
	"github.com/passpad/passpad/agent/internal/choices"
	"github.com/passpad/passpad/agent/internal/control"
	"github.com/passpad/passpad/agent/internal/events"
	"github.com/passpad/passpad/agent/internal/headroom"
	"github.com/passpad/passpad/agent/internal/ingress"
	"github.com/passpad/passpad/agent/internal/input"
	"github.com/passpad/passpad/agent/internal/media"
	"github.com/passpad/passpad/agent/internal/moderator"
	"github.com/passpad/passpad/agent/internal/plan"
	"github.com/passpad/passpad/agent/internal/publish"
	"github.com/passpad/passpad/agent/internal/report"
	"github.com/passpad/passpad/agent/internal/restart"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/session"
	"github.com/passpad/passpad/agent/internal/sharing"
	"github.com/passpad/passpad/agent/internal/status"
	"github.com/passpad/passpad/internal/wake"
)

// changes wake the workers that follow the room: those that save it, run turns, follow keys and mouse, and tell guests.
type changes struct{ save, turns, keys, status chan struct{} }

func newChanges() changes {
	return changes{make(chan struct{}, 1), make(chan struct{}, 1), make(chan struct{}, 1), make(chan struct{}, 1)}
}

func (c changes) notify() {
	wake.Nudge(c.save)
	wake.Nudge(c.turns)
	wake.Nudge(c.keys)
	wake.Nudge(c.status)
}

func (c changes) notifyStatus() { wake.Nudge(c.status) }

// buildRoom makes the parts that the state folder fills.
func (h *Host) buildRoom() *restart.Parts {
	cfg, p, picker := h.cfg, &h.parts, sharing.AsResumer(h.cfg.Picker, h.cfg.Source)
	p.Events = events.NewBus(cfg.PadEvents, cfg.Log)
	p.Room = room.New(cfg.Seats, h.changes.notify)
	h.badFrame = make(chan error, 1)
	p.Media = media.New(media.Config{
		Video: checkedPictures{cfg.Pictures, h.badFrame}, Audio: h.microphone.MixInto(cfg.Sound), Encoders: h.encoders, IdleCores: new(headroom.Meter).IdleCores,
		Config:          plan.Config{Cores: runtime.GOMAXPROCS(0)}, // the rest follows once the settings are restored
		OnCaptureChange: h.changes.notifyStatus, Log: cfg.Log,
	})
	p.Picker, p.Blanker = picker, &sharing.Blanker{Picker: picker, SetPlaceholder: p.Media.SetBlank}
	return &restart.Parts{
		Flags: cfg.flags(), Choices: &choices.Current{}, Room: p.Room, Picker: picker, Blanker: p.Blanker, Notices: &events.Notices{Log: cfg.Log},
	}
}

// buildServices makes the parts that serve guests, once the room is restored.
func (h *Host) buildServices(r *restart.Parts) {
	cfg, p := h.cfg, &h.parts
	p.Codes = r.Codes
	p.Input = input.NewRouter(input.Config{
		Room: p.Room, HeldSeats: cfg.HoldSeats, Pads: cfg.Pads, Keyboard: cfg.Keyboard, Mouse: cfg.Mouse,
		SharedArea: p.Media.SharedArea, OnPlug: p.Events.PostPlug, OnPad: p.Events.PostPad, Log: cfg.Log,
	})
	p.Sharing = sharing.New(sharing.Config{
		Picker: r.Picker, Launcher: cfg.Launcher, Blanker: p.Blanker, Flags: r.Flags, Choices: r.Choices, Room: p.Room, Input: p.Input, Store: h.store,
		Events: p.Events, RecallSettings: func(change SettingsChange) { p.Settings.Recall(change) }, OnChange: h.changes.notify,
		SwitchProfile: func(source choices.Source) { p.Settings.SwitchProfile(source) }, OnPadMode: cfg.OnPadMode, DriverDown: cfg.PadsDown,
	})
	p.Ingress = ingress.New(ingress.Config{
		Port: h.port, Codes: p.Codes, OverlayURL: h.console.OverlayURL(), Key: r.Key, StateDir: cfg.StateDir,
		Proxies: cfg.Proxies, AllowOrigins: cfg.AllowOrigins, Events: p.Events, Log: cfg.Log,
		OnBaseURL:  func(base string) { p.Rules.GuardPlainHTTP(base) },
		LastTunnel: r.Choices.Read().Tunnel, OnTunnel: func(url string) {
			r.Choices.Edit(func(c *choices.Choices) { c.Tunnel = url })
			wake.Nudge(h.changes.save)
		},
	})
	h.sfu = publish.New(publish.Config{
		Audience: cfg.Audience, Media: p.Media, HasGuest: func(id string) bool { return p.Room.Guest(id).ID != "" },
		OnChange: h.changes.notifyStatus, Events: p.Events, Log: cfg.Log,
	})
	h.broadcaster = status.NewBroadcaster(status.Config{
		Room: p.Room, Input: p.Input, Media: p.Media, SFU: h.sfu, DirectWatchers: cfg.Audience.Direct, Game: p.Sharing.Game,
		PadsDown: p.Sharing.PadsDown, Absence: p.Sharing.Absence, Changed: h.changes.status, Events: p.Events,
		Settings: func() Settings { return r.Flags.SettingsChosen(r.Choices.Read()) },
	})
	h.sessions = session.NewManager(session.Config{
		Room: p.Room, Input: p.Input, Media: p.Media, Network: p.Ingress, Events: p.Events, Status: h.broadcaster.Status,
		Codecs: h.encoders.Offered, AwayTime: cfg.AwayTime, Log: cfg.Log,
	})
}

// buildCommands makes the parts that carry out commands, and those that need them.
func (h *Host) buildCommands(r *restart.Parts) {
	cfg, p := h.cfg, &h.parts
	p.Guests = &control.Guests{Room: p.Room, Input: p.Input, Sessions: h.sessions, SFU: h.sfu, Store: h.store}
	p.Seats = &control.Seats{Room: p.Room, Input: p.Input, Events: p.Events, Store: h.store}
	p.Invites = &control.Invites{Room: p.Room, BaseURL: p.Ingress.BaseURL, Store: h.store}
	p.Friends = &control.Friends{Room: p.Room, Guests: p.Guests, BaseURL: p.Ingress.BaseURL, Store: h.store}
	p.Links = &control.Links{Room: p.Room, Codes: p.Codes, Ingress: p.Ingress, SFU: h.sfu, Store: h.store}
	p.Rules = &control.Rules{
		Flags: r.Flags, Choices: r.Choices, Room: p.Room, Input: p.Input, Sessions: h.sessions, Notices: r.Notices, Store: h.store,
	}
	p.Settings = &control.Settings{
		Flags: r.Flags, Choices: r.Choices, Room: p.Room, Codes: p.Codes, Input: p.Input, Media: p.Media, Microphone: &h.microphone,
		Rules: p.Rules, Picker: r.Picker, Store: h.store, RoutePads: p.Sharing.RoutePads, OnChange: h.changes.notify,
	}
	p.Reach = &control.Reach{
		Flags: r.Flags, Choices: r.Choices, Ingress: p.Ingress, Links: p.Links, Sessions: h.sessions, Notices: r.Notices, Store: h.store, Log: cfg.Log,
	}
	p.Report = &report.Reporter{
		Input: p.Input, Sessions: h.sessions, Sharing: p.Sharing, SFU: h.sfu, Notices: r.Notices, Settings: p.Settings.Get,
		CaptureFailure: p.Media.CaptureFailure, Keys: cfg.Keys, VideoOf: h.broadcaster.VideoOf,
		Warnings: []func() []string{
			cfg.Warnings, p.Sharing.PadWarnings, p.Sharing.KeyboardMouseWarnings, p.Media.Warnings, p.Settings.Warnings,
			h.encoders.Warnings, h.store.Warnings,
		},
	}
	p.EndNight, p.Checkup = h.EndNight, cfg.Checkup
	p.Phone = &control.Phone{Room: p.Room, Reach: p.Ingress.Report, Store: h.store}
	p.Alerts = alerts.New(alerts.Config{Alerter: cfg.Alerter, Room: p.Room, Picker: r.Picker, Choices: r.Choices, Store: h.store, Log: cfg.Log})
	moderators := &moderator.Server{
		Codes: p.Codes, View: p.Input.View, Game: p.Sharing.Game, Guests: p.Guests, Seats: p.Seats, Settings: p.Settings, Phone: p.Phone,
	}
	h.admission = admission.New(admission.Config{
		Room: p.Room, Codes: p.Codes, Sessions: h.sessions, IsUrgent: h.broadcaster.IsUrgent, Moderate: moderators.Serve,
		ServePhone: moderators.ServePhone, MaxWatchers: h.port.MaxWatchers, Log: cfg.Log,
	})
}
