package capture

import (
	"context"
	"sync"
	"time"

	"github.com/passpad/passpad/capture/internal/d3d"
	"github.com/passpad/passpad/capture/internal/gdi"
	"github.com/passpad/passpad/capture/internal/grab"
	"github.com/passpad/passpad/internal/win/com"
	"github.com/passpad/passpad/internal/win/hwnd"
)

type windowSource struct {
	handle gdi.Window
	pid    int
	warned *sync.Once
}

func newWindowSource(w Window) windowSource {
	return windowSource{gdi.Window(w.ID), w.PID, new(sync.Once)}
}

// Pictures captures a window itself and its own pop-ups, whatever covers them. The stream fails once the window is minimised or
// closed, or if it is in exclusive fullscreen and may not be all that its monitor shows.
func (*Desktop) Pictures(w Window) PictureSource { return newWindowSource(w) }

// Glimpse is [Desktop.Pictures] for a preview that only the streamer sees. It does not make Windows flash a border around
// the window, but some games come out black.
func (d *Desktop) Glimpse(w Window) PictureSource {
	methods := d.Methods(w)
	return methods[len(methods)-1]
}

func (s windowSource) StreamPictures(ctx context.Context, fps int, sink PictureSink) error {
	return streamOnThread(ctx, fps, sink, sharedWindow{
		own: s.target(fps), duplicate: duplication, stance: s.stance, overlaid: s.handle.Overlaid, warned: s.warned,
		exclusive: func(monitor string) bool { return d3d.Exclusive(com.Windows(), monitor) },
	}.stream)
}

func (s windowSource) target(fps int) target {
	pointer := gdi.Pointer{Fallback: arrow}
	popups := &gdi.Popups{Window: s.handle, Interval: time.Second / time.Duration(fps)}
	return target{candidates: windowCandidates(s.handle, fps), locate: s.locate, popups: popups, pointer: func(at grab.Place) grab.Pointer {
		p, tip := pointer.Read()
		under := gdi.Window(hwnd.At(tip))
		over, onPopup := popups.Open().Find(uint64(under))
		if !tip.Add(over.Shift()).In(at.Area) || under != s.handle && !onPopup {
			return grab.Pointer{}
		}
		p.At = p.At.Add(over.Shift()).Sub(at.Area.Min)
		return p
	}}
}

func (s windowSource) showing() bool { return s.handle.PID() == s.pid && s.handle.Showing() }

func (s windowSource) locate() (grab.Place, error) {
	at := s.handle.Place()
	switch size := at.Area.Size(); {
	case !s.showing():
		return at, errWindowHidden
	case gdi.SecureDesktopShowing():
		return at, errSecureDesktop
	case !capturable(size):
		return at, errWindowSize(size)
	}
	return at, nil
}

func (s windowSource) stance() stance {
	monitor := s.handle.Monitor().Place()
	if monitor.Area.Empty() || !s.showing() {
		return stance{monitor: monitor}
	}
	return stance{monitor: monitor, front: s.handle.Focused(), covers: monitor.Area.In(s.handle.Place().Area)}
}
