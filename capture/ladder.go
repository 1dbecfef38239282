package capture

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/passpad/passpad/capture/internal/grab"
)

const (
	// A better method is tried again after a wait that doubles, since each try holds up the picture.
	firstClimb, slowestClimb = time.Second, time.Minute
	// A method that goes stale maxStrikes times in a row, each within settleTime of opening, has failed.
	maxStrikes = 3
	settleTime = time.Second
)

// rung is one way to take a subject's pictures.
type rung struct {
	name string
	open func(grab.Place) (grab.Method, error)
}

// ladder keeps the best method that works open. The rungs are in order, the best first.
type ladder struct {
	rungs []rung
	log   *slog.Logger

	method   grab.Method // nil if the rung at level is yet to be opened
	level    int
	opened   time.Time
	strikes  int
	failures []string // why each rung above level is not in use

	announced int // the level that the log last named
	climbAt   time.Time
	climbWait time.Duration
}

func (l *ladder) name() string { return l.rungs[l.level].name }

// settle makes sure that a method is open, and reports whether it is a new one.
func (l *ladder) settle(at grab.Place, now time.Time) (fresh bool, err error) {
	if l.method != nil {
		return l.level > 0 && !now.Before(l.climbAt) && l.climb(at, now), nil
	}
	for l.level < len(l.rungs) {
		if l.method, err = l.rungs[l.level].open(at); err == nil {
			l.opened = now
			return true, nil
		}
		l.descend(err, now)
	}
	return false, fmt.Errorf("no way to capture works: %s", strings.Join(l.failures, "; "))
}

func (l *ladder) climb(at grab.Place, now time.Time) bool {
	for level, better := range l.rungs[:l.level] {
		if method, err := better.open(at); err == nil {
			l.close()
			l.method, l.level, l.opened, l.failures = method, level, now, l.failures[:level]
			return true
		}
	}
	l.postpone(now)
	return false
}

// fail closes the method. The next settle opens it again if it was only stale, or else the next one.
func (l *ladder) fail(cause error, now time.Time) {
	l.close()
	if age := now.Sub(l.opened); age > settleTime {
		l.strikes = 0
		// Going stale says nothing against a method, though opening it again often fails while the mode changes.
		if age > slowestClimb || errors.Is(cause, grab.ErrStale) {
			l.climbWait = 0
		}
	}
	if l.strikes++; !errors.Is(cause, grab.ErrStale) || l.strikes >= maxStrikes {
		l.descend(cause, now)
	}
}

func (l *ladder) descend(cause error, now time.Time) {
	l.failures = append(l.failures, fmt.Sprintf("%s: %v", l.name(), cause))
	l.method, l.level, l.strikes = nil, l.level+1, 0
	l.postpone(now)
}

func (l *ladder) postpone(now time.Time) {
	l.climbWait = min(max(2*l.climbWait, firstClimb), slowestClimb)
	l.climbAt = now.Add(l.climbWait)
}

// worked notes a picture. Only then is a change of method logged, so that tries that come to nothing stay out of the log.
func (l *ladder) worked() {
	switch {
	case l.level > l.announced:
		l.log.Warn("capturing with "+l.name()+", which is slower", "cause", strings.Join(l.failures, "; "))
	case l.level < l.announced:
		l.log.Info("capturing with " + l.name() + " again")
	}
	l.announced = l.level
}

func (l *ladder) close() {
	if l.method != nil {
		l.method.Close()
		l.method = nil
	}
}
