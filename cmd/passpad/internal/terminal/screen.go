package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/internal/wake"
)

const (
	enterScreen     = "\x1b[?1049h\x1b[?25l" // the alternate one, with no cursor
	leaveScreen     = wrapOn + "\x1b[?25h\x1b[?1049l"
	wrapOn, wrapOff = "\x1b[?7h", "\x1b[?7l"
	toRow, eraseRow = "\x1b[%d;1H", "\x1b[2K"

	// How soon the view follows what has no event of its own, such as the window's size.
	refreshEvery = 200 * time.Millisecond
)

// screen is the full-screen view. One goroutine draws, so a slow terminal never holds up the host.
type screen struct {
	out     *os.File
	keys    io.ReadCloser
	room    func() agent.Room
	changed chan struct{}
	closed  chan struct{}
	workers sync.WaitGroup

	mu    sync.Mutex
	board board
}

func openScreen(out *os.File, keys io.ReadCloser, share Share, room func() agent.Room) *screen {
	s := &screen{
		out: out, keys: keys, room: room,
		changed: make(chan struct{}, 1), closed: make(chan struct{}),
		board: board{share: share, pads: map[int]string{}},
	}
	fmt.Fprint(out, enterScreen)
	s.workers.Go(s.draw)
	s.workers.Go(s.readKeys)
	return s
}

func (s *screen) Event(event agent.Event) error {
	s.update(func(b *board) {
		switch event := event.(type) {
		case agent.ReadyEvent:
			b.setLinks(event.Links)
			b.console = event.Console
		case agent.SourceEvent:
			b.setSource(event.Source)
		case agent.LinksEvent:
			b.setLinks(event.Links)
		case agent.ReachEvent:
			b.setFinding(event.Finding)
		case agent.PadEvent:
			b.pads[event.Seat] = padText(event)
		case agent.UnplugEvent:
			delete(b.pads, event.Seat)
		}
	})
	return nil
}

func (s *screen) Note(text string) {
	s.update(func(b *board) { b.addNote(harmlessLines(text)) })
}

// Figures would crowd out the warnings, and the list of guests has them already.
func (*screen) Figures(string) {}

func (s *screen) Close() {
	close(s.closed)
	s.keys.Close()
	s.workers.Wait()

	s.mu.Lock()
	defer s.mu.Unlock()
	_, height := s.size()
	fmt.Fprint(s.out, paint(nil, height), leaveScreen)
	for _, note := range s.board.notes {
		fmt.Fprintln(s.out, note)
	}
}

func (s *screen) update(change func(*board)) {
	s.mu.Lock()
	change(&s.board)
	s.mu.Unlock()
	wake.Nudge(s.changed)
}

func (s *screen) readKeys() {
	// One read is one press, though a key such as an arrow sends several bytes.
	press := make([]byte, 64)
	for {
		if _, err := s.keys.Read(press); err != nil {
			return
		}
		s.update(func(b *board) { b.press(press[0]) })
	}
}

func (s *screen) draw() {
	refresh := time.NewTicker(refreshEvery)
	defer refresh.Stop()
	var shown string
	for {
		select {
		case <-s.closed:
			return
		case <-s.changed:
		case <-refresh.C:
		}
		if next := s.render(); next != shown {
			shown = next
			fmt.Fprint(s.out, shown)
		}
	}
}

func (s *screen) render() string {
	s.mu.Lock()
	ready := s.board.links.Play != ""
	s.mu.Unlock()
	if !ready {
		return ""
	}
	room := s.room() // without the lock, which the host takes when it logs
	width, height := s.size()

	s.mu.Lock()
	defer s.mu.Unlock()
	s.board.setRoom(room)
	return paint(s.board.rows(width, height), height)
}

func (s *screen) size() (width, height int) {
	width, height, err := term.GetSize(int(s.out.Fd()))
	if err != nil || width == 0 || height == 0 { // a serial line has no size
		return 80, 24
	}
	return width, height
}

// paint overwrites the whole screen.
func paint(rows []string, height int) string {
	var text strings.Builder
	// Row by row, because some terminals save the screen to their scrollback when all of it is erased.
	for y := range height {
		fmt.Fprintf(&text, toRow+eraseRow, y+1)
	}
	for y, row := range rows {
		row, runsOn := strings.CutPrefix(row, runOn)
		if !runsOn {
			// Wrapping is otherwise off, so that a wide name cannot spill over or scroll the screen.
			wrapping := wrapOff
			if y+1 < len(rows) && strings.HasPrefix(rows[y+1], runOn) {
				wrapping = wrapOn
			}
			fmt.Fprintf(&text, toRow+"%s", y+1, wrapping)
		}
		text.WriteString(row)
	}
	return text.String()
}
