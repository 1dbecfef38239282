package capture

import (
	"context"
	"math"
	"sync"
	"time"
)

const (
	// runSamples is 10 ms, the most that a sink is handed at once.
	runSamples = SampleRate / 100 * Channels
	// A lane that follows is heard once it has gathered cushionSamples, and cut back to that beyond maxLaneSamples.
	cushionSamples = 3 * runSamples
	maxLaneSamples = 10 * runSamples
	// laneTimeout is how long the others wait for a lane that has stopped.
	laneTimeout = 60 * time.Millisecond
	// lastLane leads only while no other plays.
	lastLane = math.MaxUint32
)

// mixer adds up sounds that run on clocks of their own. Of the lanes that play, the one with the lowest number
// leads: its samples go out as they come, undelayed, with what the others have gathered added to them.
type mixer struct {
	mu    sync.Mutex
	sink  func([]int16)
	lanes map[uint32]*lane
}

type lane struct {
	waiting []int16
	flowing bool // it has had its cushion, and has not run dry since
	heard   time.Time
}

func newMixer(sink func([]int16)) *mixer { return &mixer{sink: sink, lanes: map[uint32]*lane{}} }

func (m *mixer) add(number uint32, samples []int16, now time.Time) {
	m.mu.Lock()
	defer m.mu.Unlock()
	own := m.lanes[number]
	if own == nil {
		own = &lane{}
		m.lanes[number] = own
	}
	own.waiting, own.heard = append(own.waiting, samples...), now

	leads := true
	for n, other := range m.lanes {
		if now.Sub(other.heard) > laneTimeout {
			delete(m.lanes, n)
		} else if n < number {
			leads = false
		}
	}
	if leads {
		m.play(own)
	} else if len(own.waiting) > maxLaneSamples {
		own.drop(len(own.waiting) - cushionSamples)
	}
}

func (m *mixer) play(leader *lane) {
	for len(leader.waiting) > 0 {
		run := leader.waiting[:min(runSamples, len(leader.waiting))]
		var sum [runSamples]int32
		for _, other := range m.lanes {
			if other != leader {
				other.addTo(sum[:len(run)])
			}
		}
		for i, sample := range run {
			run[i] = int16(min(max(sum[i]+int32(sample), math.MinInt16), math.MaxInt16))
		}
		m.sink(run)
		leader.drop(len(run))
	}
	leader.flowing = false
}

func (l *lane) addTo(sum []int32) {
	if !l.flowing && len(l.waiting) < cushionSamples {
		return
	}
	count := min(len(sum), len(l.waiting))
	for i, sample := range l.waiting[:count] {
		sum[i] += int32(sample)
	}
	l.drop(count)
	l.flowing = count == len(sum)
}

func (l *lane) drop(count int) { l.waiting = l.waiting[:copy(l.waiting, l.waiting[count:])] }

// keepTime plays silence on the last lane until ctx ends, so that the sound goes on while nothing else plays.
func (m *mixer) keepTime(ctx context.Context) {
	const step = 10 * time.Millisecond
	var silence [maxLaneSamples]int16
	ticker := time.NewTicker(step)
	defer ticker.Stop()
	for played := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			now := time.Now()
			steps := now.Sub(played) / step
			played = played.Add(steps * step)
			m.add(lastLane, silence[:min(int(steps)*runSamples, len(silence))], now)
		}
	}
}
