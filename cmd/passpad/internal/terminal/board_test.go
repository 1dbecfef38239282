package terminal

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/skip2/go-qrcode"
	"pgregory.net/rapid"

	"github.com/passpad/passpad/agent"
	_ "github.com/passpad/passpad/internal/rig/seeded"
)

const playLink, watchLink = "http://192.168.1.20:47800/#K7M2Q-9XW4T", "http://192.168.1.20:47800/#B3C4D-5E6F7"

func newBoard(wholeScreen bool) *board {
	b := &board{share: Share{Name: "a test", WholeScreen: wholeScreen}}
	b.setLinks(agent.Links{Play: playLink, Watch: watchLink, Scope: agent.ScopeLocal})
	return b
}

func text(b *board, width, height int) string { return strings.Join(b.rows(width, height), "\n") }

func TestLinksShowToAWatcherOnlyAfterAKey(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := newBoard(true)
		var guests []agent.Guest
		joins, keySinceJoin := 0, false
		t.Repeat(map[string]func(*rapid.T){
			"join": func(*rapid.T) {
				joins++
				guests, keySinceJoin = append(guests, agent.Guest{ID: fmt.Sprint(joins)}), false
			},
			"leave": func(*rapid.T) { guests = guests[min(1, len(guests)):] },
			"key":   func(t *rapid.T) { b.press(rapid.SampledFrom([]byte(" cx")).Draw(t, "key")); keySinceJoin = true },
			"note":  func(t *rapid.T) { b.addNote(rapid.StringMatching(`[a-z ]{0,200}`).Draw(t, "note")) },
			"": func(t *rapid.T) {
				b.setGuests(slices.Clone(guests))
				width, height := rapid.IntRange(1, 120).Draw(t, "width"), rapid.IntRange(1, 50).Draw(t, "height")
				if rows := b.rows(width, height); len(rows) > height {
					t.Fatalf("%d rows would scroll", len(rows))
				}
				shown := text(b, width, height)
				if len(guests) > 0 && !keySinceJoin && strings.ContainsAny(shown, "#█▀▄") {
					t.Fatalf("a watcher sees:\n%s", shown)
				}
				if len(guests) == 0 && !strings.Contains(text(b, 80, 24), playLink) {
					t.Fatal("the links are hidden from nobody")
				}
			},
		})
	})
}

func TestDemoKeepsLinksAndListsGuests(t *testing.T) {
	b := newBoard(false)
	b.addNote("Note: one line")
	b.setGuests([]agent.Guest{
		{ID: "1", Name: "two pads", Rights: agent.RightPad, Seats: []int{1, 3}},
		{ID: "2", Name: "idle", Rights: agent.RightPad},
		{ID: "3", Name: "viewer\x1b[2J"},
	})
	shown := text(b, 80, 24)
	for _, want := range []string{playLink, watchLink, "█", "seat 1,3   two pads", "may play   idle", "watching   viewer[2J", "Note: one line"} {
		if !strings.Contains(shown, want) {
			t.Errorf("no %q in:\n%s", want, shown)
		}
	}
}

func TestStreamsShowWhileEveryGuestStillFits(t *testing.T) {
	b := newBoard(false)
	b.setGuests([]agent.Guest{
		{ID: "1", Stream: agent.Stream{Height: 1080, FPS: 60, Bitrate: 15_000_000, Limit: "none"}},
		{ID: "2", Name: "last", Stream: agent.Stream{Height: 360, FPS: 30, Bitrate: 840_000, Limit: "device"}},
	})
	shown := text(b, 80, 24)
	for _, want := range []string{"1080p60 15.0 Mbit/s, full quality", "360p30 0.8 Mbit/s, limit: their device"} {
		if !strings.Contains(shown, want) {
			t.Errorf("no %q in:\n%s", want, shown)
		}
	}
	if shown := text(b, 80, 9); !strings.Contains(shown, "last") || strings.Contains(shown, "Mbit") {
		t.Errorf("a low window shows:\n%s", shown)
	}
}

func TestFiguresAreLinesButNeverNotes(t *testing.T) {
	var out strings.Builder
	full := &screen{}
	for _, view := range []View{Commentary(&out, Share{}), full} {
		Log(view).Warn("slow")
		Log(view).Info("stream", "guest", "a", "height", 720)
	}
	if out.String() != "Warning: slow\nStream: guest=a height=720\n" || !slices.Equal(full.board.notes, []string{"Warning: slow"}) {
		t.Errorf("got lines %q and notes %q", &out, full.board.notes)
	}
}

func TestWarningsOutrankTheQRCodeUntilAKey(t *testing.T) {
	b := newBoard(true)
	b.addNote("Warning: first" + strings.Repeat("\n  a command", 5))
	for range 2 * maxNotes {
		b.addNote("Warning: retried")
	}
	shown := text(b, 80, 24)
	if !strings.Contains(shown, "Warning: first") || strings.Count(shown, "retried") != 1 || !strings.Contains(shown, "C: QR code") {
		t.Errorf("got:\n%s", shown)
	}
	b.press('c')
	if shown := text(b, 80, 24); strings.Count(shown, blackOnWhite) != len(b.qr.rows) {
		t.Errorf("no whole QR code in:\n%s", shown)
	}
}

func TestQRPictureHoldsEveryModule(t *testing.T) {
	code, err := qrcode.New(playLink, qrcode.Low)
	if err != nil {
		t.Fatal(err)
	}
	code.DisableBorder = true
	rows := qrPicture(playLink).rows
	for y, modules := range code.Bitmap() {
		cells := []rune(strings.TrimPrefix(rows[(y+2)/2], blackOnWhite))
		for x, dark := range modules {
			if strings.ContainsRune([]string{"█▀", "█▄"}[y%2], cells[x+2]) != dark {
				t.Fatalf("module %d,%d is wrong", x, y)
			}
		}
	}
}

func TestLinesTellWhoComesAndWhatFails(t *testing.T) {
	var out strings.Builder
	view := Commentary(&out, Share{Name: "a test"})
	for _, event := range []agent.Event{
		agent.ReadyEvent{Links: agent.Links{Play: playLink, Watch: watchLink}},
		agent.JoinEvent{Guest: "1", Name: "a\r\nb\x1b]0;c\a"},
		agent.LeaveEvent{Guest: "1"},
	} {
		if err := view.Event(event); err != nil {
			t.Fatal(err)
		}
	}
	Log(view).Debug("routine")
	Log(view).With("seat", 2).Warn("lost", "error", errors.New("cause\ncure"))
	Log(view).Info("back")
	want := "passpad is sharing a test\nJoined: a  b]0;c\nLeft: a  b]0;c\nWarning: lost (seat=2): cause\ncure\nNote: back\n"
	if out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}

func FuzzDisplayName(f *testing.F) {
	for _, name := range []string{"", "\x1b[2J", "\u009b2J\x9b", "a\u202eb\u2028", strings.Repeat("é", 10_000)} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		shown := displayName(name)
		acts := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) }
		if shown == "" || !utf8.ValidString(shown) || utf8.RuneCountInString(shown) > maxNameRunes || strings.ContainsFunc(shown, acts) {
			t.Errorf("%q is shown as %q", name, shown)
		}
	})
}

func TestALongCommandIsPaintedUnbroken(t *testing.T) {
	command := "    echo " + strings.Repeat("a rule ", 10) + "| tee file"
	rows := wrap("some prose that is too long\n"+command, 20)
	if len(rows) != 7 || rows[0] != "some prose that is" || !strings.Contains(paint(rows, 24), wrapOn+command) {
		t.Errorf("got %q", rows)
	}
}
