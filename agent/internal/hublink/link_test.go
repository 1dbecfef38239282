package hublink

import (
	"strings"
	"testing"
)

func TestTypedURLs(t *testing.T) {
	for typed, want := range map[string]string{
		"Hub.Example.org":                "https://hub.example.org/r/",
		"HTTP://127.0.0.1:47810/":        "http://127.0.0.1:47810/r/",
		"wss://example.org/games/hub/#x": "https://example.org/games/hub/r/",
		"":                               "",
		"ftp://example.org":              "",
		"https://ann:secret@example.org": "",
	} {
		link, err := New(Config{URL: " " + typed + "\r\n", Seed: make([]byte, 32)})
		if (err != nil) != (want == "") || err == nil && link.URL() != want+string(link.address)+"/" {
			t.Errorf("%q gave %v, %v", typed, link, err)
		}
		if err != nil && (!strings.Contains(err.Error(), "https://hub.example.org") || strings.Contains(err.Error(), "secret")) {
			t.Errorf("%q has no example, or repeats a password", err)
		}
	}
}
