package api

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/passpad/passpad/agent/internal/alerts"
	"github.com/passpad/passpad/agent/internal/control"
	"github.com/passpad/passpad/agent/internal/events"
	"github.com/passpad/passpad/agent/internal/ingress"
	"github.com/passpad/passpad/agent/internal/input"
	"github.com/passpad/passpad/agent/internal/media"
	"github.com/passpad/passpad/agent/internal/report"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/sharing"
	"github.com/passpad/passpad/agent/model"
)

// Parts are those of the host that the API reads and commands.
type Parts struct {
	Guests   *control.Guests
	Seats    *control.Seats
	Invites  *control.Invites
	Friends  *control.Friends
	Phone    *control.Phone
	Alerts   *alerts.Manager
	Rules    *control.Rules
	Settings *control.Settings
	Links    *control.Links
	Reach    *control.Reach
	Sharing  *sharing.Manager
	Blanker  *sharing.Blanker

	EndNight func()

	Report  *report.Reporter
	Picker  model.Picker
	Checkup model.Checkup // may be nil
	Room    *room.Room
	Codes   *room.Codes
	Input   *input.Router
	Media   *media.Pipeline
	Ingress *ingress.Manager
	Events  *events.Bus
}

// calls has every call behind the token. The patterns are relative to [Server.APIURL].
func (p *Parts) calls() http.Handler {
	// Each of these carries out a change, and answers with its subject as it then is.
	room, settings, links := answerWith(p.Report.Room), answerWith(p.Settings.Get), answerWith(p.Ingress.Links)
	invites, friends, bans := answerWith(p.Invites.List), answerWith(p.Friends.List), answerWith(p.Guests.Bans)
	reach, phone, alerts := answerWith(p.Ingress.Report), answerWith(p.Phone.Get), answerWith(p.Alerts.Get)

	mux := http.NewServeMux()
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /room":      room(noChange),
		"GET /events":    p.streamEvents,
		"PATCH /rules":   room(p.patchRules),
		"POST /freeze":   room(always(p.Seats.SetFrozen, true)),
		"DELETE /freeze": room(always(p.Seats.SetFrozen, false)),
		"POST /end":      p.endNight,

		"PATCH /guests/{id}":      room(p.patchGuest),
		"DELETE /guests/{id}":     room(withID(p.Guests.Remove)),
		"POST /guests/{id}/admit": room(withID(p.Guests.Admit)),
		"POST /guests/{id}/ban":   room(withID(p.Guests.Ban)),
		"GET /bans":               bans(noChange),
		"DELETE /bans/{id}":       bans(withID(p.Guests.Unban)),

		"PUT /seats/{seat}":         room(p.withSeat(p.putSeat)),
		"POST /seats/{seat}/buzz":   room(p.withSeat(p.postBuzz)),
		"POST /seats/{seat}/lock":   room(p.withSeat(func(_ *http.Request, seat int) error { return p.Seats.Lock(seat, true) })),
		"DELETE /seats/{seat}/lock": room(p.withSeat(func(_ *http.Request, seat int) error { return p.Seats.Lock(seat, false) })),
		"POST /seats/{seat}/skip":   room(p.withSeat(func(_ *http.Request, seat int) error { return p.Seats.Skip(seat) })),
		"POST /guests/{id}/skip":    room(withID(p.Seats.SkipGuest)),
		"POST /skip":                room(always(p.Seats.Skip, 0)),
		"PUT /queue/{id}":           room(withID(p.Seats.Enqueue)),
		"DELETE /queue/{id}":        room(withID(p.Seats.Dequeue)),
		"POST /queue/{id}/call":     room(withID(p.Seats.Call)),

		"GET /sources":                call(func(r *http.Request) (any, error) { return p.Picker.Sources(r.Context()) }),
		"GET /sources/{id}/thumbnail": serveImage(p.getThumbnail),
		"GET /games":                  answerWith(p.Sharing.Games)(noChange),
		"GET /preview":                serveImage(p.getPreview),
		"GET /cover":                  p.holdCover,
		"PUT /source":                 room(p.putSource),
		"PUT /game":                   room(p.putGame),
		"POST /game/raise":            room(do(p.Sharing.Raise)),
		"POST /blank":                 room(always(p.Sharing.SetBlank, true)),
		"DELETE /blank":               room(always(p.Sharing.SetBlank, false)),
		"POST /questions/{id}":        room(withID(func(id string) error { return p.Sharing.Answer(id, true) })),
		"DELETE /questions/{id}":      room(withID(func(id string) error { return p.Sharing.Answer(id, false) })),

		"GET /settings":           settings(noChange),
		"PATCH /settings":         settings(p.patchSettings),
		"GET /microphones":        call(func(*http.Request) (any, error) { return p.Settings.Microphones() }),
		"GET /microphone":         call(p.getMicrophone),
		"GET /alerts":             alerts(noChange),
		"PATCH /alerts":           alerts(p.patchAlerts),
		"GET /problems":           call(p.getProblems),
		"POST /problems/{id}/fix": call(p.fixProblem),

		"GET /links":         links(noChange),
		"POST /links/{id}":   links(withID(p.Links.Replace)),
		"GET /links/{id}/qr": serveImage(p.getQR),
		"GET /reach":         reach(noChange),
		"PUT /reach":         reach(p.putReach),
		"GET /internet":      answerWith(p.Ingress.InternetPlan)(noChange),

		"GET /invites":         invites(noChange),
		"POST /invites":        call(p.postInvite),
		"DELETE /invites":      call(func(*http.Request) (any, error) { return struct{}{}, p.Invites.VoidAll() }),
		"DELETE /invites/{id}": invites(withID(p.Invites.Void)),

		"GET /friends":         friends(noChange),
		"POST /friends":        call(p.postFriend),
		"PATCH /friends":       friends(p.patchFriends),
		"PATCH /friends/{id}":  friends(p.patchFriend),
		"DELETE /friends/{id}": friends(withID(p.Friends.Revoke)),

		"GET /phone":            phone(noChange),
		"DELETE /phone":         phone(do(p.Phone.Unpair)),
		"POST /phone/pairing":   phone(do(p.Phone.OfferPairing)),
		"DELETE /phone/pairing": phone(do(func() error { p.Room.WithdrawPairing(); return nil })),
		"GET /phone/qr":         serveImage(p.getPhoneQR),
	} {
		mux.Handle(pattern, handler)
	}
	return http.MaxBytesHandler(refuseUnknown(mux), maxCallBytes)
}

