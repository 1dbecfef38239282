package wake

import (
	"testing"
	"time"
)

func TestBackoffDoublesFromTheFirstWaitToTheLongest(t *testing.T) {
	var wait time.Duration
	for _, want := range []time.Duration{3, 6, 12, 20, 20} {
		if wait = Backoff(wait, 3, 20); wait != want {
			t.Fatalf("got %v, want %v", wait, want)
		}
	}
}
