package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/passpad/passpad/agent"
)

const (
	// apiTimeout is well above the time for which the API waits for the disk.
	apiTimeout = 15 * time.Second
	// maxRoomSize is far above what a room with thousands of guests takes.
	maxRoomSize = 64 << 20
)

// roomAPI calls a host's API.
type roomAPI struct{ url, token string }

// change returns [agent.ErrNotSaved] for a change that is in force, but would not survive a restart.
func (a roomAPI) change(ctx context.Context, method, path string) error {
	_, err := a.call(ctx, method, path)
	return err
}

// changeSettings is change for PATCH /settings.
func (a roomAPI) changeSettings(ctx context.Context, change agent.SettingsChange) error {
	body, _ := json.Marshal(change) // plain values
	return a.send(ctx, http.MethodPatch, "/settings", body, new(agent.Settings))
}

// call is for a call that answers with the room.
func (a roomAPI) call(ctx context.Context, method, path string) (room agent.Room, _ error) {
	err := a.send(ctx, method, path, nil, &room)
	return room, err
}

func (a roomAPI) send(ctx context.Context, method, path string, body []byte, answer any) error {
	request, err := http.NewRequestWithContext(ctx, method, a.url+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+a.token)
	reply, err := (&http.Client{Timeout: apiTimeout}).Do(request)
	if err != nil {
		return fmt.Errorf("the host stopped answering (%w). Look at its terminal", err)
	}
	defer reply.Body.Close()
	var outcome struct{ Error, Unsaved string }
	data, err := io.ReadAll(io.LimitReader(reply.Body, maxRoomSize))
	switch err := cmp.Or(err, json.Unmarshal(data, &outcome), json.Unmarshal(data, answer)); {
	case err != nil:
		return fmt.Errorf("the host's answer, %s, cannot be read: %w", reply.Status, err)
	case reply.StatusCode >= http.StatusBadRequest:
		return fmt.Errorf("the host refused: %s", outcome.Error)
	case reply.StatusCode == http.StatusAccepted:
		return unsavedError(outcome.Unsaved)
	}
	return nil
}

// unsavedError is [agent.ErrNotSaved] in the host's own words.
type unsavedError string

func (e unsavedError) Error() string { return string(e) }
func (unsavedError) Unwrap() error   { return agent.ErrNotSaved }
