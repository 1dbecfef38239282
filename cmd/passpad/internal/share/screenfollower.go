package share

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/cmd/passpad/internal/platform"
)

// screenFollower keeps a selection in step with a source that the platform tracks: a screen, or an unlisted window.
type screenFollower struct {
	share     *Share
	selection *selection
	screen    platform.Screen
	asker     platform.Asker // nil where the desktop asks nothing
	// audio is shared once the screen has been there. Until then it may be another desktop's.
	audio capture.SoundSource
	// takesInput belongs to the goroutine that watches.
	takesInput bool

	// Under Share.mu.
	state    platform.ScreenState
	place    locator
	offer    pendingQuestion[string]
	again    pendingQuestion[string]
	declined bool
	absence  agent.Absence // of an unlisted game
	sound    *windowSound  // nil for a screen
}

// newScreenFollower takes the locator that an earlier run saved, or a new one.
func (s *Share) newScreenFollower(screen platform.Screen, source agent.Source, place locator) *screenFollower {
	f := &screenFollower{share: s, screen: screen, place: place, selection: &selection{state: agent.PickerState{Source: source}}}
	f.selection.follow, f.selection.answer = f.run, f.answer
	if asker, ok := screen.(platform.Asker); ok {
		if f.asker, f.selection.wantInput = asker, asker.WantInput; place.Stopped {
			asker.StayStopped()
		}
	}
	return f
}

func (f *screenFollower) start() agent.Source {
	sel := f.selection
	if f.state = f.screen.InitialState(); f.state.Available() {
		sel.video, sel.audio = f.screen, f.audio
	}
	if f.takesInput = f.state.TakesInput(); f.takesInput {
		sel.input = f.screen.OpenInput()
	}
	f.describe()
	return f.share.activate(sel)
}

func (f *screenFollower) run(ctx context.Context) {
	if f.sound != nil {
		f.share.workers.Go(func() { f.sound.watch(ctx, func() { f.share.change(f.selection, f.describe) }) })
	}
	f.screen.Watch(ctx, f.update)
}

func (f *screenFollower) update(state platform.ScreenState) {
	s, sel := f.share, f.selection
	var keys platform.Input
	inputChanged := state.TakesInput() != f.takesInput
	if f.takesInput = state.TakesInput(); inputChanged && f.takesInput {
		keys = f.screen.OpenInput()
	}
	s.change(sel, func() {
		if inputChanged {
			keys = s.input.swap(keys)
		}
		if available := state.Available(); available != f.state.Available() {
			f.setAvailable(available)
		}
		if f.sound != nil && (state.Stopped || state.InDialog) {
			f.sound.forget(&f.place)
		}
		f.declined = f.declined && state.Available() == f.state.Available() && state.CanAskAgain == f.state.CanAskAgain
		f.state = state
		f.describe()
	})
	keys.Close()
}

func (f *screenFollower) setAvailable(available bool) {
	s, sel := f.share, f.selection
	s.setFocused(available)
	if sel.video = nil; available {
		sel.video = f.screen
	}
	s.video.set(sel.video)
	// A desktop that has taken its picture back means the sound too.
	if available && sel.audio == nil || !available && f.asker != nil {
		if sel.audio = nil; available {
			sel.audio = f.audio
		}
		s.setAudio(sel)
	}
}

// describe brings the selection's state up to date.
func (f *screenFollower) describe() {
	state, picker := f.state, &f.selection.state
	picker.Waiting, picker.PadsOnly = state.Waiting, state.PadsOnly
	if state.Available() || state.CanAskAgain && f.absence == agent.Starting {
		f.absence = ""
	}
	picker.Absence = f.absence
	if f.place.Stopped = state.Stopped; f.asker != nil {
		raw, _ := json.Marshal(f.place) // plain values
		picker.Source.Locator = string(raw)
	}
	if f.declined {
		state.Alternative, state.CanAskAgain = "", false
	}
	picker.Questions = f.offer.ask(state.Alternative, agent.Question{
		Text: fmt.Sprintf("The shared monitor is not there. Share the whole of monitor %s instead?", state.Alternative),
		Yes:  "Share it", No: "Keep waiting", Source: screenPrefix + "1",
	})
	picker.Questions = append(picker.Questions, f.again.ask(askAgainQuestion(state))...)
	if f.sound != nil {
		picker.Questions = append(picker.Questions, f.sound.questions(state.Available())...)
	}
}

// askAgainQuestion has an empty subject if there is nothing to ask.
func askAgainQuestion(state platform.ScreenState) (subject string, _ agent.Question) {
	switch {
	case !state.CanAskAgain:
		return "", agent.Question{}
	case state.Available():
		return state.PadsOnly, agent.Question{Text: "Ask the desktop again for guests' keyboard and mouse?", Yes: "Ask again", No: "Pads only"}
	}
	return state.Waiting, agent.Question{Text: "Guests see the waiting card. Share again?", Yes: "Share again", No: "Keep waiting"}
}

// answer never gets a yes to the offer, since the host itself then shares the question's Source.
func (f *screenFollower) answer(id string, yes bool) {
	f.share.change(f.selection, func() {
		if f.again.is(id) && yes {
			f.asker.AskAgain()
		}
		if f.offer.is(id) || f.again.is(id) {
			f.declined = true
		} else if f.sound != nil {
			f.sound.answer(id, yes, &f.place)
		}
		f.describe()
	})
}
