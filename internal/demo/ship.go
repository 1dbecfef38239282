package demo

import "math"

const (
	shipRadius = 22
	fullHealth = 3
	topSpeed   = 380
	// grip and turnRate are high, so that a ship shows the stream's delay and adds little of its own.
	grip     = 12
	turnRate = 24

	dashSpeed   = 1300
	dashDelay   = 1.2
	dashShield  = 0.25
	spawnDelay  = 1.5
	spawnShield = 2

	shotRadius = 5
	shotSpeed  = 760
	shotLife   = 1.1
	reloadTime = 0.2
	knockback  = 320
	tripleTime = 7
	// assistAngle is how far a shot bends towards a rival, which lets a d-pad's eight directions hit.
	assistAngle = 0.4
)

type ship struct {
	human        bool
	at, velocity vec
	heading      float64
	// health is 0 while the ship is wrecked.
	health, score int
	// These are timers.
	respawn, shield, reload, recharge, triple, flash, exhaust float64
}

// shot is spent once life reaches 0.
type shot struct {
	at, velocity vec
	life         float64
	player       int
}

func (w *world) spawn(player int) {
	s, home := &w.ships[player], homes[player]
	*s = ship{
		human: s.human, score: s.score,
		at: home, heading: arenaCentre.minus(home).angle(), health: fullHealth, shield: spawnShield,
	}
}

func (w *world) stepShip(player int, want intent, events []event) []event {
	s := &w.ships[player]
	if countDown(&s.respawn) {
		w.spawn(player)
	}
	if s.health == 0 {
		return events
	}
	for _, timer := range []*float64{&s.shield, &s.reload, &s.recharge, &s.triple, &s.flash, &s.exhaust} {
		countDown(timer)
	}
	s.steer(want)
	if want.dash && s.recharge == 0 {
		s.dash(want.move)
		w.scatter(s.at, player, 12, 160)
		events = append(events, event{dashed, player, s.at})
	}
	w.move(player)
	if want.fire && s.reload == 0 {
		w.fire(player, want.aim)
		events = append(events, event{fired, player, s.at})
	}
	if w.star.in == 0 && s.at.to(w.star.at) < shipRadius+starRadius {
		s.triple, s.health = tripleTime, fullHealth
		w.hideStar()
		events = append(events, event{tookStar, player, s.at})
	}
	return events
}

func (s *ship) steer(want intent) {
	s.velocity = s.velocity.plus(want.move.times(topSpeed).minus(s.velocity).times(grip * dt))
	facing := want.aim
	if facing == (vec{}) {
		facing = want.move
	}
	if facing != (vec{}) {
		s.heading += turn(s.heading, facing.angle()) * turnRate * dt
	}
}

func (s *ship) dash(towards vec) {
	if towards == (vec{}) {
		towards = polar(s.heading, 1)
	}
	s.velocity = towards.unit().times(dashSpeed)
	s.recharge, s.shield = dashDelay, max(s.shield, dashShield)
}

func (w *world) move(player int) {
	s := &w.ships[player]
	s.at = s.at.plus(s.velocity.times(dt))
	for i := range w.ships {
		other := &w.ships[i]
		if away := s.at.minus(other.at); i != player && other.health > 0 && away.length() < 2*shipRadius {
			s.at = s.at.plus(away.unit().times(shipRadius - away.length()/2))
		}
	}
	s.velocity = rebound(s.velocity, confine(&s.at, shipRadius), 0.3)
	if s.exhaust == 0 && s.velocity.length() > topSpeed/3 {
		s.exhaust = 0.03
		w.scatter(s.at.minus(polar(s.heading, shipRadius)), player, 1, 30)
	}
}

func (w *world) fire(player int, aim vec) {
	s := &w.ships[player]
	s.reload = reloadTime
	angle := s.heading
	if aim != (vec{}) {
		angle = aim.angle()
	} else if rival := w.nearestRival(player, angle, assistAngle); rival != nil {
		angle = rival.at.minus(s.at).angle()
	}
	spread := []float64{0, -0.2, 0.2}
	if s.triple == 0 {
		spread = spread[:1]
	}
	for _, aside := range spread {
		w.shots[w.nextShot] = shot{s.at.plus(polar(angle, shipRadius)), polar(angle+aside, shotSpeed), shotLife, player}
		w.nextShot = (w.nextShot + 1) % len(w.shots)
	}
}

// nearestRival looks within an angle either side of a direction. It may find none.
func (w *world) nearestRival(player int, direction, within float64) (nearest *ship) {
	from := w.ships[player].at
	for i := range w.ships {
		s := &w.ships[i]
		if i == player || s.health == 0 || math.Abs(turn(direction, s.at.minus(from).angle())) > within {
			continue
		}
		if nearest == nil || from.to(s.at) < from.to(nearest.at) {
			nearest = s
		}
	}
	return nearest
}

func (w *world) stepShot(shot *shot, events []event) []event {
	countDown(&shot.life)
	shot.at = shot.at.plus(shot.velocity.times(dt))
	if push := confine(&shot.at, shotRadius); push != (vec{}) {
		shot.velocity = rebound(shot.velocity, push, 1)
		w.scatter(shot.at, shot.player, 2, 120)
	}
	for i := range w.ships {
		s := &w.ships[i]
		if i == shot.player || s.health == 0 || s.at.to(shot.at) > shipRadius+shotRadius {
			continue
		}
		shot.life = 0
		w.scatter(shot.at, shot.player, 6, 260)
		if s.shield == 0 && w.pause == 0 {
			events = w.hurt(i, shot, events)
		}
		break
	}
	return events
}

func (w *world) hurt(player int, by *shot, events []event) []event {
	s := &w.ships[player]
	s.health--
	s.flash, s.velocity = 0.12, s.velocity.plus(by.velocity.unit().times(knockback))
	if s.health > 0 {
		return append(events, event{wasHit, player, s.at})
	}
	s.respawn = spawnDelay
	w.scatter(s.at, player, 50, 460)
	events = append(events, event{exploded, player, s.at})
	shooter := &w.ships[by.player]
	if shooter.score++; shooter.score == winningScore {
		w.pause, w.winner = roundPause, by.player
		events = append(events, event{wonRound, by.player, arenaCentre})
	}
	return events
}
