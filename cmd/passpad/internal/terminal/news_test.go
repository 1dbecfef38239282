package terminal

import (
	"strings"
	"testing"

	"github.com/passpad/passpad/agent"
)

const consoleLink = "http://127.0.0.1:47801/#TOKEN"

func TestLinksHideWhenAWholeScreenIsChosen(t *testing.T) {
	s := &screen{}
	_ = s.Event(agent.ReadyEvent{Links: agent.Links{Play: playLink}, Console: consoleLink})
	s.board.setGuests([]agent.Guest{{ID: "1"}})
	s.board.press(' ')
	if shown := text(&s.board, 80, 24); !strings.Contains(shown, consoleLink) {
		t.Errorf("no console in:\n%s", shown)
	}
	_ = s.Event(agent.SourceEvent{Source: agent.Source{Title: "screen\x1b[2J", WholeScreen: true}})
	if shown := text(&s.board, 80, 24); strings.ContainsAny(shown, "#\x1b") || !strings.Contains(shown, "sharing screen[2J") {
		t.Errorf("a watcher sees:\n%s", shown)
	}
}

func TestTheBoardTellsOfKnocksTurnsAndAFreeze(t *testing.T) {
	b := newBoard(true)
	b.setRoom(agent.Room{
		Frozen: true, Queue: []string{"2"}, Knocking: []agent.Guest{{Name: "\x1b[2J" + strings.Repeat("k", 10_000)}},
		Guests: []agent.Guest{{ID: "1", Name: "Ada"}, {ID: "2", Name: "Bo\a"}},
		Seats:  []agent.Seat{{Seat: 1, TurnLeftMS: 90_000}, {Seat: 2, TurnLeftMS: 64_100}, {Seat: 3}},
	})
	want := frozenText + "\nKnocking: 1. First: [2J" + strings.Repeat("k", 36) + "…\nQueue: 1. Seat 2's turn ends in 1:05. Next: Bo\n"
	if shown := text(b, 80, 24); !strings.Contains(shown, want) {
		t.Errorf("the board shows:\n%s", shown)
	}
}

func TestOnlyLinesWithLinksGiveTheConsole(t *testing.T) {
	for _, links := range []bool{false, true} {
		var out strings.Builder
		view := &lines{out: &out, links: links, names: map[string]string{}}
		for _, event := range []agent.Event{
			agent.ReadyEvent{Console: consoleLink},
			agent.KnockEvent{Guest: "1", Name: "A\x1bda"},
			agent.TurnEvent{Guest: "1", Seat: 2},
			agent.SkipEvent{Guest: "1", Cause: "idle"},
			agent.FreezeEvent{Frozen: true},
		} {
			_ = view.Event(event)
		}
		want := "Knocking: Ada\nTurn in seat 2: Ada\nSkipped (idle): Ada\n" + frozenText + "\n"
		if strings.Contains(out.String(), consoleLink) != links || !strings.HasSuffix(out.String(), want) {
			t.Errorf("with links %v, got:\n%s", links, &out)
		}
	}
}
