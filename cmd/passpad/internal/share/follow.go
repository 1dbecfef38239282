package share

import (
	"context"
	"time"

	"github.com/passpad/passpad/capture"
	"github.com/passpad/passpad/driver"
)

const (
	// lookInterval catches what the desktop does not announce, such as a new title.
	lookInterval = 500 * time.Millisecond
	// lookRest keeps a busy desktop from taking a whole core.
	lookRest = 5 * time.Millisecond
)

// seeker knows one program among all that are running.
type seeker interface {
	// seek returns the window to share, or the zero one. last is the latest that it returned.
	seek(windows []capture.Window, last capture.Window) capture.Window
	// plays reports whether a process's sound is the program's. It is called from any goroutine.
	plays(pid int) bool
}

// follow keeps a choice's picture, keys and focus on its program's window, until ctx ends. It closes the desktop.
func (s *Share) follow(ctx context.Context, c *choice, desktop *capture.Desktop) {
	defer func() { desktop.Close() }()
	ticker := time.NewTicker(lookInterval)
	defer ticker.Stop()
	var last, shown capture.Window
	for {
		windows, lost := desktop.Windows() // a display that is lost has none
		w := c.seeker.seek(windows, last)
		if w.ID != 0 {
			last = w
		}
		if !w.Showing {
			w = capture.Window{}
		}
		if !same(w, shown) {
			shown = w
			s.change(c, func() { s.setFocused(false) })
			s.showWindow(c, desktop, w)
		}
		s.change(c, func() { s.setFocused(w.Focused) })
		if lost != nil {
			if restarted, err := capture.OpenDesktop(""); err == nil {
				desktop.Close()
				desktop = restarted
			}
		}
		time.Sleep(lookRest)
		select {
		case <-ctx.Done():
			return
		case <-desktop.Changed():
		case <-ticker.C:
		}
	}
}

func (s *Share) showWindow(c *choice, desktop *capture.Desktop, w capture.Window) {
	var pictures capture.PictureSource
	var keys devices
	if w.ID != 0 {
		pictures = desktop.Pictures(w)
		keys = openWindowDevices(driver.Target{Window: w.ID, PID: w.PID})
	}
	s.change(c, func() {
		s.pictures.set(pictures)
		keys = s.desk.swap(keys)
	})
	keys.close()
}
