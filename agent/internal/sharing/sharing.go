// Package sharing decides what guests are shown: the source that the streamer picked, or a placeholder.
// Narrowing needs no question. Whatever would give guests more than the streamer chose waits for a yes.
//
// The sources themselves are the [model.Picker]'s business.
package sharing

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/passpad/passpad/agent/internal/choices"
	"github.com/passpad/passpad/agent/internal/events"
	"github.com/passpad/passpad/agent/internal/input"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/store"
	"github.com/passpad/passpad/agent/model"
	"github.com/passpad/passpad/internal/wake"
)

// MaxGameBytes bounds the game's name.
const MaxGameBytes = 200

// Config connects a manager to the rest of the host.
type Config struct {
	Picker model.Resumer
	// Launcher may be nil.
	Launcher model.Launcher
	Blanker  *Blanker
	Flags    choices.Flags
	Choices  *choices.Current
	Room     *room.Room
	Input    *input.Router
	Store    *store.Store
	Events   *events.Bus
	// RecallSettings puts in force what a game remembers.
	RecallSettings func(model.SettingsChange)
	// SwitchProfile puts another source's profile in force.
	SwitchProfile func(choices.Source)
	// OnPadMode hears each new value of [model.Settings.Pads]. DriverDown says that virtual pads cannot be made.
	OnPadMode  func(mode string)
	DriverDown func() bool
	// OnChange, which does not block, says that there is something new to save and to tell guests.
	OnChange func()
}

// Manager is safe for concurrent use. Its methods that return an error wait until their change is saved.
type Manager struct {
	cfg Config
	// changed is nudged at each change of the source or the questions.
	changed chan struct{}

	// answering is held through each answer to a question, and switching through each change of source.
	answering, switching sync.Mutex
	lastAnswer           answer

	// routing is held through each [Manager.RoutePads], which may wait for a driver. padMode can be read meanwhile.
	routing sync.Mutex
	padUse  padUse
	padMode atomic.Pointer[string]
}

// New starts listening to the picker. [Manager.Run] acts on what it says.
func New(cfg Config) *Manager {
	m := &Manager{cfg: cfg, changed: make(chan struct{}, 1)}
	m.padMode.Store(new(string))
	cfg.Picker.OnChange(func() { wake.Nudge(m.changed) })
	return m
}

// Run passes on what the picker does by itself, and each new question, until ctx ends.
func (m *Manager) Run(ctx context.Context) {
	var asked map[string]bool
	for {
		m.cfg.Blanker.update(func() {})
		m.cfg.OnChange()
		open := map[string]bool{}
		for _, question := range m.Questions() {
			if open[question.ID] = true; !asked[question.ID] {
				m.cfg.Events.Post(model.QuestionEvent{Question: question})
			}
		}
		asked = open
		select {
		case <-ctx.Done():
			return
		case <-m.changed:
		}
	}
}

// Share shares another source, with the same links and guests.
func (m *Manager) Share(wanted model.Sharing) error { return m.cfg.Store.Commit(m.share(wanted)) }

func (m *Manager) share(wanted model.Sharing) error {
	m.switching.Lock()
	defer m.switching.Unlock()
	// What the new source is becomes known only once it is shared.
	m.setSwitching(true)
	defer m.setSwitching(false)
	before := m.cfg.Picker.State().Source
	source, err := m.cfg.Picker.Share(wanted.ID, !wanted.Muted)
	if err != nil {
		return err
	}
	next := choices.SourceOf(source)
	isAnother := !next.Same(choices.SourceOf(before))
	m.cfg.Choices.Edit(func(c *choices.Choices) {
		sharing := &c.Sharing
		sharing.Picked, sharing.Held = true, choices.Source{}
		if isAnother {
			sharing.Game = ""
		}
		FitRights(m.cfg.Room, sharing, source, sharing.Allow, wanted.KeepRights)
	})
	if isAnother {
		m.cfg.SwitchProfile(next)
	}
	if isAnother && next.IsInstalledGame() {
		m.recallSettings(next, wanted.KeepRights)
	}
	m.cfg.Events.Post(model.SourceEvent{Source: source})
	wake.Nudge(m.changed)
	return nil
}

func (m *Manager) setSwitching(switching bool) {
	m.cfg.Input.Update(func() { m.cfg.Room.SetSwitching(switching) }, time.Now())
	m.cfg.Blanker.update(func() { m.cfg.Blanker.switching = switching })
}

// SetBlank replaces the video with a placeholder and the audio with silence, or brings them back.
// Meanwhile pads press no keys.
func (m *Manager) SetBlank(blank bool) error {
	if m.cfg.Blanker.SetBlank(blank) {
		m.RoutePads()
		m.cfg.Events.Post(model.BlankEvent{Blank: blank})
	}
	return m.cfg.Store.Commit(nil)
}

// SetGame changes what guests are told that they are playing, until something else is shared.
func (m *Manager) SetGame(name string) error {
	name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if len(name) > MaxGameBytes {
		return fmt.Errorf("the game's name has %d bytes, and may have %d: shorten it", len(name), MaxGameBytes)
	}
	m.cfg.Choices.Edit(func(c *choices.Choices) { c.Sharing.Game = strings.ToValidUTF8(name, "") })
	m.cfg.OnChange()
	return m.cfg.Store.Commit(nil)
}

// Game is the console's name for the game, or else an installed game's own, or else the flag's, or else the program's.
func (m *Manager) Game() string {
	source, given := m.cfg.Picker.State().Source, m.cfg.Flags.Game
	if choices.SourceOf(source).IsInstalledGame() {
		given = source.Title
	}
	return cmp.Or(m.cfg.Choices.Read().Sharing.Game, given, source.Program)
}

// Describe fills in a room's fields about what is shared.
func (m *Manager) Describe(now *model.Room) {
	picker := m.cfg.Picker.State()
	now.Game, now.Source, now.Waiting, now.Questions = m.Game(), picker.Source, picker.Waiting, m.Questions()
	now.Streamer = m.settings().Streamer
	now.CanRaise = picker.CanRaise
	now.Allow = m.cfg.Choices.Read().Sharing.Granted()
	now.Blank, now.Covered = m.cfg.Blanker.State()
}

func (m *Manager) settings() model.Settings { return m.cfg.Flags.SettingsChosen(m.cfg.Choices.Read()) }
