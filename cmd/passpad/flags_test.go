package main

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/internal/settings"
)

func parseHost(args ...string) (hostFlags, error) {
	command, err := parse(append([]string{"host"}, args...))
	if err != nil {
		return hostFlags{}, err
	}
	flags := command.Selected().Target.Interface().(hostCommand).Flags
	flags.given = nil // so that two spellings of the same values are equal
	return flags, nil
}

func TestDefaults(t *testing.T) {
	want := hostFlags{
		Addresses: addressFlags{":47800", "127.0.0.1:47801"},
		FPS:       60, MaxBitrate: 15_000_000, Preset: "auto", Encoder: "auto", Seats: 4, Allow: rights(agent.RightPad), Pads: agent.PadsAuto,
		Audience: audienceFlags{AudienceBitrate: 6_000_000, DirectWatchers: 8},
		Prefer:   "smooth", AwayTime: span(30 * time.Second), Keys: keyFlags{"p", "r", "b", "a", "n", "m"},
	}
	got, err := parseHost()
	if got.Rules.rules() != agent.DefaultRules() {
		t.Errorf("the rules are %+v", got.Rules)
	}
	if want.Rules = got.Rules; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFlagsAsPeopleTypeThem(t *testing.T) {
	for _, test := range []struct {
		flag   string
		values []string
		want   func(*hostFlags)
	}{
		{"--max-bitrate", []string{"6M", "6m", " 6 Mbit/s\r\n", "6000k", "6000000", "6MBPS"}, func(f *hostFlags) { f.MaxBitrate = 6_000_000 }},
		{"--max-bitrate", []string{"2.5 Mbps", "2500 kb/s"}, func(f *hostFlags) { f.MaxBitrate = 2_500_000 }},
		{"--listen", []string{"5000", ":5000", " 5000 "}, func(f *hostFlags) { f.Addresses.Listen = ":5000" }},
		{"--listen", []string{"127.0.0.1", "LocalHost:47800"}, func(f *hostFlags) { f.Addresses.Listen = "127.0.0.1:47800" }},
		{"--listen", []string{"::1", "[::1]", "[::1]:47800"}, func(f *hostFlags) { f.Addresses.Listen = "[::1]:47800" }},
		{"--console", []string{"5000", ":5000", "localhost:5000"}, func(f *hostFlags) { f.Addresses.Console = "127.0.0.1:5000" }},
		{"--source", []string{"screen:2", "Screen: 2"}, func(f *hostFlags) { f.Source = source{kind: sourceScreen, monitor: 2} }},
		{"--source", []string{"window:Tux: II", " Window: Tux: II\r"}, func(f *hostFlags) { f.Source = source{kind: sourceWindow, title: "Tux: II"} }},
		{"--source", []string{"DEMO\r"}, func(f *hostFlags) { f.Source = source{kind: sourceDemo} }},
		{"--max-height", []string{"720", "720P"}, func(f *hostFlags) { f.MaxHeight = 720 }},
		{"--min-height", []string{"360", "360p"}, func(f *hostFlags) { f.MinHeight = 360 }},
		{"--audience-max-height", []string{"720", "720p"}, func(f *hostFlags) { f.Audience.AudienceMaxHeight = 720 }},
		{"--audience-keyframe-interval", []string{"1s", "1 sec", "1000ms"}, func(f *hostFlags) { f.Audience.AudienceKeyframeInterval = span(time.Second) }},
		{"--uplink", []string{"2000M", "2 Gbit/s"}, func(f *hostFlags) { f.Uplink = 2_000_000_000 }},
		{"--fps", []string{"30", "30 fps"}, func(f *hostFlags) { f.FPS = 30 }},
		{"--preset", []string{"VeryFast"}, func(f *hostFlags) { f.Preset = "veryfast" }},
		{"--encoder", []string{"ffmpeg:h264_nvenc", " FFmpeg: H264_NVENC\r"}, func(f *hostFlags) { f.Encoder = "ffmpeg:h264_nvenc" }},
		{"--codecs", []string{"h264,hevc", " H.264, H265\r", "avc h.265,HEVC,"}, func(f *hostFlags) { f.Codecs = "h264,hevc" }},
		{"--pads", []string{"Log"}, func(f *hostFlags) { f.Pads = agent.PadsLog }},
		{"--pads", []string{"keys", " Keys"}, func(f *hostFlags) { f.Pads = agent.PadsKeys }},
		{"--allow", []string{"pad, Keyboard"}, func(f *hostFlags) { f.Allow = rights(agent.RightPad | agent.RightKeyboard) }},
	} {
		want, _ := parseHost()
		test.want(&want)
		for _, value := range test.values {
			if got, err := parseHost(test.flag, value); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s %q: got %+v, %v", test.flag, value, got, err)
			}
		}
	}
}

