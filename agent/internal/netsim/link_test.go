package netsim

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/passpad/passpad/agent/internal/fifo"
)

const ms = time.Millisecond

// link is a one-way path: random loss, a tail-drop bottleneck, then delay and jitter that keep order.
type link struct {
	rate                 float64 // IP bits a second; 0 is unlimited
	queue, delay, jitter time.Duration
	loss                 float64
	burst                float64 // the mean length of a run of losses; 0 for independent ones
	stalledUntil         time.Duration
	// policed drops what passes the rate, with a small bucket and no queue.
	policed bool

	random   *rand.Rand
	losing   bool
	freeAt   time.Duration
	lastDue  time.Duration
	inFlight fifo.Queue[parcel]
}

type parcel struct {
	due     time.Duration
	deliver func()
}

// send returns how long the packet queues, or false if it is lost.
func (l *link) send(size int, now time.Duration, deliver func()) (time.Duration, bool) {
	if l.lose() {
		return 0, false
	}
	leaves, waits := max(now, l.stalledUntil), time.Duration(0)
	if l.rate > 0 {
		start := max(leaves, l.freeAt)
		if start-leaves > l.queue {
			return 0, false
		}
		l.freeAt = start + time.Duration(float64(8*size)/l.rate*float64(time.Second))
		if !l.policed {
			leaves, waits = l.freeAt, start-now
		}
	}
	l.lastDue = max(l.lastDue, leaves+l.delay+time.Duration(float64(l.jitter)*(2*l.random.Float64()-1)))
	l.inFlight.Push(parcel{l.lastDue, deliver})
	return waits, true
}

func (l *link) lose() bool {
	chance := l.loss
	if l.burst > 0 && l.losing {
		chance = 1 - 1/l.burst
	} else if l.burst > 0 {
		chance = l.loss / l.burst
	}
	l.losing = chance > 0 && l.random.Float64() < chance
	return l.losing
}

// setRate also speeds up or slows down what is already queued, as far as later packets can tell.
func (l *link) setRate(rate float64, now time.Duration) {
	if l.freeAt > now {
		l.freeAt = now + min(l.queue, time.Duration(float64(l.freeAt-now)*l.rate/rate))
	}
	l.rate = rate
}

func (l *link) advance(now time.Duration) {
	for l.inFlight.Len() > 0 && l.inFlight.At(0).due <= now {
		l.inFlight.Pop().deliver()
	}
}

// tcp is a CUBIC flow, either bulk or fed at a steady rate.
type tcp struct {
	path   *link
	supply float64 // bits a second; 0 is bulk

	window, peak, inFlight, ready float64 // packets
	lastCut                       time.Duration
	acks                          fifo.Queue[tcpAck]
	delivered                     int // bytes
}

type tcpAck struct {
	due, sent time.Duration
	lost      bool
}

func (f *tcp) advance(now time.Duration) {
	const segment, c, beta = 1500, 0.4, 0.7
	for f.acks.Len() > 0 && f.acks.At(0).due <= now {
		ack := f.acks.Pop()
		limited := f.inFlight >= f.window-1
		f.inFlight--
		switch {
		case ack.lost:
			f.ready++
			if ack.sent > f.lastCut {
				f.peak, f.window, f.lastCut = f.window, max(2, beta*f.window), now
			}
		case !limited:
		case f.peak == 0:
			f.window++
		default:
			target := f.peak + c*math.Pow((now-f.lastCut).Seconds()-math.Cbrt(f.peak*(1-beta)/c), 3)
			f.window += min(0.5, max(0.5, target-f.window)/f.window)
		}
	}
	f.ready += f.supply / 8 / segment * tick.Seconds()
	for f.inFlight < max(f.window, 2) && (f.supply == 0 || f.ready >= 1) {
		f.inFlight, f.ready = f.inFlight+1, f.ready-1
		_, arrives := f.path.send(segment, now, func() { f.delivered += segment })
		f.acks.Push(tcpAck{f.path.lastDue + f.path.delay, now, !arrives})
	}
}
