package api

import (
	"errors"
	"net/http"

	"github.com/passpad/passpad/agent/model"
)

func (p *Parts) postFriend(r *http.Request) (any, error) {
	var who model.NewFriend
	if err := readBody(r, &who, `{"name":"Ann"}`); err != nil {
		return nil, err
	}
	return p.Friends.Add(who)
}

func (p *Parts) patchFriend(r *http.Request) error {
	var change model.FriendChange
	if err := readBody(r, &change, `{"name":"Ann"}`); err != nil {
		return err
	}
	return p.Friends.Change(r.PathValue("id"), change)
}

func (p *Parts) patchFriends(r *http.Request) error {
	const example = `{"let_in":true}`
	var body struct {
		LetIn *bool `json:"let_in"`
	}
	if err := readBody(r, &body, example); err != nil {
		return err
	}
	if body.LetIn == nil {
		return errors.New(`"let_in" is missing: send JSON such as ` + example)
	}
	return p.Friends.LetIn(*body.LetIn)
}
