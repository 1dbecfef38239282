package platform

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/internal/portal"
	"github.com/passpad/passpad/internal/wake"
)

var errNotGranted = errors.New("the desktop has not handed over its picture")

// portalSource is a monitor or a window that the ScreenCast portal hands over. It carries out what its [permission] decides.
type portalSource struct {
	areaTracker
	bus    *portal.Kept
	kind   portal.SourceType
	place  string
	tokens tokens

	wantsInput atomic.Pointer[bool] // nil until told
	told       chan struct{}
	again      chan struct{}
	monitors   monitors
	cast       atomic.Pointer[portal.Cast] // the video's, while it is granted

	// These belong to Watch's goroutine. Requests reach it through updates.
	permission permission
	updates    chan func()
	requests   sync.WaitGroup
	// whileVideo ends with the video's request, and so ends the input's.
	whileVideo context.Context
	openInput  func() Input
	// pipeWireLost lasts from the end of a cast by that cause until the next is granted.
	pipeWireLost bool
}

var _ Asker = (*portalSource)(nil)

func newPortalSource(bus *portal.Kept, kind portal.SourceType, place string, tokens tokens) *portalSource {
	s := &portalSource{
		bus: bus, kind: kind, place: place, tokens: tokens, permission: permission{isWindow: kind == portal.Window},
		told: make(chan struct{}, 1), again: make(chan struct{}, 1), updates: make(chan func()),
	}
	s.source = castVideo{&s.cast}
	return s
}

func (s *portalSource) Place() string             { return s.place }
func (s *portalSource) InitialState() ScreenState { return s.permission.state() }
func (s *portalSource) OpenInput() Input          { return s.openInput() }
func (s *portalSource) AskAgain()                 { wake.Nudge(s.again) }
func (s *portalSource) StayStopped()              { s.permission.endVideo(explainStop(s.kind), true) }

func (s *portalSource) WantInput(wanted bool) {
	if was := s.wantsInput.Swap(&wanted); was == nil || *was != wanted {
		wake.Nudge(s.told)
	}
}

func (s *portalSource) Watch(ctx context.Context, report func(ScreenState)) {
	defer s.requests.Wait()
	if s.kind == portal.Monitor {
		s.requests.Go(func() { s.monitors.follow(ctx) })
	}
	for {
		switch video, input := s.permission.next(); {
		case video:
			s.requestVideo(ctx)
		case input:
			s.requestInput()
		}
		report(s.permission.state())
		select {
		case <-ctx.Done():
			return
		case <-s.told:
			s.permission.want(*s.wantsInput.Load())
		case <-s.again:
			// The desktop would match the token with any window of a similar title.
			if s.kind == portal.Window && s.permission.video.step == ended {
				s.tokens.put(false, "")
			}
			s.permission.askAgain()
		case update := <-s.updates:
			update()
		}
	}
}

// update has Watch's goroutine make a change, unless ctx has ended by then.
func (s *portalSource) update(ctx context.Context, change func()) {
	select {
	case s.updates <- func() {
		if ctx.Err() == nil {
			change()
		}
	}:
	case <-ctx.Done():
	}
}

func (s *portalSource) requestVideo(ctx context.Context) {
	ctx, end := context.WithCancel(ctx)
	s.whileVideo = ctx
	// Where a dialog is due anyway, one serves for both. Otherwise the picture need not wait for the input's.
	withInput := s.kind == portal.Monitor && s.permission.wantsInput && s.tokens.get(false) == ""
	request := castRequest{bus: s.bus, kind: s.kind, input: withInput, tokens: s.tokens, pipeWireLost: s.pipeWireLost}
	s.requests.Go(func() {
		err := request.hold(ctx, func(why string) { s.update(ctx, func() { s.permission.video.why = why }) },
			func(cast *portal.Cast, askedForInput bool) error {
				s.update(ctx, func() {
					s.cast.Store(cast)
					s.pipeWireLost = false
					if s.permission.video = (grant{step: granted}); askedForInput {
						s.grantInput(cast)
					}
				})
				return nil
			})
		s.update(ctx, func() {
			end()
			s.cast.Store(nil)
			s.pipeWireLost = s.pipeWireLost || errors.Is(err, errPipeWireLost)
			s.permission.endVideo(explainVideoEnd(s.kind, err), err == nil)
		})
	})
}

func (s *portalSource) grantInput(cast *portal.Cast) {
	if s.permission.input = (grant{ended, inputNotAllowed}); cast.Input {
		s.permission.input, s.openInput = grant{step: granted}, func() Input { return openPortalInput(cast, s.area, &s.monitors) }
	}
}

func (s *portalSource) requestInput() {
	ctx, video := s.whileVideo, s.cast.Load()
	s.requests.Go(func() {
		var err error
		if conn, _ := s.bus.Conn(ctx); conn != nil && conn.TakesInput(ctx) {
			err = s.holdPortalInput(ctx, video)
		} else if err = CheckUinput(ctx); err == nil {
			s.update(ctx, func() {
				s.permission.input, s.openInput = grant{step: granted}, func() Input { return openUinput(video, s.area, &s.monitors) }
			})
			return
		}
		s.update(ctx, func() { s.permission.input = grant{ended, explainInputEnd(err)} })
	})
}

// holdPortalInput asks for a cast of its own, since the portal places the pointer only within one of the same session.
func (s *portalSource) holdPortalInput(ctx context.Context, video *portal.Cast) error {
	request := castRequest{bus: s.bus, kind: portal.Monitor, input: true, inputFor: video, tokens: s.tokens}
	return request.hold(ctx, func(why string) { s.update(ctx, func() { s.permission.input.why = why }) },
		func(cast *portal.Cast, _ bool) error {
			if !cast.Input {
				return errInputNotAllowed
			}
			s.update(ctx, func() { s.grantInput(cast) })
			return nil
		})
}

// castVideo is the video of whichever cast is granted now.
type castVideo struct{ cast *atomic.Pointer[portal.Cast] }

func (v castVideo) StreamPictures(ctx context.Context, fps int, sink capture.PictureSink) error {
	cast := v.cast.Load()
	if cast == nil {
		return errNotGranted
	}
	return capture.PortalVideo(cast.Node, cast.OpenPipeWire).StreamPictures(ctx, fps, sink)
}
