package agent

import (
	"context"
	"errors"
	"image"

	"github.com/passpad/passpad/internal/wake"
)

// Source is something that can be shared.
type Source struct {
	// ID is such as "screen:1".
	ID    string `json:"id"`
	Title string `json:"title"`
	// WholeScreen says that guests see the desktop, and that their keys and mouse can reach all of it.
	WholeScreen bool `json:"whole_screen"`
	// Identity names it across restarts, if ID does not. Saved links are reused only for the same one.
	Identity string `json:"-"`
}

// Picker lets the streamer change what a [Config]'s pictures, sound and devices lead to.
// Its methods are called from any goroutine.
type Picker interface {
	// Sources lists what can be shared now.
	Sources(context.Context) ([]Source, error)
	// Thumbnail is a picture of one, for the streamer's own eyes.
	Thumbnail(ctx context.Context, id string) (image.Image, error)
	// Choose shares one from now on. If it fails, it leaves the old source in place.
	Choose(id string) (Source, error)
}

var errNoPicker = errors.New("this host has one source, and it cannot be changed")

// ChooseSource shares another of the [Picker]'s sources, with the same links and guests.
func (h *Host) ChooseSource(id string) error {
	if h.cfg.Picker == nil {
		return errNoPicker
	}
	h.choosing.Lock()
	defer h.choosing.Unlock()
	source, err := h.cfg.Picker.Choose(id)
	if err != nil {
		return err
	}
	h.source.Store(&source)
	h.events.post(SourceEvent{source})
	wake.Nudge(h.unsaved)
	return nil
}
