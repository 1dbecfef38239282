package share

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/cmd/passpad/internal/platform"
	"github.com/passpad/passpad/internal/wake"
)

const (
	// redialInterval is how often a display that is lost is looked for.
	redialInterval = 500 * time.Millisecond
	// minListInterval keeps a busy desktop from taking a whole core.
	minListInterval = 5 * time.Millisecond
)

// windowFollower keeps a selection's video, audio, input and questions in step with its program's windows.
type windowFollower struct {
	*tracker
	share     *Share
	selection *selection
	desktop   platform.Desktop // nil while the display is lost
	silent    bool             // by the streamer's choice
	answers   chan answer
	command   *game // nil for a window that the streamer picked
	// raiseUntil is how long the game's windows are brought to the front as they come. That ends with its main one.
	raiseUntil time.Time

	source   agent.Source
	listed   []capture.Window
	decision decision
	named    windowKey // whose name the source has
	shown    windowKey
	raised   windowKey
	asked    questions
}

type answer struct {
	id   string
	yes  bool
	done chan struct{}
}

// start shares the window that the policy picks now, and keeps following.
func (f *windowFollower) start() agent.Source {
	f.answers = make(chan answer)
	f.selection = &selection{
		state:  f.evaluate(),
		audio:  f.share.programAudio(capture.ProgramSound(f.isAudible), capture.DefaultOutput()),
		follow: f.run, answer: f.submit,
	}
	f.selection.consent, f.selection.window = f.consentInUse(), f.decision.window.Window
	return f.share.activate(f.selection)
}

func (f *windowFollower) consentInUse() string {
	if !f.open {
		return ""
	}
	return f.last.Consent
}

// run closes the desktop once ctx ends.
func (f *windowFollower) run(ctx context.Context) {
	defer f.closeDesktop()
	var gameStarted <-chan struct{}
	if f.started {
		gameStarted = f.command.started
	} else {
		f.share.workers.Go(func() { f.tree().watch(ctx) })
	}
	for wake.Sleep(ctx, minListInterval) {
		f.list()
		f.apply()
		f.raise()
		var changed <-chan struct{}
		var again <-chan time.Time
		if f.desktop == nil {
			again = time.After(redialInterval)
		} else if changed = f.desktop.Changed(); !f.decision.again.IsZero() {
			again = time.After(time.Until(f.decision.again))
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-again:
		case <-gameStarted:
		case a := <-f.answers:
			f.applyAnswer(a.id, a.yes)
			f.apply()
			close(a.done)
		}
	}
}

// list finds no windows on a display that is lost.
func (f *windowFollower) list() {
	var err error
	if f.listed = nil; f.desktop == nil {
		if f.desktop, err = f.share.cfg.Platform.OpenDesktop(); err != nil {
			return
		}
	}
	if f.listed, err = f.desktop.Windows(); err != nil {
		f.closeDesktop()
	} else if last := f.last.Window; last.ID != 0 && !slices.ContainsFunc(f.listed, last.is) {
		if w := f.desktop.Withdrawn(last.ID); last.is(w) {
			f.listed = append(f.listed, w)
		}
	}
}

func (f *windowFollower) closeDesktop() {
	if f.desktop != nil {
		f.desktop.Close()
		f.desktop = nil
	}
}

// submit hands an answer to the follower's goroutine. It gives up if that has ended, or waits for a frozen desktop.
func (f *windowFollower) submit(id string, yes bool) {
	a, late := answer{id, yes, make(chan struct{})}, time.After(stopTimeout)
	select {
	case f.answers <- a:
	case <-late:
		return
	}
	select {
	case <-a.done:
	case <-late:
	}
}

func (f *windowFollower) applyAnswer(id string, yes bool) {
	switch {
	case f.asked.offer.is(id):
		f.answerOffer(f.decision.offer, yes, time.Now())
	case f.asked.audio.is(id):
		f.answerAudio(f.windows, yes)
	}
}