// action is the part of a call that changes something.
type action func(*http.Request) error

func answerWith[T any](read func() T) func(action) http.HandlerFunc {
	return func(act action) http.HandlerFunc {
		return call(func(r *http.Request) (any, error) {
			err := act(r)
			return read(), err
		})
	}
}

func noChange(*http.Request) error { return nil }

func do(act func() error) action {
	return func(*http.Request) error { return act() }
}

func always[T any](act func(T) error, value T) action {
	return func(*http.Request) error { return act(value) }
}

func withID(act func(id string) error) action {
	return func(r *http.Request) error { return act(r.PathValue("id")) }
}

// refuseUnknown answers a call that calls does not have in JSON, as every other refusal is.
func refuseUnknown(calls *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, pattern := calls.Handler(r); pattern != "" {
			calls.ServeHTTP(w, r)
			return
		}
		var allowed []string
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
			if _, pattern := calls.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "" {
				allowed = append(allowed, method)
			}
		}
		if len(allowed) == 0 {
			fail(w, http.StatusNotFound, fmt.Sprintf("there is no call %q: docs/api.md lists them", r.URL.Path))
			return
		}
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		fail(w, http.StatusMethodNotAllowed, fmt.Sprintf("%q takes only %s", r.URL.Path, strings.Join(allowed, " or ")))
	})
}
