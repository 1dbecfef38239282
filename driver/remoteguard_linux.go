package driver

import (
	"errors"
	"image"
	"slices"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/typing"
)

// remoteGuard injects only what may reach a shared monitor.
//
// Wayland does not tell where the pointer is, and the streamer may have moved it. So the guard keeps a position of its own, and
// puts the pointer there before anything that depends on it.
type remoteGuard struct {
	injector Injector
	area     func() image.Rectangle
	// gain is the most pixels that one count can move the pointer. It is 0 if there is no other monitor to stray onto.
	gain func() int

	held    []uint16 // in the order of their presses
	pointer image.Point
	placed  bool // pointer has been set
}

func newRemoteGuard(injector Injector, area func() image.Rectangle, gain func() int) *remoteGuard {
	return &remoteGuard{injector: injector, area: area, gain: gain}
}

func (g *remoteGuard) inject(e remoteEvent, locked bool) error {
	area := g.area()
	if locked || area.Empty() {
		return g.releaseAll()
	}
	switch e.kind {
	case remotePress:
		return g.press(e.code, area)
	case remoteRelease:
		return g.release(e.code)
	case remoteMoveTo:
		return g.place(e.point, area)
	case remoteMoveBy:
		return g.moveBy(e.point, area)
	default:
		if err := g.reclaimPointer(area); err != nil {
			return err
		}
		return g.injector.Scroll(e.point)
	}
}

func (g *remoteGuard) holdsAny() bool { return len(g.held) > 0 }

// recheck lets go of what is held once it would no longer be let through, since a held key repeats into a lock screen too.
func (g *remoteGuard) recheck(locked bool) error {
	if locked || g.area().Empty() {
		return g.releaseAll()
	}
	return nil
}

func (g *remoteGuard) press(code uint16, area image.Rectangle) error {
	if code >= btnLeft {
		if err := g.reclaimPointer(area); err != nil {
			return err
		}
	} else if waylandShortcut(gamepad.Key(code), g.modifiers()) {
		return nil
	}
	// A press that fails may have arrived all the same.
	if !slices.Contains(g.held, code) {
		g.held = append(g.held, code)
	}
	return g.set(code, true)
}

func (g *remoteGuard) modifiers() modifiers {
	down := func(key gamepad.Key) bool { return slices.Contains(g.held, uint16(key)) }
	// Many layouts make Caps Lock a Ctrl, and the compositor's shortcuts go by the layout.
	return modifiers{ctrl: down(leftCtrlKey) || down(rightCtrlKey) || down(typing.CapsLock), alt: down(leftAltKey) || down(rightAltKey)}
}

// release counts a key as held until its release has worked.
func (g *remoteGuard) release(code uint16) error {
	at := slices.Index(g.held, code)
	if at < 0 {
		return nil
	}
	if err := g.set(code, false); err != nil {
		return err
	}
	g.held = slices.Delete(g.held, at, at+1)
	return nil
}

func (g *remoteGuard) releaseAll() (err error) {
	for _, code := range slices.Backward(slices.Clone(g.held)) {
		err = errors.Join(err, g.release(code))
	}
	return err
}

func (g *remoteGuard) set(code uint16, down bool) error {
	if code >= btnLeft {
		return g.injector.Button(code, down)
	}
	return g.injector.Key(code, down)
}

func (g *remoteGuard) position(area image.Rectangle) image.Point {
	if !g.placed {
		return area.Min.Add(area.Max).Div(2)
	}
	return clamp(g.pointer, area)
}

func (g *remoteGuard) place(p image.Point, area image.Rectangle) error {
	g.pointer, g.placed = clamp(p, area), true
	return g.injector.MoveTo(g.pointer.Sub(area.Min), area.Size())
}

func (g *remoteGuard) reclaimPointer(area image.Rectangle) error {
	if g.gain() == 0 {
		return nil
	}
	return g.place(g.position(area), area)
}

// moveBy sends every count, since a game that has captured the pointer turns by them. Each step starts where it has room,
// however much the compositor scales it, and the pointer ends one pixel further for each count.
func (g *remoteGuard) moveBy(counts image.Point, area image.Rectangle) error {
	gain := g.gain()
	if gain == 0 {
		return g.injector.MoveBy(counts)
	}
	longest := area.Size().Sub(image.Pt(1, 1)).Div(gain)
	counts = limit(counts, longest.Mul(gain))
	end := g.position(area).Add(counts)
	for counts != (image.Point{}) {
		step := limit(counts, longest)
		counts = counts.Sub(step)
		room := area.Intersect(area.Sub(step.Mul(gain)))
		if err := g.place(clamp(g.position(area), room), area); err != nil {
			return err
		}
		if err := g.injector.MoveBy(step); err != nil {
			return err
		}
	}
	return g.place(end, area)
}

// limit shortens a move to at most so much, either way, on each axis.
func limit(move, most image.Point) image.Point {
	return image.Pt(min(max(move.X, -most.X), most.X), min(max(move.Y, -most.Y), most.Y))
}

// waylandShortcut reports whether a key is withheld from a shared screen. Super and the window switcher could take the focus to
// another monitor unseen. Print is also SysRq, with which a uinput keyboard could restart the machine.
func waylandShortcut(key gamepad.Key, held modifiers) bool {
	switch key {
	case leftSuperKey, rightSuperKey, printKey:
		return true
	case tabKey, escapeKey, graveKey:
		return held.alt
	}
	return globalShortcut(key, held)
}
