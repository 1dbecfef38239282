package send

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestGuestsWhoAskAtOnceShareOneResult(t *testing.T) {
	var squares memo[int, int]
	var worked atomic.Int32
	square := func(n int) int {
		worked.Add(1)
		return n * n
	}
	var guests sync.WaitGroup
	for range 8 {
		guests.Go(func() {
			if got := squares.get(3, square); got != 9 {
				t.Errorf("got %d", got)
			}
		})
	}
	if guests.Wait(); worked.Load() != 1 {
		t.Errorf("it was worked out %d times", worked.Load())
	}
}
