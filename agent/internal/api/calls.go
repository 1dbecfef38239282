package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/passpad/passpad/agent/model"
)

// endNight sends its whole answer first, since the host's end closes the connection.
func (p *Parts) endNight(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", strconv.Itoa(len("{}\n")))
	reply(w, http.StatusOK, struct{}{})
	_ = http.NewResponseController(w).Flush() // fails only if the caller has gone
	p.EndNight()
}

func (p *Parts) patchRules(r *http.Request) error {
	const example = `{"turn_seconds":300}. GET /room shows the rules' names and forms`
	var fields map[string]json.RawMessage
	if err := readBody(r, &fields, example); err != nil {
		return err
	}
	var named []string
	for name, value := range fields {
		if string(value) != "null" {
			named = append(named, strings.ToLower(name))
		}
	}
	body, _ := json.Marshal(fields) // it has just been read
	return p.Rules.Change(named, func(rules *model.Rules) error {
		if err := decodeObject(body, rules); err != nil {
			return fmt.Errorf("%w: send JSON such as %s", err, example)
		}
		return nil
	})
}

func (p *Parts) putSource(r *http.Request) error {
	body := struct {
		ID         string
		Sound      bool
		KeepRights *bool `json:"keep_rights"`
	}{Sound: true}
	if err := readBody(r, &body, `{"id":"screen:1"}`); err != nil {
		return err
	}
	return p.Sharing.Share(model.Sharing{ID: body.ID, Muted: !body.Sound, KeepRights: body.KeepRights})
}

func (p *Parts) putGame(r *http.Request) error {
	var body struct{ Name string }
	if err := readBody(r, &body, `{"name":"SuperTux"}`); err != nil {
		return err
	}
	return p.Sharing.SetGame(body.Name)
}

func (p *Parts) postInvite(r *http.Request) (any, error) {
	var invitee model.Invitee
	if err := readBody(r, &invitee, `{"name":"Viewer 7","outside_id":"chat:7"}`); err != nil {
		return nil, err
	}
	return p.Invites.Create(invitee)
}

func (p *Parts) putReach(r *http.Request) error {
	var body struct {
		model.Reach
		HideIP *bool `json:"hide_ip"`
	}
	if err := readBody(r, &body, `{"upnp":true}`); err != nil {
		return err
	}
	return p.Reach.Set(r.Context(), body.Reach, body.HideIP)
}

func (p *Parts) patchAlerts(r *http.Request) error {
	var body struct{ Chime, Notices *bool }
	if err := readBody(r, &body, `{"chime":false}`); err != nil {
		return err
	}
	return p.Alerts.Change(body.Chime, body.Notices)
}

func (p *Parts) getProblems(r *http.Request) (any, error) {
	problems := []model.Problem{}
	if p.Checkup != nil {
		problems = append(problems, p.Checkup.Problems(r.Context())...)
	}
	return problems, nil
}

func (p *Parts) fixProblem(r *http.Request) (any, error) {
	if p.Checkup == nil {
		return nil, errors.New("this host has no problems that it can fix")
	}
	if err := p.Checkup.Fix(r.Context(), r.PathValue("id")); err != nil {
		return nil, err
	}
	return p.getProblems(r)
}
