package hub

import "time"

// SetClock replaces the clock by which rooms lapse, credentials expire and rations refill.
func (c *Config) SetClock(now func() time.Time) { c.now = now }
