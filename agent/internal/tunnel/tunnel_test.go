package tunnel

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

var errCrash = errors.New("it crashed")

// fakeRun is one run of cloudflared. The world's lock guards it.
type fakeRun struct {
	world  *world
	url    string
	named  time.Time
	exited chan struct{}
	ended  bool
}

// world is what a tunnel meets, on the clock of a synctest bubble.
type world struct {
	mu                             sync.Mutex
	missing, grants, edge, fetches bool
	runs                           []*fakeRun
}

func (w *world) do(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
}

func (w *world) open() *Tunnel {
	works := func(string) (works bool) {
		w.do(func() { works = w.fetches })
		return works
	}
	return open(Config{NameDelay: NameDelay, Works: works, OnChange: func() {}}, func() (connector, error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.missing {
			return nil, ErrMissing
		}
		w.runs = append(w.runs, &fakeRun{world: w, exited: make(chan struct{})})
		return w.runs[len(w.runs)-1], nil
	})
}

func (w *world) started() (count int) {
	w.do(func() { count = len(w.runs) })
	return count
}

func (w *world) crash() {
	var last *fakeRun
	w.do(func() {
		if len(w.runs) > 0 {
			last = w.runs[len(w.runs)-1]
		}
	})
	if last != nil {
		last.Close()
	}
}

func (r *fakeRun) URL(context.Context) (url string) {
	r.world.do(func() {
		if r.url == "" && r.world.grants {
			r.url, r.named = fmt.Sprintf("https://run-%d.test/", len(r.world.runs)), time.Now()
		}
		url = r.url
	})
	return url
}

func (r *fakeRun) Ready(context.Context) (ready bool) {
	r.world.do(func() { ready = r.world.edge })
	return ready
}

func (r *fakeRun) Exited() <-chan struct{} { return r.exited }
func (r *fakeRun) Err() error              { return errCrash }

func (r *fakeRun) Close() {
	r.world.do(func() {
		if !r.ended {
			r.ended = true
			close(r.exited)
		}
	})
}

func pass(length time.Duration) {
	time.Sleep(length)
	synctest.Wait()
}

func expect(t *testing.T, tunnel *Tunnel, when string, want Status) {
	t.Helper()
	if got := tunnel.Status(); got != want {
		t.Fatalf("%s: %+v, want %+v", when, got, want)
	}
}

func TestEachNewNameIsKeptBackForTwentySeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{edge: true, fetches: true}
		tunnel := w.open()
		defer tunnel.Close()
		pass(10 * time.Second)
		w.do(func() { w.grants = true })
		pass(20 * time.Second)
		expect(t, tunnel, "within 20 s of the name", Status{})
		pass(time.Second)
		expect(t, tunnel, "after that", Status{URL: "https://run-1.test/"})
		pass(time.Hour)
		expect(t, tunnel, "an hour on", Status{URL: "https://run-1.test/"})

		w.crash()
		pass(0)
		expect(t, tunnel, "at a crash", Status{Err: errCrash})
		pass(20 * time.Second)
		expect(t, tunnel, "within 20 s of the next name", Status{})
		pass(firstRetry + time.Second)
		expect(t, tunnel, "after that", Status{URL: "https://run-2.test/"})
	})
}

func TestATunnelThatNeverComesUpSaysWhyAndIsReplaced(t *testing.T) {
	for cause, w := range map[error]*world{errNoName: {}, errNoEdge: {grants: true}, errUseless: {grants: true, edge: true}} {
		synctest.Test(t, func(t *testing.T) {
			tunnel := w.open()
			defer tunnel.Close()
			if w.edge {
				pass(replaceAfter)
			} else {
				pass(connectTime)
			}
			expect(t, tunnel, "in the end", Status{Err: cause})
			if pass(replaceAfter - 10*time.Second); w.started() != 2 {
				t.Errorf("under %q it was started %d times", cause, w.started())
			}
		})
	}
}

func TestAShortOutageKeepsTheName(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{grants: true, edge: true, fetches: true}
		tunnel := w.open()
		defer tunnel.Close()
		pass(time.Hour)
		w.do(func() { w.edge = false })
		pass(time.Minute)
		expect(t, tunnel, "in the outage", Status{Err: errNoEdge})
		w.do(func() { w.edge = true })
		pass(time.Second)
		expect(t, tunnel, "after it", Status{URL: "https://run-1.test/"})
	})
}

func TestTheTunnelStartsOnceCloudflaredIsInstalled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{missing: true}
		tunnel := w.open()
		defer tunnel.Close()
		expect(t, tunnel, "from the first", Status{Err: ErrMissing})
		pass(time.Hour)
		w.do(func() { w.missing = false })
		pass(firstRetry)
		expect(t, tunnel, "once it is there", Status{})
	})
}

func TestNoHistoryGivesAYoungOrDeadNameOrLeavesAProgramRunning(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		steps := rapid.SliceOfN(rapid.IntRange(0, 12), 1, 40).Draw(r, "steps")
		var fault error
		synctest.Test(t, func(*testing.T) { fault = playHistory(steps) })
		if fault != nil {
			r.Fatal(fault)
		}
	})
}

func playHistory(steps []int) (fault error) {
	w := &world{grants: true, edge: true, fetches: true}
	tunnel := w.open()
	check := func(url string, mayRun int) {
		w.do(func() {
			running := 0
			for _, run := range w.runs {
				if !run.ended {
					running++
				}
				if url != "" && run.url == url && (run.ended || time.Since(run.named) < 20*time.Second) {
					fault = fmt.Errorf("it gives %s, which is %v old and has ended: %v", url, time.Since(run.named), run.ended)
				}
			}
			if running > mayRun {
				fault = fmt.Errorf("%d programs run", running)
			}
		})
	}
	for _, step := range steps {
		switch switches := []*bool{&w.missing, &w.grants, &w.edge, &w.fetches}; {
		case step < len(switches):
			w.do(func() { *switches[step] = !*switches[step] })
		case step == len(switches):
			w.crash()
		}
		pass(time.Duration(step) * time.Second)
		check(tunnel.Status().URL, 1)
	}
	tunnel.Close()
	check("", 0)
	return fault
}
