package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/alecthomas/kong"

	"github.com/passpad/passpad/agent"
)

// These commands do what the global keys do, for a desktop that gives passpad none.
type (
	freezeCommand struct{ runningHost }
	resumeCommand struct{ runningHost }
	admitCommand  struct{ runningHost }
	skipCommand   struct{ runningHost }
	blankCommand  struct {
		runningHost
		State string `arg:"" optional:"" enum:"toggle,on,off" default:"toggle" help:"on hides them, and off brings them back. Without either, they change over."`
	}
	muteCommand struct {
		runningHost
		State string `arg:"" optional:"" enum:"toggle,on,off" default:"toggle" help:"on mutes it, and off unmutes it. Without either, it changes over."`
	}
)

func (c *freezeCommand) Run(ctx context.Context, command *kong.Context) error {
	return c.order(command, func(api roomAPI) (string, error) {
		return "Guests' input is stopped.", api.change(ctx, http.MethodPost, "/freeze")
	})
}

func (c *resumeCommand) Run(ctx context.Context, command *kong.Context) error {
	return c.order(command, func(api roomAPI) (string, error) {
		return "The freeze is over.", api.change(ctx, http.MethodDelete, "/freeze")
	})
}

func (c *blankCommand) Run(ctx context.Context, command *kong.Context) error {
	return c.order(command, func(api roomAPI) (string, error) {
		hide := c.State == "on"
		if c.State == "toggle" {
			room, err := api.call(ctx, http.MethodGet, "/room")
			if err != nil {
				return "", err
			}
			hide = !room.Blank
		}
		if hide {
			return "Picture and sound are hidden.", api.change(ctx, http.MethodPost, "/blank")
		}
		return "Picture and sound are back.", api.change(ctx, http.MethodDelete, "/blank")
	})
}

func (c *muteCommand) Run(ctx context.Context, command *kong.Context) error {
	return c.order(command, func(api roomAPI) (string, error) {
		room, err := api.call(ctx, http.MethodGet, "/room")
		switch {
		case err != nil:
			return "", err
		case !room.Microphone && !room.MicrophoneMuted:
			return "", errMicrophoneOff
		case c.State == "on" || c.State == "toggle" && room.Microphone:
			return "The microphone is muted.", api.changeSettings(ctx, agent.SettingsChange{MicMuted: new(true)})
		}
		return "The microphone is live.", api.changeSettings(ctx, agent.SettingsChange{MicMuted: new(false)})
	})
}

func (c *admitCommand) Run(ctx context.Context, command *kong.Context) error {
	return c.order(command, func(api roomAPI) (string, error) {
		room, err := api.call(ctx, http.MethodGet, "/room")
		if err != nil {
			return "", err
		}
		if len(room.Knocking) == 0 {
			return "", errors.New("nobody is knocking")
		}
		first := room.Knocking[0]
		return fmt.Sprintf("Admitted %q.", first.Name), api.change(ctx, http.MethodPost, "/guests/"+first.ID+"/admit")
	})
}

func (c *skipCommand) Run(ctx context.Context, command *kong.Context) error {
	return c.order(command, func(api roomAPI) (string, error) {
		return "The next guest in the queue, if there is one, is called.", api.change(ctx, http.MethodPost, "/skip")
	})
}

// order finds the host, acts on it, and prints what was done.
func (h runningHost) order(command *kong.Context, act func(roomAPI) (done string, err error)) error {
	ready, err := h.find(command.Model)
	if err != nil {
		return err
	}
	done, err := act(roomAPI{ready.API, ready.Token})
	if errors.Is(err, agent.ErrNotSaved) {
		fmt.Fprintf(command.Stderr, "Warning: it worked, but %v.\n", err)
	} else if err != nil {
		return err
	}
	_, err = fmt.Println(done)
	return err
}
