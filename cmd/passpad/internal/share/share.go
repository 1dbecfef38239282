// Package share is what guests see, hear and control: a screen, a window, a game that passpad starts, the demo, or nothing.
// One [Share] stands behind all of the agent's sources and devices, so the streamer can change it live. It reaches the
// desktop only through a [platform.Platform].
//
// It never shares more by itself. A [policy] says which window may take the place of one that closes, and a screen stays on
// its monitor. When in doubt, guests get nothing and the streamer is asked.
//
// A pick becomes a [selection], and [Share.activate] points the video, audio, input and pad switches at that. A goroutine then
// keeps it up to date: a [screenFollower]'s, or a [windowFollower]'s. The latter lists the windows, has its [tracker] look
// up their processes in the game's [processTree], and applies the policy's [decision]. [Share.Close] waits for them.
package share

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/cmd/passpad/internal/library"
	"github.com/passpad/passpad/cmd/passpad/internal/platform"
	"github.com/passpad/passpad/driver"
	"github.com/passpad/passpad/internal/demo"
)

// Source IDs, beside "screen:N", "window:ID" and an installed game's. Screen is the primary monitor.
const (
	Screen = "screen"
	Game   = "game"
	Demo   = agent.DemoSource
	None   = agent.NoSource

	screenPrefix, windowPrefix = "screen:", "window:"
)

// stopTimeout bounds the wait for a desktop that has frozen.
const stopTimeout = 2 * time.Second

// Config is what a [Share] needs.
type Config struct {
	Platform platform.Platform
	// Game is a command line, or empty.
	Game []string
	// Installed lists the games that the streamer can start. It may be nil.
	Installed func() []library.Game
	// StateDir gets the game's output, in game.log. Without it the output is dropped.
	StateDir string
	// AllAudio is the streamer's agreement to share all audio where one program's cannot be recorded.
	AllAudio bool
	// OpenPads is called when the system's pads are needed, until it returns some. It may return nil.
	OpenPads func() driver.Pads
	// Note tells the streamer something.
	Note func(string)
}

// Share is safe for concurrent use.
type Share struct {
	cfg    Config
	game   *game // nil without one
	demo   *demo.Game
	listed sync.Map // window ID to the process that had it when it was listed
	memory memory
	state  atomic.Pointer[agent.PickerState]

	video sourceSwitch[capture.PictureSource] // nil while there is nothing to show
	audio sourceSwitch[capture.SoundSource]
	input inputSwitch
	pads  padSwitch

	warnings warnings

	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup

	launching sync.Mutex // held through each pick of an installed game
	played    *game      // the last of those

	mu         sync.Mutex  // held through each change
	systemPads driver.Pads // nil until they work
	// usesSystemPads says that they are wanted. Until then they are not even opened.
	usesSystemPads bool
	active         *selection
	focused        bool
	// notedPadsOnly is the last reason for withholding keys and mouse that the terminal has been told.
	notedPadsOnly string
	onFocus       func(bool)
	onChange      func()
}

var _ agent.Resumer = (*Share)(nil)

// New returns a share of nothing. It checks that the game exists, but does not start it.
func New(cfg Config) (s *Share, err error) {
	s = &Share{cfg: cfg, demo: demo.New(), onFocus: func(bool) {}, onChange: func() {}}
	if len(cfg.Game) > 0 {
		if s.game, err = findGame(cfg.Game); err != nil {
			return nil, err
		}
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.pads.seats = map[*switchedPad]struct{}{}
	s.warnings.note = cfg.Note
	s.video.set(nil)
	s.audio.set(silence())
	s.state.Store(&nothing().state)
	if cfg.StateDir != "" {
		trimLog(s.logPath())
	}
	return s, nil
}

// Wire makes this share an agent's video, audio, devices and picker.
func (s *Share) Wire(cfg *agent.Config) {
	cfg.Pictures, cfg.Sound, cfg.Picker, cfg.Launcher = s, s, s, s
	cfg.Pads, cfg.Keyboard, cfg.Mouse = &s.pads, &s.input, &s.input
}

// CheckInput says why keys and mouse cannot reach the current source, if so.
func (s *Share) CheckInput() error { return s.input.use(func(platform.Input) error { return nil }) }

// Close releases every key. The game runs on.
func (s *Share) Close() {
	s.mu.Lock()
	s.onFocus, s.onChange = func(bool) {}, func() {}
	s.deactivate()
	s.mu.Unlock()
	s.cancel()
	stopped := make(chan struct{})
	go func() { s.workers.Wait(); close(stopped) }()
	select {
	case <-stopped:
	case <-time.After(stopTimeout):
	}
}
