// Package wake holds the small ways in which goroutines wait and are woken.
package wake

import (
	"context"
	"time"
)

// Nudge tells whoever reads c to look again, and never blocks. With a capacity of 1, no nudge is lost and many count as one.
func Nudge(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Sleep waits for so long, and reports false if ctx ends first.
func Sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}

// Every calls do after each interval, until ctx ends.
func Every(ctx context.Context, interval time.Duration, do func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			do()
		}
	}
}

// Sooner returns the earlier of two deadlines. It takes the zero time for never.
func Sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// Later returns the later of two times.
func Later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// Backoff returns the wait before the next try: twice the last one, from first up to longest. The last is 0 at the start.
func Backoff(last, first, longest time.Duration) time.Duration {
	return min(max(2*last, first), longest)
}
