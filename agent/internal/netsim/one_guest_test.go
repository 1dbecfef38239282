package netsim

import (
	"fmt"
	"testing"
	"time"

	"github.com/passpad/passpad/agent/internal/send"
)

const second = time.Second

func TestDropAndReturn(t *testing.T) {
	eachSeed(t, host(15e6), func(t *testing.T, w *world) {
		g := w.join(w.link(link{rate: 20e6, delay: 15 * ms, queue: 250 * ms}))
		before := w.run(8 * second)
		g.down.rate = 2e6
		narrow := w.run(15 * second)
		g.down.rate = 20e6
		back := w.run(10 * second)

		atMost(t, "frozen", g.during(span{narrow.from, back.to}).frozen, second)
		settled := g.during(narrow.after(3 * second))
		atLeast(t, "frames", settled.fps, 0.92*60)
		atMost(t, "height", settled.lastHeight, 540)
		atMost(t, "delay", settled.p50, g.during(before).p50+35*ms)
		atLeast(t, "height on return", g.during(back.after(5*second)).lowest, 720)
	})
}

func TestRandomLoss(t *testing.T) {
	for _, c := range []struct {
		loss   float64
		ulpfec bool
	}{{0.01, false}, {0.02, false}, {0.03, false}, {0.03, true}, {0.05, false}, {0.1, false}} {
		loss := c.loss
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			eachSeed(t, host(6e6), func(t *testing.T, w *world) {
				clean := w.join(w.link(link{rate: 20e6, delay: 25 * ms, queue: 200 * ms}))
				join := (*world).joinOn
				if c.ulpfec {
					join = joinWithULPFEC
				}
				lossy := join(w, link{rate: 20e6, delay: 25 * ms, queue: 200 * ms, loss: loss})
				played := w.run(25 * second).after(5 * second)
				want, got := clean.during(played), lossy.during(played)
				atMost(t, "FEC on the clean link", clean.Link.Totals.FEC, 0)
				atLeast(t, "frames", got.fps, 0.9*want.fps)
				if loss > 0.03 {
					return
				}
				atLeast(t, "bitrate", got.video, 0.6*want.video)
				atMost(t, "p95", got.p95, want.p95+25*ms)
				atMost(t, "frozen", got.frozen, 20*second/50)
			})
		})
	}
}

// Retransmissions alone cost a round trip, so this asks only that the stream holds its size and seldom stops.
func TestRandomLossWithoutFEC(t *testing.T) {
	eachSeed(t, host(6e6), func(t *testing.T, w *world) {
		g := w.join(w.link(link{rate: 20e6, delay: 25 * ms, queue: 200 * ms, loss: 0.03}), withoutFEC)
		got := g.during(w.run(25 * second).after(5 * second))
		atLeast(t, "height", got.lowest, 720)
		atMost(t, "p95", got.p95, 130*ms)
		atMost(t, "frozen", got.frozen, 20*second/10)
	})
}

func TestCrowdedWiFi(t *testing.T) {
	eachSeed(t, host(6e6), func(t *testing.T, w *world) {
		g := w.join(w.link(link{rate: 20e6, delay: 20 * ms, jitter: 3 * ms, queue: 200 * ms, loss: 0.01, burst: 5}))
		for w.now < 60*second {
			w.run(2*second + time.Duration(w.random.IntN(2000))*ms)
			g.down.stalledUntil, g.up.stalledUntil = w.now+80*ms, w.now+80*ms
		}
		all := g.during(span{3 * second, w.now})
		atMost(t, "p95", all.p95, 20*ms+100*ms)
		atLeast(t, "height", all.lowest, 720)
		atMost(t, "delay at the end", g.during(span{45 * second, w.now}).p50, g.during(span{3 * second, 18 * second}).p50+5*ms)
	})
}

func TestSteadyLinkIsFilledWithoutAQueue(t *testing.T) {
	eachSeed(t, host(15e6), func(t *testing.T, w *world) {
		g := w.join(w.link(link{rate: 5e6, delay: 15 * ms, queue: 200 * ms}))
		got := g.during(w.run(40 * second).after(3 * second))
		atLeast(t, "used", got.received, 0.75*5e6)
		atMost(t, "queueing", got.queueing, 15*ms)
		atLeast(t, "frames", got.fps, 59)
		atMost(t, "keyframes", got.keyframes, 0)
	})
}

