package media

import (
	"image"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/agent/internal/cadence"
	"github.com/passpad/passpad/agent/internal/plan"
	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/internal/wake"
)

// frameState is the frame and cursor to show. The counts tell a feed what has changed since it last looked.
type frameState struct {
	frame           *capture.Frame
	cursor          capture.Cursor
	frames, cursors int
	arrived         time.Time
	placeholder     string // the text, if the frame is a placeholder
}

func (s frameState) size() image.Point { return image.Pt(s.frame.Width, s.frame.Height) }

// latestFrame stands between capture and the feeds, and holds only the newest frame.
type latestFrame struct {
	// changed tells the scheduler that the size has changed, or that a still source has moved.
	changed chan<- struct{}
	// While blank is set, only the blank placeholder is accepted, since a source takes a while to stop.
	blank *atomic.Bool

	mu      sync.Mutex
	newest  frameState
	motion  cadence.Motion
	waiting []chan<- struct{}
}

// Frame counts only a frame that differs from the last, so a program that redraws the same pixels counts as still.
func (l *latestFrame) Frame(frame *capture.Frame) {
	last := l.take()
	if last.frame != nil {
		defer last.frame.Release()
	}
	unchanged := last.placeholder == "" && samePixels(last.frame, frame)
	l.mu.Lock()
	if frame != nil && l.blank.Load() {
		l.mu.Unlock()
		frame.Release()
		return
	}
	if stale := l.newest.frame; unchanged && stale == last.frame {
		l.newest.frame = frame // its origin on the desktop may differ
		l.mu.Unlock()
		stale.Release()
		return
	}
	l.replace(frame, "")
}

// showPlaceholder keeps the video's size. Unless forced, it does not replace a source's frame.
func (l *latestFrame) showPlaceholder(text string, force bool) {
	l.mu.Lock()
	if l.newest.placeholder == text || !force && l.newest.placeholder == "" && l.newest.frame != nil || l.blank.Load() && text != blankText {
		l.mu.Unlock()
		return
	}
	l.replaceWithPlaceholder(text)
}

// hide replaces a source's frame with the blank placeholder, without waiting for capture to stop.
func (l *latestFrame) hide() {
	l.mu.Lock()
	if l.newest.frame == nil || l.newest.placeholder != "" {
		l.mu.Unlock()
		return
	}
	l.replaceWithPlaceholder(blankText)
}

// replaceWithPlaceholder is entered with the lock, and releases it.
func (l *latestFrame) replaceWithPlaceholder(text string) {
	size := defaultPlaceholderSize
	if l.newest.frame != nil {
		size = l.newest.size()
	}
	l.newest.cursor = capture.Cursor{}
	l.replace(drawPlaceholder(text, size), text)
}

// replace is entered with the lock, and releases it.
func (l *latestFrame) replace(frame *capture.Frame, placeholder string) {
	stale := l.newest
	l.newest.frame, l.newest.arrived, l.newest.placeholder = frame, time.Now(), placeholder
	l.newest.frames++
	if frame != nil && (l.motion.Add(frame, l.newest.arrived) || stale.frame == nil || stale.size() != l.newest.size()) {
		wake.Nudge(l.changed)
	}
	l.wakeFeeds()
	l.mu.Unlock()
	if stale.frame != nil {
		stale.frame.Release()
	}
}

func (l *latestFrame) Cursor(cursor capture.Cursor) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.blank.Load() {
		return
	}
	l.newest.cursor = cursor
	l.newest.cursors++
	l.wakeFeeds()
}

func (l *latestFrame) hasCursor() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.newest.cursor.Image != nil
}

func (l *latestFrame) wakeFeeds() {
	for _, feed := range l.waiting {
		wake.Nudge(feed)
	}
}

// watch nudges a channel at each change, until leave is called.
func (l *latestFrame) watch(feed chan<- struct{}) (leave func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting = append(l.waiting, feed)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.waiting = slices.DeleteFunc(l.waiting, func(c chan<- struct{}) bool { return c == feed })
	}
}

// take returns the newest state. If it has a frame, the caller must release that.
func (l *latestFrame) take() frameState {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.newest.frame != nil {
		l.newest.frame.Retain()
	}
	return l.newest
}

// count is how many different frames there have been.
func (l *latestFrame) count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.newest.frames
}

func (l *latestFrame) area() image.Rectangle {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.newest.frame == nil || l.newest.placeholder != "" {
		return image.Rectangle{}
	}
	return image.Rectangle{Max: l.newest.size()}.Add(l.newest.frame.Origin)
}

func (l *latestFrame) still(now time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.motion.Still(now)
}

// source has no size while there is no frame.
func (l *latestFrame) source(ceiling int, now time.Time) plan.Source {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.newest.frame == nil {
		return plan.Source{}
	}
	return plan.Source{Size: l.newest.size(), FPS: l.motion.FPS(ceiling), Still: l.motion.Still(now), Busy: l.motion.Busy(now)}
}
