package hotkeys

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/passpad/passpad/internal/win/rawkeys"
	"github.com/passpad/passpad/internal/win/sendinput"
)

// longestRepeatGap is more than the longest that Windows can be set to wait before it repeats a key.
const longestRepeatGap = 1100 * time.Millisecond

const vkControl, vkAlt = 0x11, 0x12

var virtualKeyNames = map[uint16]string{
	vkControl: keyCtrl, vkAlt: keyAlt,
	' ': "space", 0x13: "pause", 0x2d: "insert", 0x24: "home", 0x23: "end", 0x21: "pageup", 0x22: "pagedown",
	0x03: "pause", // which is Break under Ctrl
}

// Watcher watches the desktop for Ctrl+Alt combinations. It reads Raw Input, which comes whatever is in front, and
// neither delays a key nor takes it away from the game.
type Watcher struct{ keys *rawkeys.Reader }

// Open starts to read keys. A process can have only one watcher.
func Open() (*Watcher, error) {
	keys, err := rawkeys.Open()
	if err != nil {
		return nil, fmt.Errorf("this desktop does not report keys (%w); use the console", err)
	}
	return &Watcher{keys}, nil
}

// Caveat says when the keys go unseen on this desktop, or is empty.
func (*Watcher) Caveat() string {
	if rawkeys.SeesEveryProgram() {
		return ""
	}
	return "the global keys go unseen while a program that runs as administrator is in front, unless passpad runs so too"
}

// Watch calls pressed once for each key that goes down under Ctrl and Alt: with a lower-case letter, a digit or one
// of [Names]. It returns nil once ctx ends, and cannot be called again.
func (w *Watcher) Watch(ctx context.Context, pressed func(key string)) error {
	defer w.Close()
	defer context.AfterFunc(ctx, w.keys.Close)()
	follower := rawKeyDetector{isDown: sendinput.IsDown}
	for key := range w.keys.Keys() {
		if name, ok := follower.complete(key, time.Now()); ok {
			pressed(name)
		}
	}
	return nil
}

// Close stops the gathering.
func (w *Watcher) Close() error {
	w.keys.Close()
	return nil
}

// rawKeyDetector finds combinations in Raw Input.
type rawKeyDetector struct {
	isDown func(virtualKey uint16) bool
	combos comboDetector
	last   rawkeys.Key
	lastAt time.Time
}

func (f *rawKeyDetector) complete(key rawkeys.Key, now time.Time) (name string, ok bool) {
	// The right Alt is AltGr in many layouts, where it comes with a Ctrl and types letters.
	if key.Extra == sendinput.Mark || key.Virtual == vkAlt && key.Extended {
		return "", false
	}
	idle := now.Sub(f.lastAt) > longestRepeatGap
	repeated := key == f.last && !idle
	if f.last, f.lastAt = key, now; repeated {
		return "", false
	}
	if idle {
		// Releases go unseen behind the lock screen, so after Ctrl+Alt+Delete both would stay down.
		f.combos.modifiers = slices.DeleteFunc(f.combos.modifiers, func(held keyStroke) bool { return !f.isDown(uint16(held.code)) })
	}
	stroke := keyStroke{code: uint32(key.Virtual), name: virtualKeyNames[key.Virtual], down: key.Down, injected: key.Injected}
	switch {
	case key.Extended:
		stroke.code |= 1 << 16 // tells the two Ctrl keys apart
	case 'A' <= key.Virtual && key.Virtual <= 'Z':
		stroke.name = string(rune(key.Virtual - 'A' + 'a'))
	case '0' <= key.Virtual && key.Virtual <= '9':
		stroke.name = string(rune(key.Virtual))
	}
	return stroke.name, f.combos.complete(stroke)
}