func TestBadValuesNameFlagAndCause(t *testing.T) {
	for _, test := range [][3]string{
		{"--max-bitrate", "6", "no unit"},
		{"--max-bitrate", "6000", "no unit"},
		{"--max-bitrate", "2,5M", "comma"},
		{"--max-bitrate", "6 MB/s", "bytes"},
		{"--max-bitrate", "99k", "100k to 100M"},
		{"--max-bitrate", "1G", "100k to 100M"},
		{"--max-bitrate", "fast", "not a rate"},
		{"--uplink", "20", "no unit"},
		{"--uplink", "299k", "300k to 2000M"},
		{"--uplink", "2001M", "300k to 2000M"},
		{"--min-height", "0", "90 to 4320"},
		{"--fps", "0", "1 to 240"},
		{"--fps", "59.94", "whole number"},
		{"--max-height", "4321", "90 to 4320"},
		{"--seats", "17", "1 to 16"},
		{"--preset", "quick", "ultrafast"},
		{"--codecs", "h264,vp8", "h264,vp9,av1,hevc"},
		{"--encoder", " ", "ffmpeg:NAME"},
		{"--codecs", " ,", "at least one"},
		{"--pads", "on", "auto, keys, log, off"},
		{"--allow", "pad,wheel", "wheel"},
		{"--allow", "", "pad"},
		{"--source", "window: ", "part of its title"},
		{"--source", "screen:0", "from 1"},
		{"--source", "", "unknown"},
		{"--listen", "70000", "65535"},
		{"--listen", "", "not a port"},
		{"--listen", "http://localhost:47800", "not an address"},
		{"--console", "0.0.0.0:47801", "loopback"},
	} {
		_, err := parseHost(test[0], test[1])
		if err == nil || !strings.Contains(err.Error(), test[0]) || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%q: got %v", test, err)
		}
	}
}

func TestDemoWithholdsTheKeyboard(t *testing.T) {
	flags, err := parseHost("--source", "demo", "--allow", "keyboard,mouse", "--pads", "off")
	if err != nil {
		t.Fatal(err)
	}
	s, err := prepare(flags)
	if err != nil {
		t.Fatal(err)
	}
	defer s.close()
	if s.config.Allow != agent.RightPad || s.config.Pads == nil {
		t.Errorf("got %+v", s.config)
	}
	if notes := strings.Join(s.notes, "\n"); !strings.Contains(notes, "withholds the keyboard and the mouse") {
		t.Errorf("got notes %q", notes)
	}
}

func TestMinHeightAboveMaxHeightIsNotedOnlyIfGiven(t *testing.T) {
	for args, want := range map[string]struct {
		minHeight int
		noted     bool
	}{
		"--min-height 360":                  {360, false},
		"--max-height 180":                  {0, false},
		"--max-height 360 --min-height 360": {360, false},
		"--max-height 360 --min-height 720": {720, true},
	} {
		flags, err := parseHost(strings.Fields("--source demo --uplink 5M " + args)...)
		if err != nil {
			t.Fatal(err)
		}
		s, err := prepare(flags)
		if err != nil {
			t.Fatal(err)
		}
		s.close()
		noted := strings.Contains(strings.Join(s.notes, "\n"), "never shrinks")
		if noted != want.noted || s.config.MinHeight != want.minHeight || s.config.Uplink != 5_000_000 {
			t.Errorf("%s: got %+v, %q", args, s.config, s.notes)
		}
	}
}

func FuzzBitrate(f *testing.F) {
	for _, text := range []string{"6M", ".5 mbps", "2,5M", strings.Repeat("9", 400) + "k"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var rate bitrate
		if rate.UnmarshalText([]byte(text)) == nil && !settings.MaxBitrate.Contains(int(rate)) {
			t.Errorf("%q gives %d", text, rate)
		}
	})
}

func FuzzConsoleAddress(f *testing.F) {
	for _, text := range []string{"47801", "[::1]", "[::]:1", "localhost:"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var address consoleAddress
		if address.UnmarshalText([]byte(text)) != nil {
			return
		}
		if ip, _, err := parseAddress(string(address), 0); err != nil || !ip.IsLoopback() {
			t.Errorf("%q gives %q", text, address)
		}
	})
}

func TestEachReachFlagSetsItsOwnSetting(t *testing.T) {
	for field := range reflect.TypeFor[agent.Reach]().Fields() {
		flag := "--" + strings.ReplaceAll(strings.TrimSuffix(field.Tag.Get("json"), ",omitempty"), "_", "-")
		if field.Type.Kind() != reflect.Bool {
			flag += "=given"
		}
		flags, err := parseHost(flag)
		if got := flags.Reach.reach(); err != nil || reflect.ValueOf(got).FieldByIndex(field.Index).IsZero() {
			t.Errorf("%s gives %+v, %v", flag, got, err)
		}
	}
}
