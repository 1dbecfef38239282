package encoders

import (
	"fmt"
	"slices"
	"time"

	"github.com/passpad/passpad/encode"
	"github.com/passpad/passpad/internal/codec"
	"github.com/passpad/passpad/internal/wake"
)

// An encoder that fails in play rests before its next trial, twice as long each time. Some failures pass, as when a
// driver is reset or another program has all of the GPU's sessions.
const firstRest, longestRest = 2 * time.Minute, time.Hour

// candidate is one of libavcodec's encoders, on one GPU. Its Verdict is zero while it waits for a trial.
type candidate struct {
	encode.FFmpeg
	key string
	// lapse is why it stopped working after it had passed.
	lapse   string
	rest    time.Duration
	retryAt time.Time
}

func (c *candidate) waiting() bool { return !c.Verdict.Passed() && c.Verdict.Failure == "" }

func (c *candidate) judge(verdict encode.Verdict, now time.Time) {
	switch {
	case verdict.Passed():
		c.Verdict, c.lapse = verdict, ""
	case c.lapse != "":
		c.suspend(verdict.Failure, now)
	default:
		c.Verdict = verdict
	}
}

func (c *candidate) suspend(cause string, now time.Time) {
	c.rest = wake.Backoff(c.rest, firstRest, longestRest)
	c.Verdict, c.lapse, c.retryAt = encode.Verdict{}, cause, now.Add(c.rest)
}

// candidates is best first. Statistics know an encoder by its name alone, so only one GPU's of each name is ever in use.
type candidates []*candidate

// due returns the next one to put on trial, or nil.
func (all candidates) due(now time.Time) *candidate {
	for _, c := range all {
		if c.waiting() && !now.Before(c.retryAt) && all.inUse(c.Name) == nil {
			return c
		}
	}
	return nil
}

func (all candidates) inUse(name string) *candidate {
	for _, c := range all {
		if c.Name == name && c.Verdict.Passed() {
			return c
		}
	}
	return nil
}

func (all candidates) fail(name string, cause error, now time.Time) {
	if c := all.inUse(name); c != nil {
		c.suspend(cause.Error(), now)
	}
}

// codecs lists those that are made now, or may be after a trial.
func (all candidates) codecs() (codecs []codec.Codec) {
	for _, c := range all {
		if codecs = append(codecs, c.Verdict.Codecs...); c.waiting() {
			codecs = append(codecs, c.Family)
		}
	}
	return codecs
}

// warnings leaves out a newer codec that the GPU merely lacks, and an encoder whose work another does or may yet do.
// hasLinked says that a linked encoder makes a codec that guests may get.
func (all candidates) warnings(hasLinked bool) (warnings []string) {
	meanwhile := "Guests who can decode another encoder's video get that"
	if !hasLinked && !slices.ContainsFunc(all, func(c *candidate) bool { return c.Verdict.Passed() }) {
		meanwhile = "No other makes a codec in --codecs, so add h264 there. Guests get no video"
	}
	for _, c := range all {
		covered := slices.ContainsFunc(all, func(other *candidate) bool {
			return other.Family == c.Family && other.Verdict.Failure == "" && other.lapse == ""
		})
		switch {
		case c.lapse != "":
			warnings = append(warnings, fmt.Sprintf("The encoder %s failed: %s. %s until it passes a new trial", c.Name, c.lapse, meanwhile))
		case c.Verdict.Failure != "" && !covered && (c.Family == codec.H264 || !c.Verdict.Refused):
			warnings = append(warnings, fmt.Sprintf("The %s GPU's encoder %s is not used, since it failed its trial: %s. "+
				"Update the graphics driver", c.GPU.Vendor, c.Name, c.Verdict.Failure))
		}
	}
	return warnings
}
