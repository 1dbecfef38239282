package gdi

import (
	"image"
	"time"

	"github.com/passpad/passpad/capture/internal/grab"
	"github.com/passpad/passpad/internal/popup"
	"github.com/passpad/passpad/internal/win/hwnd"
)

// Popups has a window's own pop-ups draw themselves, since no capture of the window includes them. It never reads the screen.
type Popups struct {
	Window Window
	// Interval is how often they are looked at.
	Interval time.Duration

	next   time.Time
	open   popup.List
	layers [popup.Max]popupLayer
}

type popupLayer struct {
	newest, spare canvas
	shown         image.Rectangle // in the frame
}

// Poll returns what has changed, in the frame's pixels.
func (p *Popups) Poll(at grab.Place, now time.Time) (damage image.Rectangle) {
	if now.Before(p.next) {
		return damage
	}
	p.next, p.open = now.Add(p.Interval), hwnd.Popups(p.Window.handle(), at.Area)
	for i := range p.layers {
		layer, shown := &p.layers[i], image.Rectangle{}
		if i < len(p.open) && layer.print(p.open[i]) {
			shown = p.open[i].Shown.Sub(at.Area.Min)
		}
		if shown != layer.shown || !shown.Empty() && !layer.newest.Changes(layer.spare.Bitmap).Empty() {
			damage, layer.shown = damage.Union(layer.shown).Union(shown), shown
		}
	}
	return damage
}

func (l *popupLayer) print(p popup.Popup) (drew bool) {
	if succeeds(isHungAppWindow, uintptr(p.ID)) || l.spare.resize(p.Shown.Size()) != nil {
		return false
	}
	clear(l.spare.Pix)
	drew = succeeds(printWindow, uintptr(p.ID), l.spare.dc, printFullContent)
	call(gdiFlush)
	l.newest, l.spare = l.spare, l.newest
	return drew
}

// DrawOver puts them on a frame, as they were at the last Poll.
func (p *Popups) DrawOver(frame grab.Bitmap) {
	for i := range p.layers {
		if layer := &p.layers[i]; !layer.shown.Empty() {
			frame.Draw(layer.newest.Bitmap, layer.shown.Min, false)
		}
	}
}

// Open lists them, as they were at the last Poll.
func (p *Popups) Open() popup.List { return p.open }

// Close frees their memory, until the next Poll.
func (p *Popups) Close() {
	for i := range p.layers {
		p.layers[i].newest.close()
		p.layers[i].spare.close()
	}
	*p = Popups{Window: p.Window, Interval: p.Interval}
}
