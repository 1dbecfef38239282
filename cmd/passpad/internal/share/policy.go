package share

import (
	"slices"
	"time"

	"github.com/passpad/passpad/capture"
)

// overlap is how long before a window closes its successor may have opened.
const overlap = 10 * time.Second

// policy decides which window guests may see, whether they may hear its program, and what the streamer is asked.
//
// The shared window stays while it exists. Once it closes, a window of the same command or of a process that
// [processInfo.maySucceed] takes its place, if that opened no more than [overlap] earlier. A browser or the like returns
// only under exactly its former title. Launchers and splash screens give way to their game. Any other window needs the
// streamer's consent, which is saved for that game.
type policy struct {
	game     string // what consents are remembered for
	consents interface {
		allows(consent string) bool
		allow(consent string)
	}

	last      bookmark  // zero until a game has had a window
	open      bool      // last's window was open at the latest decision
	withdrawn bool      // but hidden by its program
	since     time.Time // when last was taken, or either of those changed
	looked    bool
	known     map[windowKey]*windowHistory
}

// decision is a policy's answer for one moment.
type decision struct {
	// window is zero while there is none to share. It may be minimised.
	window windowInfo
	// offer, unless zero, is the window that the streamer is asked about.
	offer windowInfo
	// muted says that the program has windows whose audio is not approved, and unapprovedAudio is one to ask about.
	muted           bool
	unapprovedAudio windowInfo
	// again is when to decide again even if nothing changes, or zero.
	again time.Time
}

func (p *policy) decide(windows []windowInfo, now time.Time) (d decision) {
	p.observe(windows, now)
	current, open := find(windows, p.last.Window)
	if open = open && p.known[current.key()].shared; open != p.open || current.Withdrawn != p.withdrawn {
		p.open, p.withdrawn, p.since = open, current.Withdrawn, now
	}
	if !open {
		current = windowInfo{}
	}
	next := p.best(windows, func(w windowInfo) bool { return p.isSuccessor(w, current, windows) })
	agreed := p.best(windows, func(w windowInfo) bool { return p.offerable(w) && p.consents.allows(p.consent(w)) })
	switch {
	case next.ID != 0:
		if current.Withdrawn && current.Role == capture.MainWindow && !current.launcher {
			p.known[current.key()].superseded = true
		}
		p.take(next, now)
		current = next
	case agreed.ID != 0:
		p.replace(agreed, now)
		current = agreed
	}
	d.window = current
	d.offer, d.again = p.offer(current, windows, now)
	p.updateBookmark(current, windows)
	for _, w := range p.unapprovedAudio(current, windows) {
		if d.muted = true; !p.known[w.key()].audioDeclined {
			d.unapprovedAudio = w
		}
	}
	return d
}

func find(windows []windowInfo, key windowKey) (windowInfo, bool) {
	if at := slices.IndexFunc(windows, func(w windowInfo) bool { return w.key() == key }); at >= 0 {
		return windows[at], true
	}
	return windowInfo{}, false
}

// isSuccessor reports whether w replaces current without the streamer being asked. current is zero if there is none.
func (p *policy) isSuccessor(w, current windowInfo, windows []windowInfo) bool {
	h := p.known[w.key()]
	switch {
	case !w.Showing || w.key() == current.key() || h.declined:
		return false
	case p.last.Window.ID == 0:
		return w.relation >= likelyGame && !(w.multipurpose && slices.ContainsFunc(windows, func(other windowInfo) bool { return w.hasSibling(other.Window) }))
	case p.open && h.superseded:
		return h.shared
	case p.open:
		passing := current.Role == capture.SplashScreen || current.Withdrawn && w.PID == current.PID
		yields := current.launcher || passing && w.Role == capture.MainWindow
		return yields && w.maySucceed && !w.multipurpose && !w.launcher && p.isRecent(w, windows)
	case h.shared:
		return w.command != ""
	case p.last.Multipurpose || w.multipurpose || w.launcher:
		return w.program != "" && w.program == p.last.Program && digest(w.Title) == p.last.Title && !h.opened.Before(p.since)
	}
	return (w.maySucceed || w.command != "" && slices.Contains(p.last.Commands, w.command)) && p.isRecent(w, windows)
}

// isRecent reports whether a window opened recently enough to be a successor. If it is of another process, all of that
// process's windows must have.
func (p *policy) isRecent(w windowInfo, windows []windowInfo) bool {
	old := func(w windowInfo) bool { return p.known[w.key()].opened.Before(p.since.Add(-overlap)) }
	return !old(w) && (w.key().owner() == p.last.Window.owner() ||
		!slices.ContainsFunc(windows, func(other windowInfo) bool { return other.PID == w.PID && old(other) }))
}

// best prefers a game to its launcher, a main window to a dialog, then the newest, and then the largest.
func (p *policy) best(windows []windowInfo, eligible func(windowInfo) bool) (best windowInfo) {
	var bestRank []int64
	for _, w := range windows {
		if !eligible(w) {
			continue
		}
		opened := max(p.known[w.key()].opened.UnixMilli(), 0)
		rank := []int64{count(!w.launcher), count(w.Role == capture.MainWindow), count(w.key().owner() == p.last.Window.owner()), int64(w.relation), opened, int64(w.Size.X * w.Size.Y)}
		if slices.Compare(rank, bestRank) > 0 {
			best, bestRank = w, rank
		}
	}
	return best
}

func count(is bool) int64 {
	if is {
		return 1
	}
	return 0
}

func (p *policy) take(w windowInfo, now time.Time) {
	if w.program != p.last.Program {
		p.last.Asked, p.last.Instead, p.last.Consent = false, false, ""
	}
	p.last.Window, p.last.Program, p.last.Title, p.last.Multipurpose = w.key(), w.program, digest(w.Title), w.multipurpose
	if len(p.last.Commands) < maxCommands && !slices.Contains(p.last.Commands, w.command) {
		p.last.Commands = append(slices.Clip(p.last.Commands), w.command)
	}
	if w.launcher {
		p.last.Launcher = w.key()
	}
	h := p.known[w.key()]
	p.open, p.since, h.shared, h.superseded = true, now, true, false
}

// pick starts from a window that the streamer has chosen.
func (p *policy) pick(w windowInfo, windows []windowInfo, now time.Time) {
	p.observe(windows, now)
	p.take(w, now)
}
