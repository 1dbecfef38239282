package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/agent/model"
	"github.com/passpad/passpad/cmd/passpad/internal/system"
	"github.com/passpad/passpad/encode"
	"github.com/passpad/passpad/internal/settings"
)

// flagVars are the values that the flags' tags refer to.
var flagVars = kong.Vars{
	"state_dir":         system.StateHelp,
	"config_file":       system.ConfigHelp,
	"fps":               strconv.Itoa(settings.FPS.Default),
	"min_height":        strconv.Itoa(settings.MinHeight.Default),
	"max_bitrate":       megabits(settings.MaxBitrate.Default),
	"seats":             strconv.Itoa(settings.Seats.Default),
	"away_time":         (time.Duration(settings.AwayTime.Default) * time.Millisecond).String(),
	"audience_bitrate":  megabits(settings.AudienceBitrate.Default),
	"direct_watchers":   strconv.Itoa(settings.DirectWatchers.Default),
	"max_rooms":         strconv.Itoa(settings.HubRooms.Default),
	"relay_allocations": strconv.Itoa(settings.RelayAllocations.Default),
	"relay_bitrate":     megabits(settings.RelayBitrate.Default),
}

// hostFlags holds only checked values: each type refuses bad text, and kong adds the flag's name.
type hostFlags struct {
	Addresses     addressFlags  `embed:""`
	Reach         reachFlags    `embed:"" group:"Guests on other networks (see docs/internet.md):"`
	Rules         ruleFlags     `embed:"" group:"Who plays (see docs/room.md):"`
	Keys          keyFlags      `embed:"" group:"Keys that work with the game in front; each is Ctrl+Alt and a key, or off:"`
	Audience      audienceFlags `embed:"" group:"An audience (see docs/servers.md):"`
	AllowOrigin   []string      `placeholder:"URL" help:"Let pages on this site join with the client SDK. Repeat it for each."`
	TrustedProxy  []string      `placeholder:"IP" help:"Believe the guests' addresses that this proxy forwards: an IP or a network. Repeat it for each."`
	Voice         micFlags      `embed:""`
	AllSound      bool          `help:"If a game's sound cannot be recorded alone, share all of this computer's, voice chat too."`
	Config        string        `type:"path" placeholder:"FILE" help:"Flags from a TOML file; see docs/settings.md (${config_file})."`
	Source        source        `placeholder:"S" help:"screen, screen:N, window:TITLE, demo, or none (nothing until you pick; demo where there is no display)."`
	FPS           frameRate     `default:"${fps}" placeholder:"N" help:"Most frames a second (${default})."`
	MaxHeight     height        `placeholder:"N" help:"Greatest picture height (as many pixels as 1080p, whatever the shape)."`
	MinHeight     height        `placeholder:"N" help:"Least picture height on a thin link; below it, frame rate falls (${min_height})."`
	MaxBitrate    bitrate       `default:"${max_bitrate}" placeholder:"R" help:"Most bits a second of picture for each guest: 6M, 800k (${default})."`
	Uplink        uplinkRate    `placeholder:"RATE" help:"Most bits a second for all guests together, players first: 20M (no limit)."`
	Prefer        preference    `default:"smooth" placeholder:"smooth|sharp" help:"What a thin link keeps longest: the frame rate, or the size of the picture (${default})."`
	Preset        preset        `default:"auto" placeholder:"P" help:"An x264 preset, which also chooses x264; or the best that the CPU has room for (${default})."`
	Encoder       encoderName   `default:"auto" placeholder:"E" help:"auto, software for no GPU, or ffmpeg:NAME for one of libavcodec's; see docs/video.md (${default})."`
	Codecs        codecList     `placeholder:"LIST" help:"The codecs that guests may get: any of h264,vp9,av1,hevc (all that work here)."`
	Seats         seatCount     `default:"${seats}" placeholder:"N" help:"How many can play at once (${default})."`
	HoldSeats     heldSeats     `placeholder:"N" help:"Plug this many pads at once, for games that look only when they start (0)."`
	KeepPlayerOne bool          `help:"On Windows, leave player 1 to you even while you have no controller plugged in."`
	Allow         rights        `default:"pad" placeholder:"LIST" help:"What the play link grants: any of pad,keyboard,mouse (${default})."`
	Pads          padMode       `default:"auto" placeholder:"auto|keys|log|off" help:"Make virtual controllers, press keys with the pads, report each pad state as an event, or none of these (${default})."`
	StateDir      string        `type:"path" placeholder:"DIR" help:"Keeps what survives a restart (${state_dir})."`
	KeepLinks     bool          `help:"Reuse the saved links even after ten minutes down, or for another source."`
	AwayTime      span          `default:"${away_time}" placeholder:"T" help:"How long a guest who drops keeps their seat (${default})."`
	Game          string        `placeholder:"NAME" help:"What guests are told that they are playing."`
	Streamer      streamerName  `placeholder:"NAME" help:"Your name, as the page that welcomes guests gives it (none)."`
	NoAlerts      bool          `help:"No chime and no desktop notice when guests knock, join, raise a hand or drop."`
	Open          bool          `help:"Open the console in the browser."`
	JSON          bool          `help:"Standard output carries one event a line, and nothing else."`

	// given names the flags of the command line and the config file, as [agent.Config] does.
	given []string
}

