package bwe

import "time"

const (
	// minOutage is the shortest gap that counts as an outage, such as a Wi-Fi scan, a handover or a radio scheduler's
	// pause. An outage says nothing about capacity, so neither its loss nor its delay counts as congestion.
	minOutage = 35 * time.Millisecond
	// settleTime of arrivals after an outage show whether its backlog is draining.
	settleTime = 50 * time.Millisecond
	// One long outage does not predict the next, so it counts as at most longOutage.
	longOutage, downMemory = 150 * time.Millisecond, 2 * time.Second
)

// outageTracker follows the outages in which a link holds packets rather than drop them.
type outageTracker struct {
	// down is the share of recent time that they took.
	down ewma
	// backedUp says that the backlog of the last one, which ended at resumed, has not drained.
	backedUp bool
	resumed  moment
}

// add takes the time since the previous arrival and the packet's queueing delay, and reports whether the packet ends an
// outage. Gaps whose backlog never drains in between come from a slow link, and are not outages.
func (t *outageTracker) add(packet packetResult, spacing, waited time.Duration, rate float64) bool {
	held, elapsed := min(spacing, waited), clamp(spacing, 0, longOutage)
	t.down.age(elapsed, downMemory)
	t.down.add(0, milliseconds(elapsed))
	if held <= max(minOutage, 4*TransmitTime(packet.size, rate)) {
		t.backedUp = t.backedUp && waited > minOutage
		return false
	}
	t.down.add(milliseconds(min(held, longOutage)), 0)
	if t.backedUp {
		return false
	}
	t.backedUp, t.resumed = true, packet.arrival
	return true
}

func (t *outageTracker) recent(arrival moment) bool {
	return t.backedUp && (arrival-t.resumed).Abs() < settleTime
}

// markOutages marks each run of lost packets that took at least minOutage to send.
func markOutages(results []packetResult) {
	for from := 0; from < len(results); from++ {
		to := from
		for to < len(results) && !results[to].arrived {
			to++
		}
		if to > from && results[to-1].sent-results[from].sent >= minOutage*3/4 {
			for i := from; i < to; i++ {
				results[i].inOutage = true
			}
		}
		from = to
	}
}
