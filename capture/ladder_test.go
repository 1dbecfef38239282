package capture

import (
	"errors"
	"testing"
	"time"

	"github.com/passpad/passpad/capture/internal/grab"
)

func TestFullscreenSwitchesDoNotLengthenTheWaitForTheBetterMethod(t *testing.T) {
	l, now := ladder{rungs: []rung{{name: "fast"}, {name: "slow"}}}, time.Now()
	for range 5 {
		l.level, l.opened, now = 0, now, now.Add(10*time.Second)
		l.fail(grab.ErrStale, now)
		l.descend(errors.New("the mode is still changing"), now)
		if wait := l.climbAt.Sub(now); wait != firstClimb {
			t.Fatalf("the next try is in %v", wait)
		}
	}
}
