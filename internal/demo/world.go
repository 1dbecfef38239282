package demo

import (
	"math"
	"math/rand/v2"
	"time"
)

// Lengths are in pixels and times in seconds.
const (
	width, height = 1280, 720
	players       = 4

	tick = 4 * time.Millisecond
	dt   = float64(tick) / float64(time.Second)

	winningScore = 5
	roundPause   = 3.5

	starRadius = 16
	starDelay  = 7
)

var (
	arenaMin, arenaMax = vec{24, 80}, vec{width - 24, height - 52}
	arenaCentre        = arenaMin.plus(arenaMax).times(0.5)

	homes     = [players]vec{{130, 170}, {1150, 578}, {1150, 170}, {130, 578}}
	starSpots = []vec{{640, 160}, {640, 588}, {200, 374}, {1080, 374}}
	pillars   = []struct {
		at     vec
		radius float64
	}{{arenaCentre, 56}, {vec{370, 250}, 34}, {vec{910, 250}, 34}, {vec{370, 498}, 34}, {vec{910, 498}, 34}}
)

type eventKind int

const (
	fired eventKind = iota
	dashed
	wasHit
	exploded
	tookStar
	wonRound
)

// event is something to hear and to feel.
type event struct {
	kind   eventKind
	player int
	at     vec
}

// spark is decoration. It is out once life reaches 0.
type spark struct {
	at, velocity vec
	life         float64
	player       int
}

// world is the whole state of play. It holds no pointers, so a copy can be drawn while play goes on.
type world struct {
	clock  float64
	random rand.PCG
	ships  [players]ship
	// shots and sparks are rings, in which the newest replaces the oldest.
	shots               [128]shot
	sparks              [256]spark
	nextShot, nextSpark int
	// star gives a triple shot. It is there once in reaches 0.
	star struct {
		at vec
		in float64
	}
	round int
	// pause is the time left of the winner's celebration, during which nobody is hurt.
	pause  float64
	winner int
}

func newWorld(seed uint64) world {
	w := world{random: *rand.NewPCG(seed, 0)}
	w.startRound()
	return w
}

func (w *world) startRound() {
	w.round++
	clear(w.shots[:])
	for i := range w.ships {
		w.ships[i].score = 0
		w.spawn(i)
	}
	w.hideStar()
}

// seat hands a ship to a person or back to a bot. Either starts afresh.
func (w *world) seat(player int, human bool) {
	w.ships[player] = ship{human: human}
	w.spawn(player)
}

// chance is from 0 up to 1.
func (w *world) chance() float64 { return float64(w.random.Uint64()>>11) / (1 << 53) }

func (w *world) hideStar() {
	w.star.at, w.star.in = starSpots[int(w.chance()*float64(len(starSpots)))], starDelay
}

// countDown runs a timer for one tick, and reports whether that ended it.
func countDown(timer *float64) (ended bool) {
	running := *timer > 0
	*timer = max(*timer-dt, 0)
	return running && *timer == 0
}

// step plays one tick, and appends what happened to events. Bots ignore their entry in intents.
func (w *world) step(intents [players]intent, events []event) []event {
	w.clock += dt
	countDown(&w.star.in)
	if countDown(&w.pause) {
		w.startRound()
	}
	for i, want := range intents {
		if !w.ships[i].human {
			want = w.botIntent(i)
		}
		events = w.stepShip(i, want, events)
	}
	for i := range w.shots {
		if w.shots[i].life > 0 {
			events = w.stepShot(&w.shots[i], events)
		}
	}
	for i := range w.sparks {
		if s := &w.sparks[i]; s.life > 0 {
			countDown(&s.life)
			s.at, s.velocity = s.at.plus(s.velocity.times(dt)), s.velocity.times(1-3*dt)
		}
	}
	return events
}

func (w *world) scatter(at vec, player, count int, speed float64) {
	for range count {
		velocity := polar(2*math.Pi*w.chance(), speed*(0.2+w.chance()))
		w.sparks[w.nextSpark] = spark{at, velocity, 0.3 + 0.5*w.chance(), player}
		w.nextSpark = (w.nextSpark + 1) % len(w.sparks)
	}
}

// confine moves a disc out of the walls and pillars. It returns the direction of the push, or none.
func confine(at *vec, radius float64) (push vec) {
	free := vec{clamp(at.x, arenaMin.x+radius, arenaMax.x-radius), clamp(at.y, arenaMin.y+radius, arenaMax.y-radius)}
	for _, p := range pillars {
		if away := free.minus(p.at); away.length() < p.radius+radius {
			free = p.at.plus(away.unit().times(p.radius + radius))
		}
	}
	if free != *at {
		push = free.minus(*at).unit()
	}
	*at = free
	return push
}

// rebound takes away a velocity's part against push, and gives back a share of it the other way.
func rebound(velocity, push vec, share float64) vec {
	return velocity.minus(push.times((1 + share) * min(velocity.dot(push), 0)))
}
