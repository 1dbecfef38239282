package share

import (
	"encoding/json"
	"reflect"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/cmd/passpad/internal/platform"
)

// OnFocus has report called now, and then whenever the shared window comes to the front or leaves it.
func (s *Share) OnFocus(report func(focused bool)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onFocus = report
	report(s.focused)
}

func (s *Share) setFocused(focused bool) {
	if s.focused != focused {
		s.focused = focused
		s.onFocus(focused)
	}
}

// State implements [agent.Resumer].
func (s *Share) State() agent.PickerState { return *s.state.Load() }

// OnChange implements [agent.Resumer].
func (s *Share) OnChange(changed func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onChange = changed
}

// publish is called with mu held.
func (s *Share) publish() {
	state := s.State()
	if s.active != nil {
		state = s.active.state
	}
	if state.Memory = s.memory.encode(); !reflect.DeepEqual(state, s.State()) {
		s.state.Store(&state)
		s.onChange()
	}
}

// Recall implements [agent.Resumer]. A game that an earlier run started, and that still runs, is this run's too.
func (s *Share) Recall(saved json.RawMessage) {
	s.memory.decode(saved)
	if s.game != nil {
		windows, _ := s.listWindows() // with no display, none is open
		if !s.game.reattach(s.memory.run(s.game.identity), windows) {
			s.memory.forgetRun(s.game.identity)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.publish()
}

// Answer implements [agent.Resumer].
func (s *Share) Answer(id string, yes bool) {
	s.mu.Lock()
	sel := s.active
	s.mu.Unlock()
	if sel != nil && sel.answer != nil {
		sel.answer(id, yes)
	}
}

// WantKeyboardMouse implements [agent.Resumer].
func (s *Share) WantKeyboardMouse(wanted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.active == nil || s.active.wantInput == nil {
		return
	}
	s.active.wantInput(wanted)
	if why := s.active.state.PadsOnly; wanted && why != s.notedPadsOnly && s.active.state.Waiting == "" && why != platform.InputStarting {
		if s.notedPadsOnly = why; why != "" {
			s.cfg.Note("Note: " + why)
		}
	}
}
