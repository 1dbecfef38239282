package netsim

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/pion/interceptor/pkg/twcc"
	"github.com/pion/rtcp"

	"github.com/passpad/passpad/agent/internal/plan"
	"github.com/passpad/passpad/agent/internal/send"
)

const (
	tick      = ms
	frameTime = time.Second / 60
	planEvery = 50 * ms
)

var epoch = time.Unix(1000, 0)

// world is a host with a 720p60 game and sound, and its guests.
type world struct {
	t       *testing.T
	random  *rand.Rand
	now     time.Duration
	planner *plan.Planner
	// still stops the game's drawing, and pixelTime is what the encoder takes for a pixel.
	still     bool
	pixelTime time.Duration

	guests    []*guest
	links     []*link
	flows     []*tcp
	encoders  map[*plan.Feed]*encoder
	nextFrame time.Duration
	lastMoved time.Duration
}

type guest struct {
	plan.Guest
	sender   *send.Sender
	browser  *browser
	down, up *link
	watching *plan.Feed
	record
}

// eachSeed runs a scenario in a few different worlds.
func eachSeed(t *testing.T, cfg plan.Config, scenario func(*testing.T, *world)) {
	t.Helper()
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			scenario(t, newWorld(t, cfg, seed))
		})
	}
}

func newWorld(t *testing.T, cfg plan.Config, seed uint64) *world {
	t.Helper()
	return &world{t: t, random: rand.New(rand.NewPCG(seed, 1)), planner: plan.New(cfg), pixelTime: 4, encoders: map[*plan.Feed]*encoder{}}
}

func host(maxBitrate int) plan.Config {
	return plan.Config{FPS: 60, MinHeight: 270, MaxHeight: 1080, MaxBitrate: maxBitrate, Cores: 4}
}

func (w *world) link(l link) *link {
	l.random = w.random
	w.links = append(w.links, &l)
	return &l
}

func (w *world) tcp(path *link, supply float64) *tcp {
	w.flows = append(w.flows, &tcp{path: path, supply: supply, window: 10})
	return w.flows[len(w.flows)-1]
}

func withoutFEC(terms *send.Terms) { terms.Repair = send.Stream{} }

// join adds a player behind a link, whose way back has the same delay and loss.
func (w *world) join(down *link, changes ...func(*send.Terms)) *guest {
	terms := send.Terms{
		Picture: send.Stream{SSRC: 1}, Resend: send.Stream{SSRC: 2}, Repair: send.Stream{SSRC: 3}, Sound: send.Stream{SSRC: 4},
		RedundantSound: 63, PlayoutDelayID: 1, PictureTransportID: 2, SoundTransportID: 2, Origin: w.random.Uint32(),
	}
	for _, change := range changes {
		change(&terms)
	}
	g := &guest{sender: send.New(terms, w.time()), down: down, up: w.link(link{delay: down.delay, jitter: down.jitter, loss: down.loss})}
	g.browser = &browser{
		terms: terms, sent: map[uint16]frameTag{}, have: map[uint16]bool{}, recorder: twcc.NewRecorder(9),
		nextReport: w.now + time.Duration(w.random.IntN(100))*ms,
		show:       func(tag frameTag) { g.show(tag, w.now) },
		report: func(packet rtcp.Packet) {
			g.up.send(0, w.now, func() { g.sender.Feedback(packet, w.time()) })
		},
	}
	g.Player = true
	w.guests = append(w.guests, g)
	w.planner.Add(&g.Guest)
	w.plan()
	return g
}

func (w *world) time() time.Time { return epoch.Add(w.now) }

// run returns the span that it ran for.
func (w *world) run(length time.Duration) span {
	from := w.now
	for w.now < from+length {
		w.now += tick
		w.step()
		if w.now%time.Second == 0 && testing.Verbose() {
			w.log()
		}
	}
	return span{from, w.now}
}

func (w *world) step() {
	for _, l := range w.links {
		l.advance(w.now)
	}
	for _, flow := range w.flows {
		flow.advance(w.now)
	}
	var asking []*guest
	for _, g := range w.guests {
		g.browser.advance(w.now)
		if g.sender.TakeKeyframeRequest(w.time()) && g.AskKeyframe(w.time()) {
			asking = append(asking, g)
		}
	}
	if asking != nil || w.now%planEvery == 0 {
		w.plan()
	}
	for _, g := range asking {
		w.encoders[g.Feed].keyframeWanted = true
	}
	if w.now >= w.nextFrame {
		w.nextFrame = max(w.nextFrame, w.now-tick) + frameTime
		w.draw()
	}
	if w.now%(10*ms) == 0 {
		w.sound()
	}
	w.transmit()
}

