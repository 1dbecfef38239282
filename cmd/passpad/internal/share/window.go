package share

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/capture"
)

type windowKey struct {
	id  uint64
	pid int
}

func keyOf(w capture.Window) windowKey { return windowKey{w.ID, w.PID} }
func same(a, b capture.Window) bool    { return keyOf(a) == keyOf(b) }
func windowID(w capture.Window) string { return windowPrefix + strconv.FormatUint(w.ID, 10) }

// fingerprint makes an [agent.Source]'s Identity, which is saved, without giving away a title or a path.
func fingerprint(kind string, parts ...string) string {
	return fmt.Sprintf("%s:%x", kind, sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// chosenWindow is a [seeker] for a window that was already open. Once that closes, it takes only a new window of the
// same program with the same title: never one that was open beside it, such as a browser's other window.
type chosenWindow struct {
	table    processTable
	first    capture.Window
	identity string // empty if the process cannot be read
	part     string // of the title, if it was chosen by one

	title  string // the latest
	others map[windowKey]bool
	owner  atomic.Int64 // 0 while there is no window
}

func chooseWindow(table processTable, w capture.Window, part string) *chosenWindow {
	c := &chosenWindow{table: table, first: w, part: fold(part), title: w.Title}
	if p, ok := table.look(w.PID); ok {
		c.identity = p.identity()
	}
	return c
}

func (c *chosenWindow) source() agent.Source {
	source := describeWindow(c.first)
	source.Identity = fingerprint("window", c.identity, fold(c.first.Title))
	if c.identity == "" {
		source.Identity = fingerprint("window", rand.Text())
	}
	return source
}

func describeWindow(w capture.Window) agent.Source {
	source := agent.Source{ID: windowID(w), Title: plainTitle(w.Title)}
	if source.Title == "" {
		source.Title = "Untitled window"
	}
	return source
}

func (c *chosenWindow) seek(windows []capture.Window, last capture.Window) capture.Window {
	if c.others == nil {
		last, c.others = c.first, map[windowKey]bool{}
	}
	at := slices.IndexFunc(windows, func(w capture.Window) bool { return same(w, last) })
	if at < 0 {
		at = slices.IndexFunc(windows, c.returns)
	}
	if at < 0 {
		c.owner.Store(0)
		return capture.Window{}
	}
	for _, w := range windows {
		c.others[keyOf(w)] = true
	}
	delete(c.others, keyOf(windows[at]))
	c.title = windows[at].Title
	c.owner.Store(int64(windows[at].PID))
	return windows[at]
}

func (c *chosenWindow) returns(w capture.Window) bool {
	titled := w.Title == c.title || w.Title == c.first.Title || c.part != "" && strings.Contains(fold(w.Title), c.part)
	if !titled || !w.Showing || c.others[keyOf(w)] || c.identity == "" {
		return false
	}
	p, ok := c.table.look(w.PID)
	return ok && p.identity() == c.identity
}

// plays takes in the owner's children, since some programs play their sound from one.
func (c *chosenWindow) plays(pid int) bool {
	owner := int(c.owner.Load())
	for _, p := range lineage(c.table, pid) {
		if p.pid == owner {
			return true
		}
		if outsiderNames.MatchString(p.name()) && !strings.HasPrefix(c.identity, p.program+"\x00") {
			break
		}
	}
	return false
}
