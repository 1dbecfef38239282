package api

import (
	"context"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"net/http"
	"strings"
	"time"

	"github.com/skip2/go-qrcode"

	"github.com/passpad/passpad/agent/model"
)

const (
	previewWidth = 640
	previewWait  = 3 * time.Second
	qrModule     = 8
)

// serveImage answers with a JPEG, or with a PNG for a drawing.
func serveImage(draw func(*http.Request) (image.Image, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		drawn, err := draw(r)
		if err != nil {
			refuse(w, err)
			return
		}
		// Writing fails only if the caller has gone.
		if _, isDrawing := drawn.(*image.Paletted); isDrawing {
			w.Header().Set("Content-Type", "image/png")
			_ = png.Encode(w, drawn)
		} else {
			w.Header().Set("Content-Type", "image/jpeg")
			_ = jpeg.Encode(w, drawn, nil)
		}
	}
}

func (p *Parts) getPreview(r *http.Request) (image.Image, error) {
	ctx, stop := context.WithTimeout(r.Context(), previewWait)
	defer stop()
	return p.Media.Preview(ctx, previewWidth)
}

func (p *Parts) getThumbnail(r *http.Request) (image.Image, error) {
	return p.Picker.Thumbnail(r.Context(), r.PathValue("id"))
}

func (p *Parts) getQR(r *http.Request) (image.Image, error) {
	links, name := p.Ingress.Links(), r.PathValue("id")
	link := map[string]string{
		"play": links.Play, "watch": links.Watch, "queue": links.Queue,
		"moderator": links.Moderator, "local_play": links.LocalPlay, "local_watch": links.LocalWatch,
	}[name]
	if link == "" {
		return nil, fmt.Errorf("%w as %q for a phone to open", model.ErrNoLink, name)
	}
	if r.URL.Query().Has("pad") {
		link = strings.Replace(link, "#", "?pad#", 1)
	}
	return drawQR(link)
}

func (p *Parts) getPhoneQR(*http.Request) (image.Image, error) {
	link := p.Phone.Get().URL
	if link == "" {
		return nil, fmt.Errorf("%w for a phone: POST /phone/pairing makes one", model.ErrNoLink)
	}
	return drawQR(link)
}

func drawQR(link string) (image.Image, error) {
	code, err := qrcode.New(link, qrcode.Medium)
	if err != nil {
		return nil, err
	}
	return code.Image(-qrModule), nil
}
