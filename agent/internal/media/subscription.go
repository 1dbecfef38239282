package media

import (
	"cmp"
	"image"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/passpad/passpad/agent/internal/encoders"
	"github.com/passpad/passpad/agent/internal/plan"
	"github.com/passpad/passpad/agent/internal/send"
	"github.com/passpad/passpad/internal/avc"
	"github.com/passpad/passpad/internal/codec"
	"github.com/passpad/passpad/internal/wake"
)

// logInterval is how often each subscriber's figures are logged.
const logInterval = 10 * time.Second

// Consumer is a guest's peer connection, or anything else that takes the stream. Its methods do not block.
type Consumer interface {
	// Codecs and Level say what it can decode. They are read once, by Subscribe.
	Codecs() []codec.Codec
	Level() avc.Level

	// Ready reports whether a frame that is encoded now would soon be on its way.
	Ready() bool
	WriteVideo(send.VideoFrame)
	WriteAudio(send.AudioFrame)
	Link() send.Link
	Allocate(send.Allocation)
}

// Options are the settings that a subscription starts with. All may be left out.
type Options struct {
	// Player, Ceiling and Decoders are as in the subscription's methods that set them.
	Decoders *codec.Decoders
	Player   bool
	Ceiling  plan.Ceiling
	// Dedicated gives the subscriber a feed of its own. An SFU needs that, since it asks for many keyframes.
	Dedicated bool
	// KeyframeInterval is the longest time between a dedicated feed's keyframes.
	KeyframeInterval time.Duration
	// OnChange says that the report's Limit, Codec, Encoder or Outage has changed. It must not block.
	OnChange func()
	// Log gets a line with the report's figures every 10 seconds.
	Log *slog.Logger
}

// Report is what a subscriber is being sent, and why.
type Report struct {
	Link               send.Link
	Limit              plan.Limit
	Size               image.Point
	Feed, FPS, Bitrate int
	Codec              codec.Codec
	Encoder            string
	Rates              Rates
	// Outage says that capture or this subscriber's encoder has failed and is being retried.
	Outage bool
}

// Subscription is one consumer's stream. It is safe for concurrent use.
type Subscription struct {
	pipeline  *Pipeline
	consumer  Consumer
	onChange  func()
	log       *slog.Logger
	accepted  []codec.Codec
	dedicated bool
	// keyframeInterval is zero for keyframes only on request.
	keyframeInterval time.Duration

	// Only the scheduler uses these.
	guest      plan.Guest
	lastLogged time.Time
	meter      rateMeter
	// decoders is the report in force. The next takes effect adoptWait after adopted.
	decoders  *codec.Decoders
	adopted   time.Time
	adoptWait time.Duration

	mu            sync.Mutex
	ceiling       plan.Ceiling
	player        bool
	reported      *codec.Decoders
	wantsKeyframe bool
	report        Report
	// The consumer stays on current until next has a keyframe, so a change of feed leaves no gap.
	current, next *feed
}

// RequestKeyframe asks for a keyframe soon. A burst of requests costs one.
func (s *Subscription) RequestKeyframe() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wantsKeyframe = true
	wake.Nudge(s.pipeline.changed)
}

// SetCeiling takes the most that the consumer wants.
func (s *Subscription) SetCeiling(ceiling plan.Ceiling) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ceiling = ceiling
}

// SetDecoders takes what the consumer's page reports of its device, which is nil if it reports nothing.
func (s *Subscription) SetDecoders(decoders *codec.Decoders) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reported = decoders
}

// SetPlayer says whether the consumer plays. A watcher's link never lowers a player's video.
func (s *Subscription) SetPlayer(player bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.player = player
}

// Report returns the latest plan for the consumer.
func (s *Subscription) Report() Report {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.report
}

// Close ends the stream.
func (s *Subscription) Close() { s.pipeline.remove(s) }

// updateGuest gives the planner the consumer's wishes, and reports whether they have asked for a keyframe.
func (s *Subscription) updateGuest(usable []encoders.Encoder, now time.Time) (wantsKeyframe bool) {
	s.adoptDecoders(now)
	s.guest.Link, s.guest.Encodings = s.consumer.Link(), appendEncodings(s.guest.Encodings[:0], usable, s.accepted, s.decoders)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.guest.Ceiling, s.guest.Player = s.ceiling, s.player
	wantsKeyframe, s.wantsKeyframe = s.wantsKeyframe, false
	return wantsKeyframe
}

// adoptDecoders puts a new report in force. That may cost everyone on the feed a keyframe, so each in a row waits longer.
func (s *Subscription) adoptDecoders(now time.Time) {
	const firstWait, longestWait = 250 * time.Millisecond, 30 * time.Second
	s.mu.Lock()
	defer s.mu.Unlock()
	since := now.Sub(s.adopted)
	if s.reported == s.decoders || since < s.adoptWait {
		return
	}
	if s.adoptWait = wake.Backoff(s.adoptWait, firstWait, longestWait); since > 2*longestWait {
		s.adoptWait = firstWait
	}
	if s.decoders, s.adopted = s.reported, now; s.decoders != nil {
		s.guest.Colours = s.decoders.Colours
	}
}

// assign moves the consumer to a feed and updates their report. It returns the feed that they are on meanwhile,
// and whether they need a keyframe from the new one.
func (s *Subscription) assign(to *feed, report Report) (current *feed, moved bool) {
	s.mu.Lock()
	current, moved = s.current, to != s.next && to != s.current
	report.Outage = s.pipeline.CaptureLost() || cmp.Or(current, to).outage.active()
	report.Codec, report.Encoder = s.report.Codec, s.report.Encoder
	changed := report.Limit != s.report.Limit || report.Outage != s.report.Outage
	s.next, s.report = to, report
	s.mu.Unlock()
	if changed && s.onChange != nil {
		s.onChange()
	}
	return current, moved
}

func (s *Subscription) logIfDue(now time.Time) {
	if s.log == nil || now.Sub(s.lastLogged) < logInterval {
		return
	}
	s.lastLogged = now
	r := s.Report()
	s.log.Info("stream", "height", r.Size.Y, "fps", r.FPS, "kbps", r.Bitrate/1000, "estimate_kbps", r.Link.Rate/1000,
		"round_trip_ms", int(r.Link.RoundTrip.Milliseconds()), "loss_percent", float64(int(1000*r.Link.Loss))/10, "limit", string(r.Limit),
		"codec", string(r.Codec), "encoder", r.Encoder)
}

// takes reports whether the consumer is on a feed, or is moving to it.
func (s *Subscription) takes(f *feed) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return f == s.current || f == s.next
}

// offer passes on a frame of the consumer's feed. A feed may change codec while they are leaving it.
func (s *Subscription) offer(from *feed, frame send.VideoFrame, encoder string) {
	if !slices.Contains(s.accepted, frame.Codec) {
		return
	}
	s.mu.Lock()
	if from == s.next && frame.Keyframe {
		s.current = from
	}
	changed := from == s.current && (frame.Codec != s.report.Codec || encoder != s.report.Encoder)
	if from == s.current {
		s.report.Codec, s.report.Encoder = frame.Codec, encoder
		s.consumer.WriteVideo(frame)
	}
	s.mu.Unlock()
	if changed && s.onChange != nil {
		s.onChange()
	}
}
