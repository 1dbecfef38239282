package bwe

import (
	"math"
	"time"
)

const (
	// Loss is measured over lossSpan of sending, in slices. Congestion loses packets in most slices, a Wi-Fi burst in
	// few.
	lossSpan, lossSlice = 500 * time.Millisecond, 50 * time.Millisecond
	minLossPackets      = 60
	lossMargin          = 0.025
	// Loss above severeLoss is acted on before the span is over.
	severeLoss = 0.08
	// maxRandomLoss is the most loss that ever counts as random.
	maxRandomLoss = 0.2

	// This many bursts of loss, with none among leading packets, mean a buffer that one frame can overflow.
	tailDropBursts = 5

	fastMemory, slowMemory = 1500 * time.Millisecond, 6 * time.Second
	// maxAgePerPacket keeps the memory of loss through a pause, whose few packets could not measure it.
	maxAgePerPacket = 10 * time.Millisecond
)

type lossKind int

const (
	lossNothing lossKind = iota
	lossSuspected
	lossRandom
	lossCongestive
)

type lossResult struct {
	kind            lossKind
	delivered, loss float64
}

// lossController is the loss-based controller. Loss without a queue may be random, as on a radio link, or come from a
// policer or a short buffer. Random loss hits all packets alike, while the other two let the front of each burst
// through. So the loss among leading packets is the random loss. If the rest lose more than that, the rate is cut, and
// the cut is undone if the loss turns out to be random after all.
type lossController struct {
	window lossWindow
	// verifying says that the window holds the packets sent since a cut, which will show whether it was needed.
	verifying bool

	// fast and slow follow the loss among leading packets. bursts follows the share of losses that begin a burst.
	fast, slow, bursts ewma
	losing             bool
	updated            moment
}

// lossWindow counts the packets sent since from.
type lossWindow struct {
	from, last          moment
	all, leading        ewma
	bytes               int64
	lossySlices, lastIn int
}

// leadingLoss overestimates while there are few leading packets.
func (w *lossWindow) leadingLoss() float64 { return (w.leading.part + 0.5) / (w.leading.whole + 1) }

// ewma is a ratio whose older samples weigh exponentially less.
type ewma struct{ part, whole float64 }

func (e *ewma) age(by, memory time.Duration) {
	keep := math.Exp(-float64(by) / float64(memory))
	e.part, e.whole = e.part*keep, e.whole*keep
}

func (e *ewma) add(part, whole float64) { e.part, e.whole = max(0, e.part+part), e.whole+whole }

func (e *ewma) share() float64 { return min(1, e.part/max(e.whole, minLossPackets)) }

// random is the random loss. It rises quickly and falls slowly, since too little FEC costs more than too much.
func (c *lossController) random() float64 { return max(c.fast.share(), c.slow.share()) }

// meanBurst is how many packets are lost in a row.
func (c *lossController) meanBurst() float64 { return (c.bursts.whole + 1) / (c.bursts.part + 1) }

func (c *lossController) dropsTails() bool {
	return c.bursts.part > tailDropBursts-1 && c.slow.part < 0.5
}

// excess is the window's loss beyond what random loss explains.
func (c *lossController) excess() float64 {
	return c.window.all.share() - min(1.5*max(c.slow.share(), c.window.leadingLoss()), maxRandomLoss)
}

func (c *lossController) suspicious() bool {
	return c.verifying || c.window.lossySlices > 1 && c.excess() > lossMargin
}

// update ignores loss that a queue of our own explains, since the rate is already being cut for that.
func (c *lossController) update(results []packetResult, explained bool, now moment) lossResult {
	elapsed := min(max(0, now-c.updated), time.Duration(len(results))*maxAgePerPacket)
	c.fast.age(elapsed, fastMemory)
	c.slow.age(elapsed, slowMemory)
	c.bursts.age(elapsed, slowMemory)
	c.updated = now
	if explained {
		c.window, c.verifying = lossWindow{from: now}, false
		return lossResult{}
	}
	for _, packet := range results {
		if packet.sent >= c.window.from && !packet.probing && !packet.inOutage {
			c.count(packet)
		}
	}
	w, excess, verifying := c.window, c.excess(), c.verifying
	severe := w.lossySlices >= 3 && excess > severeLoss
	if w.last-w.from < lossSpan && !severe || w.all.whole < minLossPackets {
		return lossResult{}
	}
	c.window, c.verifying = lossWindow{from: w.last}, false
	switch spread := time.Duration(w.lossySlices)*lossSlice > (w.last-w.from)/2; {
	case spread && excess > lossMargin:
		c.window.from, c.verifying = now+reactionTime, true
		return lossResult{lossSuspected, bitRate(w.bytes, w.last-w.from), w.all.share()}
	case verifying && w.leading.part > 1 && 2*w.leadingLoss() > w.all.share():
		return lossResult{kind: lossRandom}
	case verifying && c.slow.share() < lossMargin/2:
		return lossResult{kind: lossCongestive}
	}
	return lossResult{}
}

func (c *lossController) count(packet packetResult) {
	w := &c.window
	lost, whole := 0.0, 1.0
	switch {
	case packet.arrived && packet.missed: // it was only reordered
		lost, whole = -1, 0
	case packet.arrived:
		w.bytes, c.losing = w.bytes+int64(packet.size), false
	default:
		lost = 1
		if slice := int((packet.sent-w.from)/lossSlice) + 1; slice > w.lastIn {
			w.lossySlices, w.lastIn = w.lossySlices+1, slice
		}
		if c.bursts.whole++; !c.losing {
			c.bursts.part, c.losing = c.bursts.part+1, true
		}
	}
	w.last = max(w.last, packet.sent)
	w.all.add(lost, whole)
	if packet.leading {
		w.leading.add(lost, whole)
		c.fast.add(lost, whole)
		c.slow.add(lost, whole)
	}
}
