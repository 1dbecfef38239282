package bwe

import (
	"math"
	"time"
)

const (
	// Loss is judged on this much sending, cut into slices: congestion loses packets in most, a Wi-Fi burst in few.
	lossSpan, lossSlice = 500 * time.Millisecond, 50 * time.Millisecond
	minLossPackets      = 60
	lossMargin          = 0.025
	// maxRandomLoss is the most that is ever put down to the radio.
	maxRandomLoss = 0.2

	fastMemory, slowMemory = time.Second, 6 * time.Second
	// Repair packets cannot mend a long run of losses, so one counts for no more than this.
	maxCountedRun = 2
)

type lossKind int

const (
	lossNothing lossKind = iota
	lossSuspected
	lossRandom
	lossCongestive
)

type lossVerdict struct {
	kind            lossKind
	delivered, loss float64
}

// lossJudge is the loss-based part. Loss with no queue may be the radio's, or a policer's or a short buffer's.
// It finds out by trial: congestion's loss stops when the rate is cut, and random loss does not.
type lossJudge struct {
	tally lossTally
	// random is the loss that is known not to depend on the rate, and onTrial the loss that a cut is testing.
	random, onTrial float64

	fast, slow fading
	run        int
	updated    moment
}

// lossTally counts the packets sent since from.
type lossTally struct {
	from, last          moment
	packets, lost       int
	bytes               int64
	lossySlices, lastIn int
}

// fading is a share whose past is forgotten exponentially.
type fading struct{ part, whole float64 }

func (f *fading) age(by, memory time.Duration) {
	keep := math.Exp(-float64(by) / float64(memory))
	f.part, f.whole = f.part*keep, f.whole*keep
}

func (f *fading) share() float64 { return max(0, f.part) / max(f.whole, minLossPackets) }

// background rises quickly and falls slowly, since too few repairs cost more than too many.
func (j *lossJudge) background() float64 { return min(1, max(j.fast.share(), j.slow.share())) }

// judge passes over loss that is explained: by a queue of our own, for which the rate is being cut already,
// or by an outage.
func (j *lossJudge) judge(outcomes []outcome, explained bool, now moment) lossVerdict {
	j.fast.age(max(0, now-j.updated), fastMemory)
	j.slow.age(max(0, now-j.updated), slowMemory)
	j.updated = now
	if explained {
		j.tally, j.onTrial = lossTally{from: now}, 0
		return lossVerdict{}
	}
	for _, o := range outcomes {
		if o.sent >= j.tally.from && !o.probing {
			j.count(o)
		}
	}
	t := j.tally
	severe := 3*t.lost > t.packets && t.last-t.from >= lossSpan/2
	if t.last-t.from < lossSpan && !severe || t.packets < minLossPackets {
		return lossVerdict{}
	}
	loss, tested := float64(t.lost)/float64(t.packets), j.onTrial
	spread := time.Duration(t.lossySlices)*lossSlice > (t.last-t.from)/2
	j.tally, j.onTrial = lossTally{from: t.last}, 0
	switch {
	case tested > 0 && loss > tested/3 && loss <= maxRandomLoss:
		j.random = (loss + min(tested, maxRandomLoss)) / 2
		return lossVerdict{kind: lossRandom}
	case tested > 0 && loss <= tested/3:
		j.fast, j.slow = fading{float64(t.lost), float64(t.packets)}, fading{} // repairs would only have added to it
		return lossVerdict{kind: lossCongestive}
	case spread && loss > min(1.5*j.random+lossMargin, maxRandomLoss):
		j.tally.from, j.onTrial = now, loss
		return lossVerdict{lossSuspected, bitRate(t.bytes, t.last-t.from), loss}
	}
	j.random += (min(loss, j.random+lossMargin/4) - j.random) / 8
	return lossVerdict{}
}

func (j *lossJudge) count(o outcome) {
	t := &j.tally
	if o.arrived && o.missed { // it was only overtaken
		t.lost = max(0, t.lost-1)
		j.fast.part, j.slow.part = j.fast.part-1, j.slow.part-1
		return
	}
	t.packets, t.last = t.packets+1, max(t.last, o.sent)
	j.fast.whole, j.slow.whole = j.fast.whole+1, j.slow.whole+1
	if o.arrived {
		t.bytes, j.run = t.bytes+int64(o.size), 0
		return
	}
	t.lost++
	if slice := int((o.sent-t.from)/lossSlice) + 1; slice > t.lastIn {
		t.lossySlices, t.lastIn = t.lossySlices+1, slice
	}
	if j.run++; j.run <= maxCountedRun {
		j.fast.part, j.slow.part = j.fast.part+1, j.slow.part+1
	}
}
