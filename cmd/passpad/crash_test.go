package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"golang.org/x/sync/errgroup"
)

var (
	crashRounds   = flag.Int("crash.rounds", 12, "how often the host is killed on an answer")
	crashWatchers = flag.Int("crash.watchers", 100, "how many watchers are in the room each time")
)

// watcher is a browser that comes back after each crash.
type watcher struct {
	client string
	// Type, Code, Guest and Token are the host's answer to its last join.
	Type, Code, Guest, Token string
}

// enter leaves the socket open until the host goes.
func (w *watcher) enter(t *testing.T, link string, reading *errgroup.Group) error {
	page, code, _ := strings.Cut(link, "#")
	conn, _, err := websocket.Dial(t.Context(), page+"signal", nil) //nolint:bodyclose // the library closes it
	if err != nil {
		return err
	}
	join := map[string]any{"type": "join", "protocol": 1, "code": code, "client": w.client, "token": w.Token}
	err = cmp.Or(wsjson.Write(t.Context(), conn, join), wsjson.Read(t.Context(), conn, w))
	for err == nil && w.Type == "beat" {
		err = wsjson.Read(t.Context(), conn, w)
	}
	reading.Go(func() error {
		for {
			if _, _, err := conn.Read(t.Context()); err != nil {
				_ = conn.CloseNow()
				return nil
			}
		}
	})
	return err
}

func TestAnAnsweredChangeSurvivesAKill(t *testing.T) {
	t.Parallel()
	dir, crowd := t.TempDir(), make([]watcher, *crashWatchers)
	for i := range crowd {
		crowd[i].client = "watcher " + strconv.Itoa(i)
	}
	var banned []watcher
	var playCode string
	for round := 0; round <= *crashRounds; round++ {
		host := start(t, passpad(t, "", "host", "--json", "--source", "demo", "--pads", "off", "--state-dir", dir))
		ready := host.event(t, "ready")
		var reading, entering errgroup.Group
		reading.Go(func() error { _, err := io.Copy(io.Discard, host.stdout); return err })

		if _, code, _ := strings.Cut(ready["play"], "#"); round > 0 && code != playCode {
			t.Errorf("after round %d the play link's code is %s, not %s", round, code, playCode)
		}
		_, playCode, _ = strings.Cut(ready["play"], "#")
		for _, target := range banned {
			if err := target.enter(t, ready["queue"], &reading); err != nil || target.Code != "banned" {
				t.Errorf("after round %d a banned browser got %+v, %v", round, target, err)
			}
		}
		entering.SetLimit(64)
		for i := range crowd {
			entering.Go(func() error { return crowd[i].enter(t, ready["queue"], &reading) })
		}
		if err := entering.Wait(); err != nil {
			t.Fatal(err)
		}
		var room struct{ Guests []json.RawMessage }
		if callThen(t, ready, "GET /room", &room, func() {}); len(room.Guests) != len(crowd) {
			t.Fatalf("%d of the %d watchers are in the room", len(room.Guests), len(crowd))
		}

		kill := func() { _ = host.Process.Kill() }
		if round%2 == 0 {
			target := &crowd[round%len(crowd)]
			callThen(t, ready, "POST /guests/"+target.Guest+"/ban", nil, kill)
			banned, *target = append(banned, *target), watcher{client: "newcomer " + strconv.Itoa(round)}
		} else {
			var links struct{ Play string }
			callThen(t, ready, "POST /links/play", &links, kill)
			_, playCode, _ = strings.Cut(links.Play, "#")
		}
		_, _ = reading.Wait(), host.Wait()
	}
}

// callThen needs a 200, which says that a change is saved. It acts as soon as the answer's status has come. A short body has come with it.
func callThen(t *testing.T, ready map[string]string, line string, body any, act func()) {
	t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(t.Context(), method, ready["api"]+path, nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+ready["token"])
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Body.Close()
	if act(); body != nil {
		err = json.NewDecoder(answer.Body).Decode(body)
	}
	if err != nil || answer.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s, %v", line, answer.Status, err)
	}
}