// agentConfig is the part of the configuration that depends on the flags alone.
func (f hostFlags) agentConfig() (agent.Config, error) {
	if int(f.HoldSeats) > int(f.Seats) {
		return agent.Config{}, fmt.Errorf("--hold-seats %d is more than the %d seats. Lower it, or raise --seats", f.HoldSeats, f.Seats)
	}
	rules := f.Rules.rules()
	if err := rules.Check(); err != nil {
		return agent.Config{}, err
	}
	return agent.Config{
		Listen:           string(f.Addresses.Listen),
		Console:          string(f.Addresses.Console),
		Reach:            f.Reach.reach(),
		FPS:              int(f.FPS),
		MaxHeight:        int(f.MaxHeight),
		MinHeight:        int(f.MinHeight),
		Uplink:           int(f.Uplink),
		MaxBitrate:       int(f.MaxBitrate),
		Prefer:           string(f.Prefer),
		Preset:           string(f.Preset),
		Encoder:          string(f.Encoder),
		Codecs:           f.Codecs.names(),
		Seats:            int(f.Seats),
		HoldSeats:        int(f.HoldSeats),
		Allow:            agent.Rights(f.Allow),
		StateDir:         f.StateDir,
		KeepLinks:        f.KeepLinks,
		AwayTime:         time.Duration(f.AwayTime),
		Game:             strings.TrimSpace(f.Game),
		Streamer:         string(f.Streamer),
		Rules:            &rules,
		Audience:         f.Audience.audience(),
		AllowOrigins:     f.AllowOrigin,
		Proxies:          f.TrustedProxy,
		Microphone:       f.Voice.Mic,
		MicrophoneDevice: f.Voice.MicDevice,
		Given:            f.given,
		Keys:             f.Keys.byAction(),
		PadMode:          string(f.Pads),
	}, nil
}

type (
	frameRate    int
	height       int
	seatCount    int
	heldSeats    int
	preset       string
	preference   string
	streamerName string
	padMode      string
	rights       agent.Rights
)

func (f *frameRate) UnmarshalText(raw []byte) error { return parseSetting(f, raw, "fps", settings.FPS) }

func (h *height) UnmarshalText(raw []byte) error {
	return parseSetting(h, raw, "p", settings.MaxHeight)
}

func (s *seatCount) UnmarshalText(raw []byte) error { return parseSetting(s, raw, "", settings.Seats) }

func (s *heldSeats) UnmarshalText(raw []byte) error {
	return parseSetting(s, raw, "", settings.HoldSeats)
}

func (p *preset) UnmarshalText(raw []byte) error {
	return parseChoice(p, raw, encode.X264Presets())
}

func (p *preference) UnmarshalText(raw []byte) error {
	return parseChoice(p, raw, []string{agent.PreferSmooth, agent.PreferSharp})
}

func (p *padMode) UnmarshalText(raw []byte) error {
	return parseChoice(p, raw, []string{agent.PadsAuto, agent.PadsKeys, agent.PadsLog, agent.PadsOff})
}

func (n *streamerName) UnmarshalText(raw []byte) error {
	*n = streamerName(strings.TrimSpace(string(raw)))
	return model.CheckStreamer("the name", string(*n))
}

func (r *rights) UnmarshalText(raw []byte) error {
	granted, err := agent.ParseRights(string(raw))
	if err != nil {
		return err
	}
	if granted == 0 { // which the agent would take for its default, the pad
		return errors.New("name at least one of pad, keyboard, mouse. For guests who only watch, send the watch link")
	}
	*r = rights(granted)
	return nil
}
