package main

import (
	"encoding"
	"reflect"
	"testing"

	"github.com/alecthomas/kong"
)

// FuzzFlagValue gives one text to each of our own types of flag.
func FuzzFlagValue(f *testing.F) {
	for _, text := range []string{"720p", "1 min 30 s", "ctrl+alt+p", "window: a", "screen:2", "50000-50100", "h264, AV1", "[::1]:80", ""} {
		f.Add(text)
	}
	var flags []*kong.Flag
	for _, command := range kong.Must(&commands{}, flagVars).Model.Children {
		flags = append(flags, command.Flags...)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, flag := range flags {
			value, isOurs := reflect.TypeAssert[encoding.TextUnmarshaler](reflect.New(flag.Target.Type()))
			if !isOurs {
				continue
			}
			if err := value.UnmarshalText([]byte(text)); err != nil && err.Error() == "" {
				t.Errorf("--%s refuses %q with no reason", flag.Name, text)
			}
		}
	})
}
