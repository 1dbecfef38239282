package sharing

import (
	"context"
	"time"

	"github.com/passpad/passpad/agent/model"
)

// RunKeyboardMouse keeps the picker and the room in step, until ctx ends: the picker learns whether any guest may use keys or
// mouse, and the room whether the source takes them. changed is nudged at each change of either.
func (m *Manager) RunKeyboardMouse(ctx context.Context, changed <-chan struct{}) {
	padsOnly := false
	for {
		m.switching.Lock() // a new source may be about to cost guests these rights
		m.cfg.Picker.WantKeyboardMouse(m.wantsKeyboardMouse())
		m.switching.Unlock()
		if now := m.cfg.Picker.State().PadsOnly != ""; now != padsOnly {
			padsOnly = now
			m.cfg.Input.Update(func() { m.cfg.Room.SetSourcePadsOnly(now) }, time.Now())
		}
		m.RoutePads()
		select {
		case <-ctx.Done():
			return
		case <-changed:
		}
	}
}

func (m *Manager) wantsKeyboardMouse() bool {
	return m.cfg.Choices.Read().Sharing.Granted()&^model.RightPad != 0 || m.cfg.Room.GrantsKeyboardMouse() ||
		wantsPadKeys(m.settings(), m.cfg.Picker.State())
}

// KeyboardMouseWarnings says why keys and mouse do nothing, if someone has them.
func (m *Manager) KeyboardMouseWarnings() []string {
	if why := m.cfg.Picker.State().PadsOnly; why != "" && m.wantsKeyboardMouse() {
		return []string{why}
	}
	return nil
}
