package reach

import (
	"fmt"
	"strings"
	"testing"
)

func parseRelayURL(text string) (string, error) {
	relay, err := ParseRelay([]string{text}, "secret")
	return strings.Join(relay.URLs, " "), err
}

func TestServersAsPeopleTypeThem(t *testing.T) {
	check := func(parse func(string) (string, error), cases map[string]string) {
		for text, want := range cases {
			if got, err := parse(text); got != want || (err != nil) != (want == "") || strings.Contains(fmt.Sprint(err), "hunter2") {
				t.Errorf("%q gave %q, %v", text, got, err)
			}
		}
	}
	check(ParseSTUN, map[string]string{" STUN:A.test\r\n": "a.test:3478", "stun://a.test:1/": "a.test:1", "a b": "", "a.test:0": ""})
	check(parseRelayURL, map[string]string{
		"a.test": "turn:a.test:3478?transport=udp", "TURNS://a.test": "turns:a.test:5349?transport=tcp",
		"turn:a.test:80?transport=tcp": "turn:a.test:80?transport=tcp", "turn:me:hunter2@a.test": "", "turns:a.test?transport=udp": "",
		"turn:[::1]": "turn:[::1]:3478?transport=udp", "turn:[::1]3478": "",
	})
	check(ParsePublicURL, map[string]string{
		"A.test": "https://a.test/", "HTTP://a.test:81/Game": "http://a.test:81/Game/", "ftp://a.test": "", "a.test/#x": "", "me:hunter2@a.test": "",
	})
}

func FuzzServers(f *testing.F) {
	f.Add("turns:a.test:1?transport=tcp")
	f.Add("[::1]:80")
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range []func(string) (string, error){ParseSTUN, parseRelayURL, ParsePublicURL} {
			if once, err := parse(text); err == nil && len(once) < maxURLBytes {
				if twice, err := parse(once); twice != once {
					t.Errorf("%q became %q and then %q, %v", text, once, twice, err)
				}
			}
		}
	})
}
