package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/cmd/passpad/internal/alert"
	"github.com/passpad/passpad/cmd/passpad/internal/doctor"
	"github.com/passpad/passpad/cmd/passpad/internal/library"
	"github.com/passpad/passpad/cmd/passpad/internal/platform"
	"github.com/passpad/passpad/cmd/passpad/internal/share"
	"github.com/passpad/passpad/cmd/passpad/internal/system"
	"github.com/passpad/passpad/driver"
	"github.com/passpad/passpad/encode"
)

// setup is the host's configuration, built from the flags for this machine.
type setup struct {
	platform platform.Platform
	config   agent.Config
	notes    []string
	show     func(string)
	shared   *share.Share
	// wantsPicker says that no source was named, and that there is a display to pick one from.
	wantsPicker bool
	// padFailure may come late: the pads are opened when something other than the demo is first shared, or the console opens.
	padFailure atomic.Pointer[error]
}

func prepare(flags hostFlags, game ...string) (*setup, error) {
	config, err := flags.agentConfig()
	if err != nil {
		return nil, err
	}
	s := &setup{config: config}
	if !flags.NoAlerts {
		s.config.Alerter = alert.Desktop{}
	}
	if !encode.Tuned {
		s.note("Warning: " + doctor.SlowBuild)
	}
	if s.config.StateDir == "" {
		dir, err := system.StateDir()
		if err != nil {
			s.note(fmt.Sprintf("Warning: the links will not survive a restart: %v. Set --state-dir.", err))
		}
		s.config.StateDir = dir
	}
	s.platform = platform.Detect(s.config.StateDir)
	if flags.MaxHeight != 0 && flags.MinHeight > flags.MaxHeight {
		s.note(fmt.Sprintf("Note: --min-height %d is above --max-height %d, so the picture never shrinks: a thin link loses frame rate instead.",
			flags.MinHeight, flags.MaxHeight))
	}

	s.wantsPicker = flags.Source.kind == "" && len(game) == 0 && s.platform.HasDesktop()
	if err := s.openShare(flags, game); err != nil {
		return nil, err
	}
	if hint := system.FirewallHint(s.config.Listen); hint != "" {
		s.note("Note: " + hint)
	}
	return s, nil
}

func (s *setup) openShare(flags hostFlags, game []string) (err error) {
	s.shared, err = share.New(share.Config{
		Platform: s.platform, Game: game, Installed: library.Installed, StateDir: s.config.StateDir, AllAudio: flags.AllSound, Note: s.note,
		OpenPads: func() driver.Pads { return s.openPads(flags) },
	})
	if err != nil {
		return err
	}
	s.shared.Wire(&s.config)
	s.config.Warnings, s.config.Checkup = s.warnings, &checkup{platform: s.platform, retryPads: s.retryPads}
	s.config.OnPadMode = s.onPadMode
	s.config.PadsDown = func() bool {
		return s.padFailure.Load() != nil && !slices.Contains([]string{share.Demo, share.None}, s.shared.State().Source.ID)
	}
	s.config.Source = s.request(flags.Source, game)
	if s.config.Source.ID == share.Demo && s.config.Allow != agent.RightPad {
		s.config.Allow = agent.RightPad
		s.note("Note: the demo withholds the keyboard and the mouse. Keys work each guest's pad.")
	}
	s.config.Picker = checkedShare{s.shared, s.shared.CheckInput, s.config.Allow}
	return nil
}

// checkDesktop says why there would be nothing to pick from, if so.
func (s *setup) checkDesktop() error {
	desktop, err := s.platform.OpenDesktop()
	if err == nil {
		desktop.Close()
	}
	return err
}

// request says what this start asks to share. It puts a game before the source that a config file may name.
func (s *setup) request(wanted source, game []string) agent.Source {
	switch {
	case len(game) > 0:
		if wanted.kind != "" {
			s.note("Note: the game after -- is shared, and not --source " + wanted.String() + ".")
		}
		folder, _ := os.Getwd() // arguments may name files in it
		return agent.Source{ID: share.Game, Identity: strings.Join(append([]string{folder}, game...), "\x00")}
	case wanted.kind == sourceWindow:
		return agent.Source{ID: sourceWindow + ":" + wanted.title}
	case wanted.kind == "" && !s.platform.HasDesktop():
		s.note("Note: there is no display, so the demo is shared.")
		return agent.Source{ID: share.Demo}
	}
	return agent.Source{ID: cmp.Or(wanted.String(), share.None)}
}

// checkedShare refuses to start with rights that the source cannot take.
type checkedShare struct {
	agent.Resumer
	checkInput func() error
	allow      agent.Rights
}

func (c checkedShare) Open(request string) (agent.Source, error) {
	source, err := c.Resumer.Open(request)
	if err == nil && c.allow != agent.RightPad {
		if err = c.checkInput(); err != nil {
			err = fmt.Errorf("--allow %s: %w", c.allow, err)
		}
	}
	return source, err
}

// onPadMode forgets a missing driver once nothing needs it.
func (s *setup) onPadMode(mode string) {
	if s.shared.UseSystemPads(mode == agent.PadsAuto); mode != agent.PadsAuto {
		s.padFailure.Store(nil)
	}
}

func (s *setup) openPads(flags hostFlags) driver.Pads {
	pads, err := driver.OpenPads()
	if err != nil {
		err = doctor.OfferPadsAsKeys(err)
		if s.padFailure.Swap(&err) == nil {
			s.note(fmt.Sprintf("Warning: guests' pads will not reach the game: %v", err))
		}
		return nil
	}
	s.padFailure.Store(nil)
	if flags.KeepPlayerOne && !driver.KeepPlayerOne(pads) {
		s.note("Note: --keep-player-one works only on Windows. Here, plug your controller in before a guest's first input.")
	}
	return pads
}

func (s *setup) warnings() []string {
	warnings := s.shared.Warnings()
	if err := s.padFailure.Load(); err != nil && s.shared.State().Source.ID != share.Demo {
		warnings = append(warnings, fmt.Sprintf("Guests' pads will not reach the game: %v", *err))
	}
	return warnings
}

func (s *setup) retryPads() error {
	s.shared.RetryPads()
	if err := s.padFailure.Load(); err != nil {
		return *err
	}
	return nil
}

func (s *setup) note(text string) {
	if s.show != nil {
		s.show(text)
	} else {
		s.notes = append(s.notes, text)
	}
}

// showNotes is called before the host runs. It passes on the notes so far, and all later ones.
func (s *setup) showNotes(show func(string)) {
	s.show = show
	for _, note := range s.notes {
		show(note)
	}
}

func (s *setup) close() { s.shared.Close() }