// transmit lets the guests take turns, as their goroutines do.
func (w *world) transmit() {
	for busy := true; busy; {
		busy = false
		for _, g := range w.guests {
			if packet, _ := g.sender.Next(w.time()); packet != nil {
				busy = true
				waited, arrives := g.down.send(packet.Size(), w.now, g.browser.prepare(packet, &w.now))
				g.count(packet, waited, arrives, w.now)
			}
		}
	}
}

func (w *world) plan() {
	for _, g := range w.guests {
		g.Link = g.sender.Link(w.time())
	}
	w.planner.Update(plan.Source{Size: image.Pt(1280, 720), FPS: 60, Still: w.now-w.lastMoved > 2*time.Second}, w.time())
	for _, g := range w.guests {
		g.sender.SetGrant(g.Grant)
		if w.encoders[g.Feed] == nil {
			w.encoders[g.Feed] = &encoder{}
		}
	}
}

var fullSound, thinSound = make([]byte, send.FullSoundRate/800), make([]byte, send.ThinSoundRate/800)

func (w *world) sound() {
	for _, g := range w.guests {
		g.sender.QueueSound(send.Sound{Full: fullSound, Thin: thinSound, Position: uint32(w.now / ms * 48)}, w.time())
	}
}

func (w *world) draw() {
	if !w.still {
		w.lastMoved = w.now
	}
	for _, feed := range w.planner.Feeds() {
		e := w.encoders[feed]
		members := slices.DeleteFunc(slices.Clone(w.guests), func(g *guest) bool { return g.Feed != feed })
		e.keyframeWanted = e.keyframeWanted || slices.ContainsFunc(members, func(g *guest) bool { return g.watching != feed })
		picture, made := e.encode(w, feed)
		for _, g := range members {
			if made && picture.Keyframe {
				g.watching = feed
			}
			if made && g.watching == feed {
				g.sender.QueuePicture(picture, w.time())
			}
		}
	}
}

func (w *world) log() {
	for i, g := range w.guests {
		s := g.during(span{w.now - time.Second, w.now})
		w.t.Logf("%3.0fs #%d link %5.0f est %5d usable %5d sent %5.0f picture %5.0f %4dp %2.0f fps delay %3d/%3d queue %3d loss %.3f %s %+v",
			w.now.Seconds(), i, g.down.rate/1000, g.Link.Rate/1000, g.Link.Usable/1000, s.sent/1000, s.picture/1000, s.lastHeight, s.fps,
			s.p50/ms, s.p95/ms, g.Link.Queue/ms, g.Link.Loss, g.Limit, g.Link.Totals)
	}
}

// encoder spends bits as the real one does: 96% of its bitrate, unevenly, and a keyframe takes two and a half frames'.
type encoder struct {
	size                 image.Point
	keyframeWanted       bool
	lastKeyframe, freeAt time.Duration
	nextSlot             time.Duration
	debt                 float64
	repeats              int
}

func (e *encoder) encode(w *world, feed *plan.Feed) (send.Picture, bool) {
	gap := 250 * ms
	if len(feed.Members) > 1 {
		gap = 700 * ms
	}
	keyframe := e.size != feed.Size || e.keyframeWanted && w.now-e.lastKeyframe >= gap
	if w.now < e.freeAt-frameTime || w.now < e.nextSlot && !keyframe {
		return send.Picture{}, false
	}
	share := 0.96 * float64(feed.Bitrate) / 8 / float64(feed.FPS)
	bytes := max(share/2, share*(1+0.2*w.random.NormFloat64())-e.debt/3)
	e.nextSlot = w.now + time.Second/time.Duration(feed.FPS) - frameTime/2
	if e.repeats++; !w.still {
		e.repeats = 0
		feed.EncodeTime = w.pixelTime * time.Duration(feed.Size.X*feed.Size.Y)
		e.freeAt = max(e.freeAt, w.now) + feed.EncodeTime
	}
	switch {
	case keyframe:
		bytes, e.size, e.lastKeyframe, e.keyframeWanted, e.repeats = 2.5*share, feed.Size, w.now, false, 0
	case e.repeats > 30:
		bytes, e.nextSlot = 30, w.now+500*ms
	}
	e.debt = max(-share, e.debt+bytes-share)
	payloads := send.Cut([][]byte{make([]byte, max(30, int(bytes)))})
	for i, payload := range payloads {
		frameTag{w.now, uint16(feed.Size.Y), uint16(i), uint16(len(payloads)), keyframe}.write(payload)
	}
	return send.Picture{Payloads: payloads, Keyframe: keyframe, Captured: w.time()}, true
}
