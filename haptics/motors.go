// Package haptics says what a game's force effects amount to at a given moment. It does no I/O.
package haptics

import "math"

// Motors holds the levels of a pad's two motors, from 0 (still) to 65535.
type Motors struct {
	// Strong is the heavy, low-frequency motor in the left grip.
	Strong uint16
	// Weak is the light, high-frequency motor in the right grip.
	Weak uint16
}

// Add sums each motor's levels, up to full strength.
func (m Motors) Add(other Motors) Motors {
	return Motors{Strong: clamp(int64(m.Strong) + int64(other.Strong)), Weak: clamp(int64(m.Weak) + int64(other.Weak))}
}

func (m Motors) scaled(gain uint16) Motors {
	scale := func(level uint16) uint16 { return uint16(uint32(level) * uint32(gain) / math.MaxUint16) }
	return Motors{Strong: scale(m.Strong), Weak: scale(m.Weak)}
}

func clamp(level int64) uint16 { return uint16(min(level, math.MaxUint16)) }
