package capture

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/passpad/passpad/capture/internal/grab"
	"github.com/passpad/passpad/internal/wake"
)

const (
	// A better method is tried again after a wait that doubles, since each try holds up the video.
	firstRetry, slowestRetry = time.Second, time.Minute
	// A method that goes stale maxStaleCount times in a row, each within stableAfter of opening, has failed.
	maxStaleCount = 3
	stableAfter   = time.Second
)

// candidate is a capture method that is yet to be opened.
type candidate struct {
	name string
	open func(grab.Place) (grab.Method, error)
}

// fallbackChain keeps the best method that works open. The candidates are in order, the best first.
type fallbackChain struct {
	candidates []candidate
	log        *slog.Logger

	method     grab.Method // nil if the candidate at index is yet to be opened
	index      int
	opened     time.Time
	staleCount int
	failures   []string // why each candidate before index is not in use

	logged    int // the index that the log last named
	retryAt   time.Time
	retryWait time.Duration
}

func (f *fallbackChain) name() string { return f.candidates[f.index].name }

// ensureOpen makes sure that a method is open, and reports whether it is a new one.
func (f *fallbackChain) ensureOpen(at grab.Place, now time.Time) (fresh bool, err error) {
	if f.method != nil {
		return f.index > 0 && !now.Before(f.retryAt) && f.tryBetter(at, now), nil
	}
	for f.index < len(f.candidates) {
		if f.method, err = f.candidates[f.index].open(at); err == nil {
			f.opened = now
			return true, nil
		}
		f.fallBack(err, now)
	}
	if len(f.candidates) == 1 {
		return false, errors.New(f.failures[0])
	}
	return false, fmt.Errorf("no way to capture works: %s", strings.Join(f.failures, "; "))
}

func (f *fallbackChain) tryBetter(at grab.Place, now time.Time) bool {
	for index, better := range f.candidates[:f.index] {
		if method, err := better.open(at); err == nil {
			f.close()
			f.method, f.index, f.opened, f.failures = method, index, now, f.failures[:index]
			return true
		}
	}
	f.postpone(now)
	return false
}

// fail closes the method. The next ensureOpen opens it again if it was only stale, and otherwise opens the next one.
func (f *fallbackChain) fail(cause error, now time.Time) {
	f.close()
	if age := now.Sub(f.opened); age > stableAfter {
		f.staleCount = 0
		// Going stale says nothing against a method, though opening it again often fails while the mode changes.
		if age > slowestRetry || errors.Is(cause, grab.ErrStale) {
			f.retryWait = 0
		}
	}
	if f.staleCount++; !errors.Is(cause, grab.ErrStale) || f.staleCount >= maxStaleCount {
		f.fallBack(cause, now)
	}
}

func (f *fallbackChain) fallBack(cause error, now time.Time) {
	f.failures = append(f.failures, fmt.Sprintf("%s: %v", f.name(), cause))
	f.method, f.index, f.staleCount = nil, f.index+1, 0
	f.postpone(now)
}

func (f *fallbackChain) postpone(now time.Time) {
	f.retryWait = wake.Backoff(f.retryWait, firstRetry, slowestRetry)
	f.retryAt = now.Add(f.retryWait)
}

// gotFrame logs a change of method. It waits for a frame, so that tries that come to nothing stay out of the log.
func (f *fallbackChain) gotFrame() {
	switch {
	case f.index > f.logged:
		f.log.Warn("capturing with "+f.name()+", which is slower", "cause", strings.Join(f.failures, "; "))
	case f.index < f.logged:
		f.log.Info("capturing with " + f.name() + " again")
	}
	f.logged = f.index
}

func (f *fallbackChain) close() {
	if f.method != nil {
		f.method.Close()
		f.method = nil
	}
}
