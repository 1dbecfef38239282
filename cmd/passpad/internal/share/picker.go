package share

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/capture"
)

var demoSource = agent.Source{ID: Demo, Title: "the demo"}

func describeScreen(monitor int) agent.Source {
	if monitor == 0 {
		return agent.Source{ID: Screen, Title: "the whole screen", WholeScreen: true}
	}
	return agent.Source{ID: screenPrefix + strconv.Itoa(monitor), Title: fmt.Sprintf("the whole of screen %d", monitor), WholeScreen: true}
}

// Sources lists the game, the windows, the screens and the demo. With no display that is the demo alone.
func (s *Share) Sources(context.Context) (sources []agent.Source, err error) {
	desktop, err := capture.OpenDesktop("")
	if err != nil {
		return []agent.Source{demoSource}, nil
	}
	defer desktop.Close()
	if s.game != nil {
		sources = append(sources, s.game.source())
	}
	windows, err := desktop.Windows()
	if err != nil {
		return nil, err
	}
	for _, w := range windows {
		s.listed.Store(w.ID, w.PID)
		sources = append(sources, describeWindow(w))
	}
	monitors, err := desktop.Monitors()
	for i := range monitors {
		sources = append(sources, describeScreen(i+1))
	}
	return append(sources, demoSource), err
}

// Choose implements [agent.Picker].
func (s *Share) Choose(id string) (agent.Source, error) {
	switch {
	case id == Demo:
		return s.adopt(&choice{source: demoSource, pictures: s.demo, sound: s.demo}), nil
	case id == None:
		return s.adopt(&choice{source: agent.Source{ID: None, Title: "nothing yet"}, sound: silence()}), nil
	case id == Game && s.game != nil:
		return s.chooseProgram(func([]capture.Window) (seeker, agent.Source, error) { return s.game, s.game.source(), nil })
	case strings.HasPrefix(id, windowPrefix):
		return s.chooseWindow("", func(windows []capture.Window) (capture.Window, error) { return s.findWindow(windows, id) })
	}
	screen, monitor, err := openScreen(id)
	if err != nil {
		return agent.Source{}, err
	}
	return s.adopt(&choice{source: describeScreen(monitor), pictures: screen, sound: capture.DefaultOutput(), devices: openScreenDevices()}), nil
}

// ChooseTitle shares the one window that has a title, or a part of one, in any case.
func (s *Share) ChooseTitle(title string) (agent.Source, error) {
	return s.chooseWindow(title, func(windows []capture.Window) (capture.Window, error) { return matchTitle(windows, title) })
}

func (s *Share) chooseWindow(title string, find func([]capture.Window) (capture.Window, error)) (agent.Source, error) {
	return s.chooseProgram(func(windows []capture.Window) (seeker, agent.Source, error) {
		w, err := find(windows)
		if err != nil {
			return nil, agent.Source{}, err
		}
		chosen := chooseWindow(systemProcesses{}, w, title)
		return chosen, chosen.source(), nil
	})
}

func (s *Share) chooseProgram(pick func([]capture.Window) (seeker, agent.Source, error)) (agent.Source, error) {
	desktop, err := capture.OpenDesktop("")
	if err != nil {
		return agent.Source{}, err
	}
	c := &choice{desktop: desktop}
	windows, err := desktop.Windows()
	if err == nil {
		c.seeker, c.source, err = pick(windows)
	}
	if err != nil {
		desktop.Close()
		return agent.Source{}, err
	}
	c.sound = s.cfg.programSound(capture.ProgramSound(c.seeker.plays), capture.DefaultOutput())
	return s.adopt(c), nil
}

func openScreen(id string) (screen *capture.Screen, monitor int, err error) {
	if id != Screen {
		number, isScreen := strings.CutPrefix(id, screenPrefix)
		if monitor, err = strconv.Atoi(number); !isScreen || err != nil || monitor < 1 {
			return nil, 0, fmt.Errorf("there is no source %q: choose from the list of sources", plainTitle(id))
		}
	}
	screen, err = capture.OpenScreen("", monitor)
	return screen, monitor, err
}

// findWindow refuses an ID that has passed to another program since the streamer saw it listed.
func (s *Share) findWindow(windows []capture.Window, id string) (capture.Window, error) {
	if at := slices.IndexFunc(windows, func(w capture.Window) bool { return windowID(w) == id }); at >= 0 {
		if pid, listed := s.listed.Load(windows[at].ID); !listed || pid == windows[at].PID {
			return windows[at], nil
		}
	}
	return capture.Window{}, errors.New("that window has closed: list the sources again, and choose another")
}
