package demo

import "math"

// vec is a place or a velocity in pixels, with y pointing down.
type vec struct{ x, y float64 }

func polar(angle, length float64) vec { return vec{math.Cos(angle) * length, math.Sin(angle) * length} }

func (a vec) plus(b vec) vec      { return vec{a.x + b.x, a.y + b.y} }
func (a vec) minus(b vec) vec     { return vec{a.x - b.x, a.y - b.y} }
func (a vec) times(k float64) vec { return vec{a.x * k, a.y * k} }
func (a vec) dot(b vec) float64   { return a.x*b.x + a.y*b.y }
func (a vec) length() float64     { return math.Sqrt(a.dot(a)) }
func (a vec) angle() float64      { return math.Atan2(a.y, a.x) }
func (a vec) to(b vec) float64    { return a.minus(b).length() }
func (a vec) across() vec         { return vec{-a.y, a.x} }

// unit points right if a points nowhere.
func (a vec) unit() vec {
	if a == (vec{}) {
		return vec{1, 0}
	}
	return a.times(1 / a.length())
}

func (a vec) capped() vec { return a.times(1 / max(a.length(), 1)) }

// turn is the shorter way from one angle to another.
func turn(from, to float64) float64 { return math.Remainder(to-from, 2*math.Pi) }

func clamp(v, lowest, highest float64) float64 { return min(max(v, lowest), highest) }
