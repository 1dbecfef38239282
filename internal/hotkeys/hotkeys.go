// Package hotkeys reports the streamer's Ctrl+Alt combinations, whichever program has the focus.
//
// On X11 and Windows, a [Watcher] reads raw key events and finds the combinations in them. Wayland shows a program no such events,
// so WatchWayland asks the desktop's portal to bind them, and adds a Watcher for XWayland. Both run until their context ends.
package hotkeys

import (
	"errors"
	"slices"
)

// ErrNoDesktop says that there is no desktop on which to watch for keys.
var ErrNoDesktop = errors.New("there is no display")

// Names are the keys that can follow Ctrl+Alt, beside the letters and digits. The F keys, Backspace, Delete
// and the arrows are left out because desktops act on them.
func Names() []string {
	return []string{"space", "pause", "insert", "home", "end", "pageup", "pagedown"}
}

// Shortcut is a combination to ask a desktop for.
type Shortcut struct {
	// Name is one word for what it does. Description is for the desktop's dialog.
	Name, Description string
	// Key goes with Ctrl and Alt: a lower-case letter, a digit or one of [Names].
	Key string
}

// Coverage says how far the shortcuts work on a desktop that has to grant them.
type Coverage struct {
	// Triggers holds, by key, the desktop's words for each shortcut that works whatever is in front.
	Triggers map[string]string
	// Cause says why the others do not. It is nil if there are none.
	Cause error
	// XWayland says that those work while an X11 window is in front.
	XWayland bool
}

const keyCtrl, keyAlt = "ctrl", "alt"

// keyStroke is a key going down or up.
type keyStroke struct {
	code uint32
	name string // by the layout; "" for a key of no interest
	down bool
	// injected says that a program sent it, as passpad does for a guest.
	injected bool
}

// comboDetector finds the keys that are pressed under Ctrl and Alt, whatever else is held or locked. Real keyboards and
// injected keys are followed apart, so that a guest can neither complete nor spoil the streamer's combination.
type comboDetector struct{ modifiers []keyStroke }

// complete reports whether this stroke makes a combination.
func (c *comboDetector) complete(stroke keyStroke) bool {
	c.modifiers = slices.DeleteFunc(c.modifiers, func(held keyStroke) bool {
		return held.code == stroke.code && held.injected == stroke.injected
	})
	if !stroke.down || stroke.name == "" {
		return false
	}
	if stroke.name == keyCtrl || stroke.name == keyAlt {
		c.modifiers = append(c.modifiers, stroke)
		return false
	}
	return c.holds(keyCtrl, stroke.injected) && c.holds(keyAlt, stroke.injected)
}

func (c *comboDetector) holds(name string, injected bool) bool {
	return slices.ContainsFunc(c.modifiers, func(held keyStroke) bool { return held.name == name && held.injected == injected })
}
