package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/cmd/passpad/internal/doctor"
	"github.com/passpad/passpad/cmd/passpad/internal/terminal"
	"github.com/passpad/passpad/driver"
	"github.com/passpad/passpad/encode"
	"github.com/passpad/passpad/internal/demo"
)

// setup is what the flags amount to on this machine.
type setup struct {
	config agent.Config
	share  terminal.Share
	notes  []string
	opened []io.Closer
}

func prepare(flags hostFlags) (*setup, error) {
	if int(flags.HoldSeats) > int(flags.Seats) {
		return nil, fmt.Errorf("--hold-seats %d is more than the %d seats. Lower it, or raise --seats", flags.HoldSeats, flags.Seats)
	}
	rules := flags.Rules.rules()
	if err := rules.Check(); err != nil {
		return nil, err
	}
	s := &setup{config: agent.Config{
		Listen:       string(flags.Addresses.Listen),
		Console:      string(flags.Addresses.Console),
		Reach:        agent.Reach(flags.Reach),
		FPS:          int(flags.FPS),
		MaxHeight:    int(flags.MaxHeight),
		MinHeight:    int(flags.MinHeight),
		Uplink:       int(flags.Uplink),
		MaxBitrate:   int(flags.MaxBitrate),
		Preset:       string(flags.Preset),
		Seats:        int(flags.Seats),
		HoldSeats:    int(flags.HoldSeats),
		Allow:        agent.Rights(flags.Allow),
		StateDir:     flags.StateDir,
		KeepLinks:    flags.KeepLinks,
		AwayTime:     time.Duration(flags.AwayTime),
		Game:         strings.TrimSpace(flags.Game),
		Rules:        &rules,
		Audience:     flags.Audience.audience(),
		AllowOrigins: flags.AllowOrigin,
		PadEvents:    flags.Pads == padsLog,
	}}
	if !encode.Tuned {
		s.note("Warning: " + doctor.SlowBuild)
	}
	if s.config.StateDir == "" {
		dir, err := defaultStateDir()
		if err != nil {
			s.note(fmt.Sprintf("Warning: the links will not survive a restart: %v. Set --state-dir.", err))
		}
		s.config.StateDir = dir
	}
	if flags.MinHeight > flags.MaxHeight {
		s.note(fmt.Sprintf("Note: --min-height %d is above --max-height %d, so the picture never shrinks: a thin link loses frame rate instead.",
			flags.MinHeight, flags.MaxHeight))
	}

	shared := flags.Source
	if shared.kind == "" {
		shared.kind = sourceScreen
		if !capture.HasDisplay() {
			shared.kind = sourceDemo
			s.note("Note: there is no display, so the demo is shared.")
		}
	}
	s.config.Source = agent.Source{ID: shared.String(), Title: shared.String(), WholeScreen: shared.kind == sourceScreen}
	if shared.kind == sourceDemo {
		s.useDemo()
	} else if err := s.useScreen(shared.monitor, flags.Pads); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *setup) useDemo() {
	game := demo.New()
	s.config.Pictures, s.config.Sound, s.config.Pads = game, game, game
	s.share, s.config.Game = terminal.Share{Name: "the demo"}, cmp.Or(s.config.Game, "passpad demo")
	if s.config.Allow != agent.RightPad {
		s.config.Allow = agent.RightPad
		s.note("Note: the demo withholds the keyboard and the mouse. Keys work each guest's pad.")
	}
}

func (s *setup) useScreen(monitor int, mode padMode) error {
	screen, err := capture.OpenScreen("", monitor)
	if err != nil {
		return err
	}
	s.config.Pictures, s.config.Sound = screen, capture.DefaultOutput()
	s.share = terminal.Share{Name: "the whole screen", WholeScreen: true}
	if monitor > 0 {
		s.share.Name = fmt.Sprintf("the whole of screen %d", monitor)
	}

	if err := s.openDesk(); err != nil && s.config.Allow != agent.RightPad {
		return fmt.Errorf("--allow %s: %w", s.config.Allow, err)
	}
	if mode == padsAuto {
		if pads, err := driver.OpenPads(); err != nil {
			s.note(fmt.Sprintf("Warning: guests' pads will not reach the game: %v", err))
		} else {
			s.config.Pads = pads
		}
	}
	return nil
}

// openDesk is tried whatever the play link grants, since a guest can be given more later.
func (s *setup) openDesk() error {
	keyboard, err := driver.OpenKeyboard("")
	if err != nil {
		return err
	}
	s.config.Keyboard, s.opened = keyboard, append(s.opened, keyboard)
	mouse, err := driver.OpenMouse("")
	if err != nil {
		return err
	}
	s.config.Mouse, s.opened = mouse, append(s.opened, mouse)
	return nil
}

func (s *setup) note(text string) { s.notes = append(s.notes, text) }

func (s *setup) close() {
	for _, device := range s.opened {
		device.Close()
	}
}
