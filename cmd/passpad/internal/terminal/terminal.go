// Package terminal shows the streamer the links, who is connected, and warnings.
//
// On a terminal it takes over the alternate screen, which has no scrollback, so that hidden links are
// really gone. Anywhere else it writes plain lines.
package terminal

import (
	"fmt"
	"os"

	"github.com/passpad/passpad/agent"
)

// Share describes what guests see.
type Share struct {
	// Name completes "passpad is sharing".
	Name string
	// WholeScreen means that guests may be looking at this very terminal.
	WholeScreen bool
}

func shareOf(source agent.Source) Share {
	return Share{Name: source.Title, WholeScreen: source.WholeScreen}
}

// heading cleans the name, since any program can title its own window.
func (s Share) heading() string { return "passpad is sharing " + harmless(s.Name) }

// View is the streamer's view of a room. Its methods may be called from any goroutine.
type View interface {
	// Event shows an event. An error means that the output is gone.
	Event(agent.Event) error
	// Note shows a warning or a hint, which may have several lines.
	Note(text string)
	// Figures shows a routine line about a stream, unless the view has those figures on show anyway.
	Figures(text string)
	// Close leaves the terminal as it was found, with the notes still there to read.
	Close()
}

// Open gives the best view that out can show. It calls room only after the ready event.
func Open(out *os.File, share Share, room func() agent.Room) View {
	if os.Getenv("TERM") != "dumb" {
		if keys, err := openKeys(out); err == nil {
			return openScreen(out, keys, share, room)
		}
	}
	return &lines{out: out, share: share, links: true, names: map[string]string{}}
}

var limitNames = map[string]string{
	"network": "network", "host": "this CPU", "uplink": "--uplink", "device": "their device", "saver": "data saver",
}

// streamText is short enough to stand beside the QR code in 80 columns.
func streamText(s agent.Stream) string {
	text := fmt.Sprintf("%dp%d %.1f Mbit/s", s.Height, s.FPS, float64(s.Bitrate)/1e6)
	if name, limited := limitNames[s.Limit]; limited {
		return text + ", limit: " + name
	}
	return text + ", full quality"
}

func padText(event agent.PadEvent) string {
	s := event.State
	return fmt.Sprintf("Pad %d: %04x L %d,%d R %d,%d T %d,%d", event.Seat, uint16(s.Buttons), s.LX, s.LY, s.RX, s.RY, s.LT, s.RT)
}
