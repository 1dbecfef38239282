// Package store keeps the host's key, the room's links and its guests in the state folder, so that they survive a restart.
package store

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/passpad/passpad/agent/internal/room"
)

const (
	fileName = "room.json"
	version  = 1
	// maxDowntime keeps yesterday's link from opening today's desktop.
	maxDowntime = 10 * time.Minute
)

// State is the file's content.
type State struct {
	Version int `json:"version"`
	// Scope says what the links opened: the source and the rights.
	Scope string `json:"scope"`
	// Alive is when the host was last known to run.
	Alive     time.Time `json:"alive"`
	Play      room.Code `json:"play"`
	Watch     room.Code `json:"watch"`
	Queue     room.Code `json:"queue"`
	Moderator room.Code `json:"moderator"`
	// Overlay outlives the links too, since it is written into the streamer's scenes.
	Overlay room.Code `json:"overlay"`
	// Key is the seed of the host's Ed25519 key. It outlives the links.
	Key []byte `json:"key"`
	room.Memory
	Blank bool `json:"blank,omitempty"`
	// Rules are those that were in force, and GivenRules those that the host was started with.
	Rules      *room.Rules `json:"rules,omitempty"`
	GivenRules *room.Rules `json:"given_rules,omitempty"`
	// Reach is what the streamer last chose in the console.
	Reach json.RawMessage `json:"reach,omitempty"`
}

// Resume returns the state to run with: the saved links and guests after a short break in the same scope, or
// if asked to keep them, and else new links and nobody.
func (s State) Resume(scope string, keep bool, now time.Time) State {
	stale := s.Scope != scope || now.Sub(s.Alive).Abs() > maxDowntime
	if stale && !keep || !s.Play.Valid() || !s.Watch.Valid() {
		s = State{Play: room.NewCode(), Watch: room.NewCode(), Overlay: s.Overlay, Key: s.Key, Memory: room.Memory{Bans: s.Bans}, Reach: s.Reach}
	}
	for _, code := range []*room.Code{&s.Queue, &s.Moderator, &s.Overlay} {
		if !code.Valid() {
			*code = room.NewCode()
		}
	}
	if len(s.Key) != ed25519.SeedSize {
		s.Key = make([]byte, ed25519.SeedSize)
		_, _ = rand.Read(s.Key) // never fails
	}
	s.Version, s.Scope, s.Alive = version, scope, now
	return s
}

// Load reads a state folder. One that is new gives the zero State.
func Load(dir string) (State, error) {
	path := filepath.Join(dir, fileName)
	data, err := os.ReadFile(path) //nolint:gosec // the streamer names the folder
	if errors.Is(err, fs.ErrNotExist) {
		return State{}, nil
	}
	if err != nil {
		return State{}, fmt.Errorf("cannot read the state folder: %w; choose another with --state-dir", err)
	}
	var state State
	if err := json.Unmarshal(data, &state); err != nil {
		return State{}, fmt.Errorf("%s is damaged (%w); delete it to start with new links", path, err)
	}
	if state.Version > version {
		return State{}, fmt.Errorf("%s comes from a newer passpad; upgrade, or choose another --state-dir", path)
	}
	return state, nil
}

// Save replaces the file in one step, readable by its owner alone.
func Save(dir string, state State) error {
	if err := replace(dir, state); err != nil {
		return fmt.Errorf("cannot write to the state folder: %w; make sure that it has room and is yours, or choose another with --state-dir", err)
	}
	return nil
}

func replace(dir string, state State) error {
	if err := makePrivateFolder(dir); err != nil {
		return err
	}
	file, err := createPrivate(dir)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }() // already gone after the rename
	if err := errors.Join(json.NewEncoder(file).Encode(state), file.Sync(), file.Close()); err != nil {
		return err
	}
	return rename(file.Name(), filepath.Join(dir, fileName))
}
