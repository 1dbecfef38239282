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

	"github.com/passpad/passpad/agent/internal/cadence"
	"github.com/passpad/passpad/agent/internal/plan"
	"github.com/passpad/passpad/agent/internal/send"
	"github.com/passpad/passpad/capture"
)

const (
	tick      = ms
	frameTime = time.Second / 60
	planEvery = 50 * ms

	red, ulpfec = 116, 117
)

var (
	epoch  = time.Unix(1000, 0)
	screen = image.Pt(1280, 720)
)

// world is a host with a 720p60 game and audio, and its guests.
type world struct {
	t       *testing.T
	random  *rand.Rand
	now     time.Duration
	clock   time.Time // now, as the host sees it
	planner *plan.Planner
	quiet   bool
	// silent leaves of the audio only what DTX sends.
	silent bool
	// still stops the game's drawing, and pixelTime is what the encoder takes for a pixel.
	still     bool
	pixelTime time.Duration
	scene     string
	// drawEvery is the game's own interval.
	drawEvery time.Duration

	guests   []*guest
	links    []*link
	flows    []*tcp
	faults   []func()
	feeds    []*plan.Feed // those that are planned or still watched
	encoders map[*plan.Feed]*encoder

	motion               cadence.Motion
	drawn                int
	nextFrame, lastDrawn time.Duration
}

type guest struct {
	plan.Guest
	sender    *send.Sender
	browser   *browser
	down, up  *link
	lastHeard time.Duration
	// The guest stays on watching until assigned has a keyframe.
	watching, assigned *plan.Feed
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
	return &world{
		t: t, random: rand.New(rand.NewPCG(seed, 1)), planner: plan.New(cfg), encoders: map[*plan.Feed]*encoder{},
		clock: epoch, pixelTime: 4, scene: games[seed%2], drawEvery: frameTime,
	}
}

func host(maxBitrate int) plan.Config {
	return plan.Config{FPS: 60, MinHeight: 270, MaxHeight: 1080, MaxBitrate: maxBitrate, Cores: 4}
}

func (w *world) link(l link) *link {
	l.random, l.history = rand.New(rand.NewPCG(w.random.Uint64(), 2)), make([]slot, w.now/tick)
	w.links = append(w.links, &l)
	return &l
}

func (w *world) tcp(path *link, supply float64) *tcp {
	w.flows = append(w.flows, &tcp{path: path, supply: supply, window: 10})
	return w.flows[len(w.flows)-1]
}

func withoutFlexFEC(negotiated *send.Negotiated) { negotiated.FlexFEC = send.Stream{} }
func withoutFEC(negotiated *send.Negotiated) {
	negotiated.FlexFEC, negotiated.ULPFEC = send.Stream{}, 0
}

// join adds a player behind a link, whose way back has the same delay and loss.
func (w *world) join(down *link, changes ...func(*send.Negotiated)) *guest {
	negotiated := send.Negotiated{
		VideoSSRC: 1, RTXSSRC: 2, FlexFEC: send.Stream{SSRC: 3}, Audio: send.Stream{SSRC: 4},
		AudioRED: 63, VideoRED: red, ULPFEC: ulpfec, PlayoutDelayID: 1, DescriptorID: 3, VideoTransportID: 2, AudioTransportID: 2, Origin: w.random.Uint32(),
	}
	for _, change := range changes {
		change(&negotiated)
	}
	g := &guest{sender: send.New(negotiated, w.time()), down: down, up: w.link(link{delay: down.delay, jitter: down.jitter, loss: down.loss, burst: down.burst})}
	g.browser = &browser{
		negotiated: negotiated, recorder: twcc.NewRecorder(9),
		reportEvery: reportIntervals[w.random.IntN(len(reportIntervals))], nextReport: w.now + time.Duration(w.random.IntN(100))*ms,
		show: func(tag frameTag) { g.show(tag, w.now) },
		report: func(packet rtcp.Packet) {
			g.up.send(0, w.now, func(trip) {
				g.sender.Feedback(packet, w.time())
				g.lastHeard = w.now
			})
		},
	}
	g.Player = true
	w.guests = append(w.guests, g)
	w.planner.Add(&g.Guest)
	w.plan()
	return g
}

func (w *world) time() time.Time { return w.clock }

// run returns the span that it ran for.
func (w *world) run(length time.Duration) span {
	from := w.now
	for w.now < from+length {
		w.now += tick
		w.clock = epoch.Add(w.now)
		w.step()
		if w.now%*logEvery == 0 && testing.Verbose() && !w.quiet {
			w.log()
		}
	}
	return span{from, w.now}
}