// evaluate runs the policy on the windows last listed, and returns the state that the streamer sees.
func (f *windowFollower) evaluate() agent.PickerState {
	now := time.Now()
	d := f.look(f.listed, now)
	absence, unsettled := f.absence(d.window.Window, now)
	switch {
	case f.desktop == nil:
		absence = ""
	case f.started && f.command == f.share.game && f.tree() == nil: // it waits for the host
		absence = agent.Starting
	case unsettled:
		d.again = wake.Sooner(d.again, now.Add(exitPollInterval))
	}
	if f.silent {
		d.unapprovedAudio = windowInfo{}
	}
	f.decision = d
	if w := d.window; w.ID != 0 {
		f.name(w)
		f.source.SharedSound = slices.ContainsFunc(f.listed, w.hasSibling)
	}
	place := locator{Silent: f.silent, Bookmark: f.last}
	if f.started {
		place = locator{Silent: f.silent, Game: f.game}
	}
	raw, _ := json.Marshal(place) // plain values
	f.source.Locator, f.source.Muted = string(raw), f.silent || d.muted
	return agent.PickerState{
		Source: f.source, Waiting: f.waiting(absence), Absence: absence, CanRaise: d.window.ID != 0 && !d.window.Withdrawn,
		Questions: f.asked.update(d, f.consent(d.offer) != ""),
	}
}

// name updates the source's title and program. Only a browser's title is followed, since a game's may change at every frame.
func (f *windowFollower) name(w windowInfo) {
	if w.key() == f.named && !w.multipurpose {
		return
	}
	f.named = w.key()
	source := w.source()
	if f.started {
		game := f.command.source()
		source.ID, source.Title = game.ID, game.Title
		if !f.last.Asked {
			source.Program = cmp.Or(game.Program, source.Program)
		}
	}
	source.Identity, source.Profile = f.source.Identity, f.source.Profile
	f.source = source
}

func (f *windowFollower) waiting(absence agent.Absence) string {
	switch w := f.decision.window; {
	case f.desktop == nil:
		return "The display does not answer. Guests get the picture again once it does, and the window is back."
	case w.Showing:
		return ""
	case w.ID != 0:
		return "The shared window is minimised, hidden or on another workspace. Bring it back to carry on."
	case absence == agent.Starting:
		return "The game is starting, and has no window yet. If you see one, choose that window."
	case f.last.Window.ID == 0 && f.started && f.tree() != nil:
		return "The game has closed before it opened a window. What it wrote is in game.log, in passpad's state folder."
	case f.started && absence == agent.Closed && !f.last.Multipurpose:
		return gameClosed
	case f.last.Multipurpose:
		return "The shared window has closed. It returns once it opens with the same title, or you can choose a game."
	}
	return "The shared window has closed. Start the game again, or choose another."
}

// apply puts the policy's decision into effect. It releases the old window's keys before the new one gets any.
func (f *windowFollower) apply() {
	s, sel, state := f.share, f.selection, f.evaluate()
	w := f.decision.window
	if !w.Showing {
		w = windowInfo{}
	}
	moved := w.key() != f.shown
	var old platform.Input
	s.change(sel, func() {
		if f.started {
			s.memory.setBookmark(f.game, f.last)
		}
		sel.consent, sel.window = f.consentInUse(), f.decision.window.Window
		wasMuted := sel.state.Source.Muted
		if sel.state = state; state.Source.Muted != wasMuted || f.audioNarrowed { // restarted, since a running recording rechecks its processes only now and then
			s.setAudio(sel)
		}
		s.setFocused(w.Focused && !moved)
		if moved {
			old = s.input.swap(platform.Input{})
		}
	})
	if !moved {
		return
	}
	old.Close()
	f.shown = w.key()
	var video capture.PictureSource
	var keys platform.Input
	if w.ID != 0 {
		video, keys = f.desktop.Video(w.Window), f.desktop.OpenInput(w.Window)
	}
	s.change(sel, func() {
		s.video.set(video)
		keys = s.input.swap(keys)
		s.setFocused(w.Focused)
	})
	keys.Close()
}
