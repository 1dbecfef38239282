package api

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/passpad/passpad/agent/model"
	"github.com/passpad/passpad/haptics"
)

func (p *Parts) withSeat(act func(*http.Request, int) error) action {
	return func(r *http.Request) error {
		seat, err := strconv.Atoi(r.PathValue("seat"))
		if err != nil {
			return fmt.Errorf("%w: seats are numbers, from 1", model.ErrNoSeat)
		}
		if err := p.Room.CheckSeat(seat); err != nil {
			return err
		}
		return act(r, seat)
	}
}

func (p *Parts) patchGuest(r *http.Request) error {
	const example = `{"rights":["pad"]}`
	var change model.GuestChange
	if err := readBody(r, &change, example); err != nil {
		return err
	}
	if change == (model.GuestChange{}) {
		return errors.New("the body names nothing to change: send JSON such as " + example)
	}
	return p.Guests.Change(r.PathValue("id"), change)
}

func (p *Parts) putSeat(r *http.Request, seat int) error {
	const example = `{"guest":"ID"}, with "" to free the seat`
	var body struct{ Guest *string }
	if err := readBody(r, &body, example); err != nil {
		return err
	}
	if body.Guest == nil {
		return errors.New("the body names no guest: send JSON such as " + example)
	}
	return p.Seats.Give(seat, *body.Guest)
}

func (p *Parts) postBuzz(r *http.Request, seat int) error {
	body := struct {
		Strong, Weak float64
		MS           int32
	}{MS: 500}
	if err := readBody(r, &body, `{"strong":1,"weak":0,"ms":500}`); err != nil {
		return err
	}
	if min(body.Strong, body.Weak) < 0 || max(body.Strong, body.Weak) > 1 {
		return errors.New("strong and weak each run from 0 to 1")
	}
	level := func(share float64) uint16 { return uint16(math.Round(share * math.MaxUint16)) }
	return p.Seats.Buzz(seat, haptics.Motors{Strong: level(body.Strong), Weak: level(body.Weak)}, time.Duration(body.MS)*time.Millisecond)
}
