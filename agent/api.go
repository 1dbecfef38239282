package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/passpad/passpad/agent/internal/console"
	"github.com/passpad/passpad/haptics"
)

const maxCallBytes = 4 << 10

func (h *Host) apiRoutes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /room", h.call(func(*http.Request) error { return nil }))
	mux.Handle("PATCH /guests/{id}", h.call(h.patchGuest))
	mux.Handle("PUT /seats/{seat}", h.call(h.putSeat))
	mux.Handle("POST /seats/{seat}/buzz", h.call(h.postBuzz))
	mux.HandleFunc("GET /links", func(w http.ResponseWriter, _ *http.Request) { console.Reply(w, http.StatusOK, h.Links()) })
	mux.HandleFunc("POST /links/{link}", h.postLink)
	return mux
}

// call answers with the room as it then is, or with why the call was refused.
func (h *Host) call(act func(*http.Request) error) http.Handler {
	return http.MaxBytesHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch err := act(r); {
		case err == nil:
			console.Reply(w, http.StatusOK, h.Room())
		case errors.Is(err, ErrNoGuest), errors.Is(err, ErrNoSeat):
			console.Fail(w, http.StatusNotFound, err.Error())
		default:
			console.Fail(w, http.StatusBadRequest, err.Error())
		}
	}), maxCallBytes)
}

// readBody refuses unknown fields, so that a misspelt one is not silently without effect.
func readBody(r *http.Request, into any, example string) error {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("cannot read the body (%w): send JSON such as %s", err, example)
	}
	return nil
}

func seatIn(r *http.Request) (int, error) {
	seat, err := strconv.Atoi(r.PathValue("seat"))
	if err != nil {
		return 0, fmt.Errorf("%w: seats are numbers, from 1", ErrNoSeat)
	}
	return seat, nil
}

func (h *Host) postLink(w http.ResponseWriter, r *http.Request) {
	if err := h.ReplaceLink(r.PathValue("link")); err != nil {
		console.Fail(w, http.StatusNotFound, err.Error())
		return
	}
	console.Reply(w, http.StatusOK, h.Links())
}

func (h *Host) patchGuest(r *http.Request) error {
	const example = `{"rights":["pad"]}`
	var body struct{ Rights *Rights }
	if err := readBody(r, &body, example); err != nil {
		return err
	}
	if body.Rights == nil {
		return errors.New("the body names nothing to change: send JSON such as " + example)
	}
	return h.SetRights(r.PathValue("id"), *body.Rights)
}

func (h *Host) putSeat(r *http.Request) error {
	const example = `{"guest":"ID"}, with "" to free the seat`
	var body struct{ Guest *string }
	seat, err := seatIn(r)
	if err = errors.Join(err, readBody(r, &body, example)); err != nil {
		return err
	}
	if body.Guest == nil {
		return errors.New("the body names no guest: send JSON such as " + example)
	}
	return h.GiveSeat(seat, *body.Guest)
}

func (h *Host) postBuzz(r *http.Request) error {
	body := struct {
		Strong, Weak float64
		MS           int32
	}{MS: 500}
	seat, err := seatIn(r)
	if err = errors.Join(err, readBody(r, &body, `{"strong":1,"weak":0,"ms":500}`)); err != nil {
		return err
	}
	if min(body.Strong, body.Weak) < 0 || max(body.Strong, body.Weak) > 1 {
		return errors.New("strong and weak each run from 0 to 1")
	}
	level := func(share float64) uint16 { return uint16(math.Round(share * math.MaxUint16)) }
	return h.Buzz(seat, haptics.Motors{Strong: level(body.Strong), Weak: level(body.Weak)}, time.Duration(body.MS)*time.Millisecond)
}