func TestJoiningReachesTheCeiling(t *testing.T) {
	eachSeed(t, host(15e6), func(t *testing.T, w *world) {
		w.pixelTime = 0
		g := w.join(w.link(link{rate: 30e6, delay: 15 * ms, queue: 200 * ms}))
		start := g.during(w.run(2 * second))
		atLeast(t, "bitrate", g.Feed.Bitrate, 15e6)
		atLeast(t, "height", start.lowest, 720)
		// 15 ms of path and 9 for a frame to cross it: the pacer adds nothing.
		atMost(t, "delay", g.during(w.run(5*second)).p50, 26*ms)
	})
}

func TestJitterAloneCostsNothing(t *testing.T) {
	eachSeed(t, host(6e6), func(t *testing.T, w *world) {
		g := w.join(w.link(link{rate: 20e6, delay: 50 * ms, jitter: 10 * ms, queue: 200 * ms}))
		played := w.run(40 * second)
		atLeast(t, "height", g.during(played).lowest, 720)
		atLeast(t, "bitrate", g.during(played.after(5*second)).video, 0.9*6e6)
	})
}

func TestDownloadOnTheSameLink(t *testing.T) {
	for name, head := range map[string]time.Duration{"starts later": 0, "started before": 10 * second} {
		t.Run(name, func(t *testing.T) {
			eachSeed(t, host(15e6), func(t *testing.T, w *world) {
				path := w.link(link{rate: 10e6, delay: 15 * ms, queue: 200 * ms})
				var g *guest
				if head == 0 {
					g = w.join(path)
					w.run(5 * second)
				}
				download := w.tcp(path, 0)
				if w.run(head); g == nil {
					g = w.join(path)
				}
				w.run(5 * second)
				download.delivered = 0
				atLeast(t, "ours", g.during(w.run(40*second)).video, 2e6)
				atLeast(t, "the download's", 8*download.delivered/40, 3e6)

				w.flows = nil
				after := g.during(w.run(15 * second).after(10 * second))
				atLeast(t, "ours afterwards", after.received, 7e6)
				atMost(t, "queueing afterwards", after.queueing, 15*ms)
			})
		})
	}
}

func TestDownloadInADeepQueueLeavesAShare(t *testing.T) {
	eachSeed(t, host(15e6), func(t *testing.T, w *world) {
		path := w.link(link{rate: 20e6, delay: 15 * ms, queue: second})
		g := w.join(path)
		w.run(3 * second)
		w.tcp(path, 0)
		got := g.during(w.run(25 * second).after(10 * second))
		atLeast(t, "ours", got.received, 0.15*20e6)
		atLeast(t, "frames", got.fps, 30)
	})
}

func TestVeryThinLinkStillPlays(t *testing.T) {
	eachSeed(t, host(15e6), func(t *testing.T, w *world) {
		g := w.join(w.link(link{rate: 400e3, delay: 15 * ms, queue: 200 * ms}))
		got := g.during(w.run(30 * second).after(5 * second))
		atLeast(t, "frames", got.fps, 25)
		atMost(t, "height", got.lastHeight, 270)
		atMost(t, "p95", got.p95, 150*ms)
		atMost(t, "frozen", got.frozen, second/2)
		atMost(t, "audio's cost", g.Link.AudioCost, send.LowAudioBitrate+60_000)
	})
}

// A policer and a short buffer lose packets with no delay to warn of it. That is not the radio's doing.
func TestLossFromCongestionIsNotTakenForRandom(t *testing.T) {
	for name, path := range map[string]link{
		"policer":      {rate: 4e6, delay: 15 * ms, queue: 100 * ms, policed: true},
		"short buffer": {rate: 4e6, delay: 15 * ms, queue: 12 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			eachSeed(t, host(15e6), func(t *testing.T, w *world) {
				g := w.join(w.link(path))
				got := g.during(w.run(60 * second).after(10 * second))
				atMost(t, "loss", 1-got.received/got.sent, 0.05)
				atLeast(t, "video", got.video, 2e6)
				atLeast(t, "frames", got.fps, 50)
			})
		})
	}
}

