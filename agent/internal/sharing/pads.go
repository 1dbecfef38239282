package sharing

import (
	"fmt"
	"time"

	"github.com/passpad/passpad/agent/internal/choices"
	"github.com/passpad/passpad/agent/internal/input"
	"github.com/passpad/passpad/agent/model"
)

// padUse is what the seats' pads do now.
type padUse struct {
	mode   string
	isDemo bool
	// keyMaps is empty while pads press no keys.
	keyMaps model.KeyMaps
}

// RoutePads leads the seats' pads where the settings say, as far as the source lets them. It follows each change of either.
func (m *Manager) RoutePads() {
	m.routing.Lock()
	defer m.routing.Unlock()
	settings, picker := m.settings(), m.cfg.Picker.State()
	use := padUse{mode: settings.Pads, isDemo: picker.Source.ID == model.DemoSource}
	if blank, _ := m.cfg.Blanker.State(); wantsPadKeys(settings, picker) && picker.PadsOnly == "" && !blank {
		use.keyMaps = settings.KeyMaps
	}
	if use == m.padUse {
		return
	}
	if use.mode != m.padUse.mode {
		m.padMode.Store(&use.mode)
		m.cfg.Events.LogPads(use.mode == model.PadsLog)
		m.cfg.OnPadMode(use.mode)
	}
	m.padUse = use
	route := input.PadRoute{NoPads: use.mode != model.PadsAuto && !use.isDemo}
	for _, keyMap := range use.keyMaps[:len(use.keyMaps.Codes())] {
		route.KeyMaps = append(route.KeyMaps, keyMap.Keys())
	}
	m.cfg.Input.RoutePads(route, time.Now())
}

// wantsPadKeys never holds for the demo, which reads pads in every mode.
func wantsPadKeys(settings model.Settings, picker model.PickerState) bool {
	return settings.Pads == model.PadsKeys && choices.SourceOf(picker.Source).IsPrivate()
}

// PadsDown reports whether guests' pads cannot reach the game, either as pads or as keys.
func (m *Manager) PadsDown() bool {
	switch picker := m.cfg.Picker.State(); *m.padMode.Load() {
	case model.PadsOff:
		return choices.SourceOf(picker.Source).IsPrivate()
	case model.PadsKeys:
		return picker.PadsOnly != ""
	}
	return m.cfg.DriverDown()
}

// PadWarnings says why pads as keys do nothing, for everyone or for one player.
func (m *Manager) PadWarnings() (warnings []string) {
	settings, picker := m.settings(), m.cfg.Picker.State()
	switch {
	case !wantsPadKeys(settings, picker):
		return nil
	case picker.PadsOnly != "":
		return []string{"Pads as keys do nothing now, since no key reaches what you share."}
	}
	for i, holder := range m.cfg.Room.Holders() {
		if holder != "" && settings.KeyMaps[i] == (model.KeyMap{}) {
			warnings = append(warnings, fmt.Sprintf("The pad in seat %d presses no keys. Give it some under Controls.", i+1))
		}
	}
	return warnings
}
