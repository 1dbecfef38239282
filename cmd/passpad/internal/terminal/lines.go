package terminal

import (
	"fmt"
	"io"
	"sync"

	"github.com/passpad/passpad/agent"
)

// lines is the view for a file or a pipe: one line for each thing that happens.
type lines struct {
	out   io.Writer
	share Share
	links bool

	mu    sync.Mutex
	names map[string]string // by guest ID
}

// Commentary writes plain lines without the links, for when a program gets those as an event.
func Commentary(out io.Writer, share Share) View {
	return &lines{out: out, share: share, names: map[string]string{}}
}

func (l *lines) Event(event agent.Event) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	text := l.describe(event)
	if text == "" {
		return nil
	}
	_, err := fmt.Fprintln(l.out, text)
	return err
}

func (l *lines) describe(event agent.Event) string {
	switch event := event.(type) {
	case agent.ReadyEvent:
		text := l.share.heading()
		if l.links {
			text += "\n" + linkText(event.Links) + consoleText(event.Console)
		}
		return text + l.exposure(l.share)
	case agent.SourceEvent:
		share := shareOf(event.Source)
		return share.heading() + l.exposure(share)
	case agent.KnockEvent:
		l.names[event.Guest] = displayName(event.Name)
		return "Knocking: " + l.names[event.Guest]
	case agent.TurnEvent:
		return fmt.Sprintf("Turn in seat %d: %s", event.Seat, l.names[event.Guest])
	case agent.SkipEvent:
		return fmt.Sprintf("Skipped (%s): %s", event.Cause, l.names[event.Guest])
	case agent.FreezeEvent:
		if event.Frozen {
			return frozenText
		}
		return "Resumed: guests' input works again."
	case agent.BlankEvent:
		if event.Blank {
			return blankText
		}
		return "Picture and sound are back."
	case agent.JoinEvent:
		l.names[event.Guest] = displayName(event.Name)
		return "Joined: " + l.names[event.Guest]
	case agent.LinksEvent:
		if l.links {
			return "The links have changed.\n" + linkText(event.Links)
		}
	case agent.ReachEvent:
		return findingText(event.Finding)
	case agent.AwayEvent:
		return "Away: " + l.names[event.Guest]
	case agent.BackEvent:
		return "Back: " + l.names[event.Guest]
	case agent.LeaveEvent:
		defer delete(l.names, event.Guest)
		return "Left: " + l.names[event.Guest]
	case agent.PlugEvent:
		return fmt.Sprintf("Pad %d plugged in", event.Seat)
	case agent.UnplugEvent:
		return fmt.Sprintf("Pad %d unplugged", event.Seat)
	case agent.PadEvent:
		if l.links {
			return padText(event)
		}
	}
	return ""
}

func (l *lines) exposure(share Share) string {
	if l.links && share.WholeScreen {
		return "\nThis output cannot hide the links: keep it off the shared screen."
	}
	return ""
}

func (l *lines) Note(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	fmt.Fprintln(l.out, harmlessLines(text))
}

func (l *lines) Figures(text string) { l.Note(text) }

func (*lines) Close() {}
