package bwe

import "time"

const (
	firstProbeGain, probeGain = 3, 2.5
	minProbePackets           = 5
	minProbeTime              = 15 * time.Millisecond
	maxProbeTime              = 60 * time.Millisecond
	probeTimeout              = 2 * time.Second
	// A probe that saturates the link measures its capacity. The estimate takes this share of it.
	capacityShare = 0.9
	// A browser that is starting up reads packets late, which looks like a slow link. So the first probes get this many
	// tries.
	startFailures = 3

	// After the start, frames measure the link's speed. Probes are sent only while frames are too few or too small.
	probeGap, idleProbeGap = 2 * time.Second, 5 * time.Second
)

// probeCluster is a short run of packets sent faster than the estimate, to see whether they arrive as fast.
type probeCluster struct {
	rate   float64
	length time.Duration
	asked  bool

	packets         int
	bytes           int64
	start, end      moment
	firstSeq, ended int64 // ended is just past its last packet, once that is sent

	arrivals                  int
	arrivedBytes              int64 // after the first
	firstArrival, lastArrival moment
}

type prober struct {
	cluster  probeCluster // idle while its rate is 0
	proven   bool
	failures int
	length   time.Duration
	last     moment
}

func newProber() prober {
	return prober{cluster: probeCluster{rate: firstProbeGain * startRate, length: minProbeTime}}
}

// due returns when the cluster needs its next packet. A cluster starts only after this is called, since a sender that
// never calls it would not send the padding.
func (p *prober) due() (at moment, probing bool) {
	c := &p.cluster
	c.asked = true
	return c.start + TransmitTime(int(c.bytes), c.rate), c.rate > 0 && c.ended == 0
}

// sent reports whether a packet is part of a cluster.
func (p *prober) sent(size int, seq int64, now moment) bool {
	c := &p.cluster
	if c.rate == 0 || !c.asked || c.ended > 0 {
		return false
	}
	if c.packets == 0 {
		c.start, c.firstSeq = now, seq
	}
	c.packets, c.bytes, c.end = c.packets+1, c.bytes+int64(size), now
	if c.packets >= minProbePackets && 8*float64(c.bytes) >= c.rate*c.length.Seconds() {
		c.ended = seq + 1
	}
	return true
}

func (p *prober) observe(packet packetResult) {
	c := &p.cluster
	if !packet.probing || !packet.arrived || c.packets == 0 || packet.seq < c.firstSeq {
		return
	}
	if c.arrivals++; c.arrivals == 1 {
		c.firstArrival, c.lastArrival = packet.arrival, packet.arrival
		return
	}
	c.arrivedBytes += int64(packet.size)
	c.firstArrival, c.lastArrival = min(c.firstArrival, packet.arrival), max(c.lastArrival, packet.arrival)
}

// conclude applies a cluster's result once all of it is reported, and probes again at once if there may be more
// capacity.
func (p *prober) conclude(r *rateControl, reported int64, now moment) {
	c := p.cluster
	if c.ended == 0 || reported < c.ended && now-c.end < probeTimeout {
		return
	}
	p.cluster, p.last = probeCluster{}, now
	sent, received, valid := c.result()
	before, result := r.rate, min(sent, capacityShare*received)
	if valid && (result > 1.1*before && r.lastCut <= c.start || !p.proven && received < min(before, backOff*sent)) {
		r.set(result)
	}
	grew := r.rate > 0.7*c.rate || r.rate > 1.5*before
	if !grew {
		p.failures++
	}
	if !r.nearMax() && r.neighbours == 0 && (grew || !p.proven && p.failures < startFailures) {
		p.launch(r)
	} else {
		p.proven = true
	}
}

func (c probeCluster) result() (sent, received float64, valid bool) {
	valid = c.arrivals >= minProbePackets-1 && 5*c.arrivals >= 4*c.packets
	return min(c.rate, bitRate(c.bytes, c.end-c.start)), bitRate(c.arrivedBytes, c.lastArrival-c.firstArrival), valid
}

func (p *prober) maybeLaunch(r *rateControl, s linkState, now moment) {
	p.length = clamp(3*(s.tolerance-minTolerance), minProbeTime, maxProbeTime) // long enough to outweigh jitter
	if p.cluster.rate > 0 || r.nearMax() || r.competing || r.hasLossLimit(now) || !s.clear() {
		return
	}
	quiet := now - max(p.last, r.lastCut)
	if s.steadySpeed == 0 && !r.applicationLimited() && quiet > probeGap || r.applicationLimited() && quiet > idleProbeGap {
		p.launch(r)
	}
}

func (p *prober) launch(r *rateControl) {
	p.cluster = probeCluster{rate: min(probeGain*r.rate, r.maxRate/backOff), length: max(p.length, minProbeTime)}
}
