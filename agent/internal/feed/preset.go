package feed

import "time"

// AutoPreset asks for the best preset that the CPU has room for.
const AutoPreset = "auto"

// Each of these takes about half as long again as the one before.
var autoPresets = []string{"ultrafast", "superfast", "veryfast"}

const (
	// Encoding time is delay, so a better preset is taken only where it is nearly free.
	quickEncode = 1500 * time.Microsecond
	slowEncode  = 4 * time.Millisecond
	// A change of preset costs a keyframe, so each is judged on many frames, and a failed one is rested.
	presetFrames = 120
	presetRest   = 5 * time.Minute
)

// presetChooser moves among autoPresets by the time that frames really take.
type presetChooser struct {
	level    int
	frames   int
	spent    time.Duration
	lastDrop time.Time
}

func (p *presetChooser) preset() string { return autoPresets[p.level] }

func (p *presetChooser) observe(took time.Duration, now time.Time) {
	p.frames++
	p.spent += took
	switch {
	case p.level > 0 && p.spent > presetFrames*slowEncode:
		p.level--
		p.lastDrop = now
	case p.frames < presetFrames:
		return
	case p.level < len(autoPresets)-1 && p.spent < presetFrames*quickEncode && now.Sub(p.lastDrop) > presetRest:
		p.level++
	}
	p.frames, p.spent = 0, 0
}
