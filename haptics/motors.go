// Package haptics says what a game's force effects amount to at a given moment. It does no I/O.
package haptics

// Motors holds the levels of a pad's two motors, from 0 (still) to 65535.
type Motors struct {
	// Strong is the heavy, low-frequency motor in the left grip.
	Strong uint16
	// Weak is the light, high-frequency motor in the right grip.
	Weak uint16
}
