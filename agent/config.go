package agent

import (
	"log/slog"

	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/driver"
)

// Config describes one room. Only Pictures is required: other zero values take the stated defaults.
type Config struct {
	// Listen is the guests' address, for TCP and UDP (":47800"). With an IP, only that IP is offered.
	Listen string
	// Console is the API's address, on loopback ("127.0.0.1:47801").
	Console string

	// Source names what is shared, such as "screen:1". Saved links are reused only for the same name.
	Source   string
	Pictures capture.PictureSource
	Sound    capture.SoundSource
	// Pads gets the players' input. Without it, seats are still taken and reported.
	Pads driver.Pads
	// Keyboard gets the keys of guests who have that right.
	Keyboard driver.Keyboard

	// FPS (60) and MaxHeight (1080) are ceilings.
	FPS, MaxHeight int
	// MaxBitrate caps the picture's payload for each guest, in bits a second (15,000,000).
	MaxBitrate int
	// Preset is an x264 preset, or "auto" (the default) for the best that the CPU has room for.
	Preset string

	// Seats is how many can play at once (4).
	Seats int
	// Allow is what the play link grants (the pad alone).
	Allow Rights
	// StateDir keeps what survives a restart. Without it nothing is saved.
	StateDir string

	// OnEvent gets each event in order, on a goroutine of its own, so that it cannot delay play.
	OnEvent func(Event)
	// PadEvents asks for a [PadEvent] on each change of a seat's pad.
	PadEvents bool
	// Log gets warnings and diagnostics (discarded).
	Log *slog.Logger
}