func (w *world) step() {
	for _, fault := range w.faults {
		fault()
	}
	for _, l := range w.links {
		l.advance(w.now)
	}
	for _, flow := range w.flows {
		flow.advance(w.now)
	}
	var asking []*guest
	for _, g := range w.guests {
		g.browser.advance(w.now)
		if g.sender.TakeKeyframeRequest(w.time()) && g.RequestKeyframe(w.time()) {
			asking = append(asking, g)
		}
	}
	if asking != nil || w.now%planEvery == 0 {
		w.plan()
	}
	for _, g := range asking {
		w.encoders[g.Feed].schedule.WantKeyframe()
	}
	if w.now >= w.nextFrame {
		w.nextFrame = max(w.nextFrame, w.now-tick) + w.drawEvery
		w.draw()
	}
	for _, feed := range w.feeds {
		w.encoders[feed].advance(w, feed)
	}
	if w.now%(10*ms) == 0 {
		w.audio()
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
				entry, content := g.count(packet, w.now), g.browser.read(packet)
				g.down.send(int(entry.size), w.now, func(t trip) {
					entry.arrived, entry.waited = true, t.waited
					g.browser.arrive(content, t.arrived, w.now)
				})
			}
		}
	}
}

func (w *world) plan() {
	for _, g := range w.guests {
		g.Link = g.sender.Link(w.time())
	}
	w.planner.Update(plan.Source{Size: screen, FPS: w.motion.FPS(60), Busy: w.motion.Busy(w.time()), Still: w.drawn > 0 && w.motion.Still(w.time())}, w.time())
	for _, g := range w.guests {
		g.sender.SetAllocation(g.Allocation)
		g.estimates = append(g.estimates, estimate{w.now, g.Link.Rate})
		if w.encoders[g.Feed] == nil {
			w.encoders[g.Feed] = &encoder{schedule: cadence.NewSchedule(60)}
			w.feeds = append(w.feeds, g.Feed)
		}
		if g.Feed != g.assigned && g.Feed != g.watching {
			w.encoders[g.Feed].schedule.WantKeyframe()
		}
		g.assigned = g.Feed
	}
	w.feeds = slices.DeleteFunc(w.feeds, func(feed *plan.Feed) bool {
		return !slices.ContainsFunc(w.guests, func(g *guest) bool { return g.takes(feed) })
	})
}

func (g *guest) takes(feed *plan.Feed) bool { return g.watching == feed || g.assigned == feed }

func (w *world) anyReady(feed *plan.Feed) bool {
	return slices.ContainsFunc(w.guests, func(g *guest) bool { return g.takes(feed) && g.sender.Ready(w.time()) })
}

func (w *world) deliver(feed *plan.Feed, video send.VideoFrame) {
	for _, g := range w.guests {
		if g.assigned == feed && video.Keyframe {
			g.watching = feed
		}
		if g.watching == feed {
			g.sender.QueueVideo(video, w.time())
		}
	}
}

var highAudio, lowAudio = make([]byte, send.HighAudioBitrate/800), make([]byte, send.LowAudioBitrate/800)

func (w *world) audio() {
	frame := send.AudioFrame{High: highAudio, Low: lowAudio, Position: uint32(w.now / ms * 48)}
	if w.silent {
		if w.now%(400*ms) >= 10*ms {
			return
		}
		frame.High, frame.Low = highAudio[:1], nil
	}
	for _, g := range w.guests {
		g.sender.QueueAudio(frame, w.time())
	}
}

func (w *world) draw() {
	if !w.still || w.drawn == 0 {
		w.drawn, w.lastDrawn = w.drawn+1, w.now
		w.motion.Add(&capture.Frame{Width: screen.X, Height: screen.Y}, w.time())
	}
}

func (w *world) log() {
	for i, g := range w.guests {
		last := span{w.now - *logEvery, w.now}
		s, totals := g.during(last), g.Link.Totals
		w.t.Logf("%5.2fs #%d link %5.0f est %5d usable %5d sent %5.0f video %5.0f %4dp %2.0f fps delay %3d/%3d queue %3d loss %.3f keyframes %d RTX %d FEC %d restarts %d %s",
			w.now.Seconds(), i, g.down.capacity(last)/1000, g.Link.Rate/1000, g.Link.Usable/1000, s.sent/1000, s.video/1000, s.lastHeight, s.fps,
			min(s.p50/ms, 999), min(s.p95/ms, 999), g.Link.Queue/ms, g.Link.Loss, totals.Keyframes, totals.RTX, totals.FEC, totals.Collapses, g.Limit)
	}
}

// plannedFeeds counts the encoders that the planner wants.
func (w *world) plannedFeeds() int {
	feeds := map[*plan.Feed]bool{}
	for _, g := range w.guests {
		feeds[g.Feed] = true
	}
	return len(feeds)
}
