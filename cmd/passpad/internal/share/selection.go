package share

import (
	"context"
	"fmt"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/cmd/passpad/internal/platform"
	"github.com/passpad/passpad/driver"
)

// selection is a source that the streamer has picked, with its video, audio and input.
type selection struct {
	state agent.PickerState // except Memory; under Share.mu once active
	video capture.PictureSource
	input platform.Input
	audio capture.SoundSource
	// follow keeps these up to date, and answer takes the answer to one of the state's questions. Either may be nil.
	follow func(context.Context)
	answer func(id string, yes bool)
	// wantInput, if set, learns whether any guest may use keys or mouse.
	wantInput func(bool)
	stop      context.CancelFunc
	// window is the shared one, even while it is minimised, if the source is a listed window. It is under Share.mu too.
	window capture.Window
	// consent is the saved consent under which the open window is shared, if any. It is under Share.mu too.
	consent string
}

// change runs do under the lock and publishes the new state, unless the selection has been replaced.
func (s *Share) change(sel *selection, do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.active == sel {
		do()
		s.publish()
	}
}

// activate shares a selection. It releases all that guests hold in the old source before the new one gets any input.
func (s *Share) activate(sel *selection) agent.Source {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.active != nil && s.active.consent != sel.consent {
		s.memory.withdraw(s.active.consent) // picking another source takes it back
	}
	s.deactivate()
	s.routePads(sel)
	s.video.set(sel.video)
	s.setAudio(sel)
	s.input.swap(sel.input)
	s.setFocused(sel.video != nil)
	s.active = sel
	s.publish()
	if sel.follow != nil {
		var ctx context.Context
		ctx, sel.stop = context.WithCancel(s.ctx)
		s.workers.Go(func() { sel.follow(ctx) })
	}
	return sel.state.Source
}

func (s *Share) routePads(sel *selection) {
	var pads driver.Pads
	switch {
	case sel.state.Source.ID == Demo:
		pads = s.demo
	case s.usesSystemPads:
		if s.systemPads == nil {
			s.systemPads = s.cfg.OpenPads()
		}
		pads = s.systemPads
	}
	if err := s.pads.route(pads, sel.state.Source.ID == None); err != nil {
		s.cfg.Note(fmt.Sprintf("Warning: a guest's pad will not reach the game until they rejoin: %v", err))
	}
}

// UseSystemPads says whether guests' pads go to the system's. The demo gets them either way.
func (s *Share) UseSystemPads(use bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	was := s.usesSystemPads
	if s.usesSystemPads = use; use != was && s.active != nil && s.active.state.Source.ID != Demo {
		s.routePads(s.active)
	}
}

// RetryPads tries the system's pads again if they have not worked so far. Seated guests then get theirs at once.
func (s *Share) RetryPads() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.systemPads != nil || !s.usesSystemPads {
		return
	}
	if s.systemPads = s.cfg.OpenPads(); s.systemPads != nil && s.active != nil && s.active.state.Source.ID != Demo {
		s.routePads(s.active)
		s.onChange()
	}
}

func (s *Share) setAudio(sel *selection) {
	if sel.audio == nil || sel.state.Source.Muted {
		s.audio.set(silence())
	} else {
		s.audio.set(sel.audio)
	}
}

func (s *Share) deactivate() {
	s.input.Close() // first, since keys cannot be released through a portal's session that has ended
	if s.active != nil && s.active.stop != nil {
		s.active.stop()
	}
	s.active = nil
	s.setFocused(false)
}
