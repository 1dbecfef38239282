package share

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/cmd/passpad/internal/library"
)

// windowKey identifies a window for good. Its ID alone does not, since IDs are reused.
type windowKey struct {
	ID      uint64 `json:"id"`
	PID     int    `json:"pid"`
	Started uint64 `json:"started"`
}

func (k windowKey) owner() processKey        { return processKey{k.PID, k.Started} }
func (k windowKey) is(w capture.Window) bool { return k.ID == w.ID && k.PID == w.PID }

func windowID(w capture.Window) string { return windowPrefix + strconv.FormatUint(w.ID, 10) }

// fingerprint makes an [agent.Source]'s Identity, which is saved, without giving away a title or a path.
func fingerprint(kind string, parts ...string) string {
	return fmt.Sprintf("%s:%x", kind, sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// digest is a short fingerprint, for what is saved in lists.
func digest(parts ...string) string { return fingerprint("", parts...)[1:33] }

// windowInfo is a window, with all that a [policy] knows of it.
type windowInfo struct {
	capture.Window
	processInfo
}

// processInfo is what a window's process says of it.
type processInfo struct {
	started uint64
	name    string
	// program and command are digests, of the file and of that with its arguments. They are empty if it cannot be read.
	program, command       string
	multipurpose, launcher bool
	relation               relation
	// maySucceed says that its windows may replace the shared one without asking. See [processTree.maySucceedOwner].
	maySucceed bool
}

func processInfoOf(p process) processInfo {
	info := processInfo{started: p.started, name: p.label()}
	info.multipurpose, info.launcher = isMultipurpose(p.name()), launcherNames.MatchString(p.name())
	if identity := p.identity(); identity != "" {
		info.program, info.command = digest(cmp.Or(p.program, identity)), digest(identity)
	}
	return info
}

func (w windowInfo) key() windowKey { return windowKey{w.ID, w.PID, w.started} }

// hasSibling reports whether other is another main window of the same process.
func (w windowInfo) hasSibling(other capture.Window) bool {
	return w.PID != 0 && other.PID == w.PID && other.ID != w.ID && other.Role == capture.MainWindow
}

func windowTitle(w capture.Window) string {
	return cmp.Or(library.PlainName(w.Title), "Untitled window")
}

func (w windowInfo) source() agent.Source {
	return agent.Source{ID: windowID(w.Window), Title: windowTitle(w.Window), Program: w.name, Multipurpose: w.multipurpose}
}

// windowIdentity is equal for a window of the same program, arguments and title.
func windowIdentity(w capture.Window, owner process) string {
	if owner.identity() == "" {
		return fingerprint("window", rand.Text())
	}
	return fingerprint("window", owner.identity(), fold(w.Title))
}

// windowProfile leaves the numbers out of a title, since a game's may show its frame rate or its score.
// It is empty for a browser or a terminal, where another number may be another thing altogether.
func windowProfile(w capture.Window, owner process) string {
	if owner.identity() == "" || isMultipurpose(owner.name()) {
		return ""
	}
	words := strings.FieldsFunc(fold(w.Title), func(r rune) bool { return !unicode.IsLetter(r) })
	return fingerprint("window", owner.identity(), strings.Join(words, " "))
}

func (s *Share) listWindows() ([]capture.Window, error) {
	desktop, err := s.cfg.Platform.OpenDesktop()
	if err != nil {
		return nil, err
	}
	defer desktop.Close()
	return desktop.Windows()
}