func TestStillMenuThenMotion(t *testing.T) {
	eachSeed(t, host(15e6), func(t *testing.T, w *world) {
		w.still = true
		g := w.join(w.link(link{rate: 4e6, delay: 15 * ms, queue: 200 * ms}))
		menu := g.during(w.run(60 * second).after(5 * second))
		atMost(t, "the menu's cost besides audio", menu.sent-float64(g.Link.AudioCost), 50e3)
		atLeast(t, "estimate", g.Link.Rate, 3e6)
		atMost(t, "estimate", g.Link.Rate, 4.4e6)
		w.still = false
		w.run(second / 2) // the simulated encoder may be between two repeats
		moving := w.run(4 * second)
		atMost(t, "longest freeze", g.during(moving).longest, 300*ms)
		atLeast(t, "rate", g.during(moving.after(2*second)).received, 3e6)
	})
}

func TestStillScreenOnAThinLinkGetsFullSize(t *testing.T) {
	eachSeed(t, host(15e6), func(t *testing.T, w *world) {
		g := w.join(w.link(link{rate: 1e6, delay: 15 * ms, queue: 200 * ms}))
		atMost(t, "moving", g.during(w.run(8*second)).lastHeight, 432)
		w.still = true
		atLeast(t, "still", g.during(w.run(6*second)).lastHeight, 720)
		w.still = false
		atMost(t, "moving again", g.during(w.run(second)).lastHeight, 432)
	})
}

func TestLagDoesNotCreep(t *testing.T) {
	w := newWorld(t, host(2e6), 1)
	g := w.join(w.link(link{rate: 2e6, delay: 15 * ms, queue: 600 * ms}))
	start := g.during(w.run(20 * second).after(5 * second))
	for w.now < 30*time.Minute {
		g.shown = nil
		g.down.stalledUntil, g.up.stalledUntil = w.now+500*ms, w.now+500*ms
		after := g.during(w.run(6 * second).after(5 * second))
		atMost(t, fmt.Sprint("delay at ", w.now), after.p50, start.p50+20*ms)
		atLeast(t, fmt.Sprint("frames at ", w.now), after.fps, 55)
		w.run(114 * second)
	}
}

func TestBlackoutIsNotFedAndEndsInAKeyframe(t *testing.T) {
	eachSeed(t, host(6e6), func(t *testing.T, w *world) {
		g := w.join(w.link(link{rate: 20e6, delay: 15 * ms, queue: 200 * ms}))
		w.run(5 * second)
		g.down.loss, g.up.loss = 1, 1
		atMost(t, "video sent into the dark", g.during(w.run(5*second).after(second)).video, 0)
		g.down.loss, g.up.loss = 0, 0
		retransmitted := g.Link.Totals.RTX
		back := w.run(5 * second)
		atMost(t, "wait for the video", g.during(back).longest, 500*ms)
		atMost(t, "retransmissions", g.Link.Totals.RTX-retransmitted, 0)
		atLeast(t, "height", g.during(back.after(3*second)).lowest, 720)
	})
}

// A paused game sends a few packets a second, which must not undo what was known of the link.
func TestSilentPauseForgetsNothing(t *testing.T) {
	pause := func(w *world) {
		w.run(8 * second)
		w.still, w.silent = true, true
		w.run(30 * second)
		w.still, w.silent = false, false
	}
	t.Run("loss", func(t *testing.T) {
		eachSeed(t, host(6e6), func(t *testing.T, w *world) {
			g := w.joinOn(link{rate: 20e6, delay: 25 * ms, queue: 200 * ms, loss: 0.02})
			pause(w)
			atLeast(t, "loss", g.Link.Loss, 0.008)
		})
	})
	t.Run("when reports are due", func(t *testing.T) {
		eachSeed(t, host(6e6), func(t *testing.T, w *world) {
			g := w.joinOnWiFi()
			pause(w)
			w.run(100 * ms)
			before := g.sender.Link(w.time()).Totals.Frames
			g.hold(w.now + second/2)
			w.run(second / 2)
			atMost(t, "frames sent into a stall", g.Link.Totals.Frames-before, 12)
		})
	})
}
