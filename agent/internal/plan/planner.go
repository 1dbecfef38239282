// Package plan decides who gets which encoder, and each encoder's codec, size, frame rate and bitrate. A feed is one encoder's
// settings and the guests who get its frames. Guests with similar links share one.
//
// It does no I/O and reads no clock. A [Planner] is not safe for concurrent use.
package plan

import (
	"image"
	"slices"
	"time"

	"github.com/passpad/passpad/agent/internal/send"
	"github.com/passpad/passpad/internal/avc"
	"github.com/passpad/passpad/internal/codec"
)

// Config holds the streamer's limits.
type Config struct {
	// A MaxHeight of 0 allows as many pixels as 1080p has, whatever the source's shape.
	FPS, MinHeight, MaxHeight, MaxBitrate int
	// Uplink caps the sum of all guests' IP rates; 0 for no limit.
	Uplink int
	// Sharp halves the frame rate before the size falls.
	Sharp bool
	Cores int
}

// Threads is how many each software encoder uses.
func (c Config) Threads() int {
	const most = 4
	return min(max(1, c.Cores), most)
}

// Source describes what is being captured.
type Source struct {
	Size image.Point
	// FPS is how often it draws while it moves. Still says that it has not moved for a while.
	FPS   int
	Still bool
	// Busy says that it keeps drawing, however little of it changes.
	Busy bool
}

// Ceiling is the most that a guest's own page wants. Zero is no limit.
type Ceiling struct {
	// Height is what their device can decode in time, and Bitrate is their data saver's cap on the video.
	Height, Bitrate int
}

// Guest is one subscriber. The caller keeps the first group of fields current, and reads the second after each Update.
type Guest struct {
	Player bool
	// Dedicated gives the guest a feed of their own. If the CPU has no room for it, the feed is a small one.
	Dedicated bool
	Link      send.Link
	Ceiling   Ceiling
	// Encodings are those that suit their device, with the quickest codec first.
	Encodings []Encoding
	Colours   codec.Colours
	// Level is the most that they can decode at all. Zero is no limit.
	Level avc.Level

	Feed       *Feed
	Allocation send.Allocation
	Limit      Limit

	// sustained and usable are video bitrates: what the guest can take in the long run, and at this moment.
	sustained, usable int
	capped            bool
	// cpuLimited says that the guest is on a lower feed than their link allows, because the CPU has no room for another.
	cpuLimited             bool
	unfit, better          holdTimer
	promotions             int
	lastPromoted           time.Time
	lastRequest, lastBurst time.Time
}

// Feed is one encoder's settings. The caller keeps the first group of fields current.
type Feed struct {
	// EncodeTime is how long a moving frame takes with this Encoding and Size; 0 until that is known.
	EncodeTime time.Duration
	// Need is the bits a pixel below which the game would look better at a smaller size; 0 until that is known.
	Need float64
	// Broken says that the encoder has failed.
	Broken bool

	Encoding     Encoding
	Size         image.Point
	FPS, Bitrate int
	// MaxBitrate is the most that Bitrate can become with these members.
	MaxBitrate int
	Members    []*Guest
	// ID counts feeds from 1, in order of opening.
	ID int

	fallback, dedicated bool
	sustained           int
	// atCeiling says that a setting limits its bitrate, and no link.
	atCeiling bool
	// quickest is the encoding that it can fall back to.
	quickest Encoding
	budget   budget
	// ladder sizes moving video, even while the source is still. stillLadder lasts only until the source moves again.
	ladder, stillLadder ladder
}

// Planner holds the guests and the feeds.
type Planner struct {
	// IdleCores is how much of the machine's CPU has lately gone unused. The caller keeps it current.
	IdleCores float64

	cfg         Config
	source      Source
	rungs       []rung
	cpus        map[string]*cpu // by encoder
	bottlenecks bottlenecks

	guests []*Guest
	feeds  []*Feed
	nextID int
	// nextRaise is when another feed may take a dearer encoding.
	nextRaise time.Time
}

// New returns a planner with no guests.
func New(cfg Config) *Planner { return &Planner{cfg: cfg} }

// SetConfig changes the limits. The next Update takes each feed straight to its new size, without the waits that
// steady it on a wandering link.
func (p *Planner) SetConfig(cfg Config) {
	if cfg == p.cfg {
		return
	}
	if p.cfg = cfg; p.rungs == nil {
		return
	}
	rungs := rungsFor(p.source.Size, cfg)
	if !slices.Equal(rungs, p.rungs) {
		p.rungs, p.cpus = rungs, map[string]*cpu{}
	}
	p.restartLadders()
}

func (p *Planner) restartLadders() {
	for _, feed := range p.feeds {
		feed.ladder, feed.stillLadder = ladder{}, ladder{}
	}
}

// Add enters a guest, who has a feed after the next Update.
func (p *Planner) Add(guest *Guest) { p.guests = append(p.guests, guest) }

// Remove forgets a guest.
func (p *Planner) Remove(guest *Guest) {
	p.guests = slices.DeleteFunc(p.guests, func(g *Guest) bool { return g == guest })
	p.move(guest, nil)
	p.bottlenecks.forget(guest)
}

// CPULimited reports whether the host's CPU is keeping a feed small.
func (p *Planner) CPULimited() bool {
	return slices.ContainsFunc(p.feeds, func(f *Feed) bool { return p.cpuFor(f.quickest).top > 0 })
}

// Update plans again. It is meant to run many times a second.
func (p *Planner) Update(source Source, now time.Time) {
	if source.Size != p.source.Size {
		p.rungs, p.cpus = rungsFor(source.Size, p.cfg), map[string]*cpu{}
		p.restartLadders()
	}
	p.source = source
	p.allocate(now)
	for _, cpu := range p.cpus {
		cpu.update(p, now)
	}
	p.group(now)
	for _, feed := range p.feeds {
		p.configure(feed, now)
		for _, guest := range feed.Members {
			guest.Limit = p.limit(guest)
		}
	}
}

// holdTimer times how long something has been true.
type holdTimer struct{ since time.Time }

func (h *holdTimer) held(condition bool, span time.Duration, now time.Time) bool {
	switch {
	case !condition:
		h.since = time.Time{}
	case h.since.IsZero():
		h.since = now
	}
	return condition && now.Sub(h.since) >= span
}
