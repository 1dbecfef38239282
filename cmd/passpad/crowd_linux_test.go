package main

import (
	"cmp"
	"encoding/json"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/passpad/passpad/internal/rig"
)

// guestSocket is a page's socket, and what the host first said on it: "welcome", or the code of a refusal.
type guestSocket struct {
	*websocket.Conn
	answer, guest, token string
}

func dialGuest(t *testing.T, link, token string) (v guestSocket) {
	page, code, _ := strings.Cut(link, "#")
	conn, _, err := websocket.Dial(t.Context(), page+"signal", nil) //nolint:bodyclose // the library closes it
	if err != nil {
		return guestSocket{answer: err.Error()}
	}
	t.Cleanup(func() { _ = conn.CloseNow() })
	err = wsjson.Write(t.Context(), conn, map[string]any{"type": "join", "protocol": 1, "code": code, "token": token})
	for err == nil {
		var m struct{ Type, Code, Guest, Token string }
		if err = wsjson.Read(t.Context(), conn, &m); m.Type == "welcome" || m.Type == "error" {
			return guestSocket{conn, cmp.Or(m.Code, m.Type), m.Guest, m.Token}
		}
	}
	return guestSocket{answer: err.Error()}
}

func TestWatchersLeaveDescriptorsForTheConsolePlayersAndSaving(t *testing.T) {
	rig.Need(t, "prlimit")
	cmd := passpad(t, "", "host", "--json", "--source", "demo", "--pads", "off")
	cmd.Path, _ = exec.LookPath("prlimit")
	cmd.Args = append([]string{"prlimit", "--nofile=256"}, cmd.Args...)
	host := start(t, cmd)
	ready := host.event(t, "ready")
	go func() { _, _ = io.Copy(io.Discard, host.stdout) }()

	var crowd sync.WaitGroup
	var mu sync.Mutex
	answers := map[string]int{}
	for range 300 {
		crowd.Go(func() {
			answer := dialGuest(t, ready["queue"], "").answer
			mu.Lock()
			defer mu.Unlock()
			answers[answer]++
		})
	}
	if crowd.Wait(); answers["welcome"] != 128 || answers["room-full"] != 172 {
		t.Fatalf("the crowd was told %v", answers)
	}
	for range 8 {
		if player := dialGuest(t, ready["play"], ""); player.answer != "welcome" {
			t.Fatalf("a player was told %s", player.answer)
		}
	}
	callThen(t, ready, "POST /freeze", nil, func() {})
}

func TestAwayTimeDoesNotRunWhileTheHostIsSuspended(t *testing.T) {
	t.Parallel()
	const awayTime = 4 * time.Second
	host := start(t, passpad(t, "", "host", "--json", "--source", "demo", "--pads", "off", "--away-time", awayTime.String()))
	ready := host.event(t, "ready")
	watcher := dialGuest(t, ready["queue"], "")
	callThen(t, ready, "PUT /queue/"+watcher.guest, nil, func() {})
	_ = watcher.CloseNow()
	reaches := func(kinds ...string) (event struct{ Event string }) {
		for host.lines.Scan() && json.Unmarshal(host.lines.Bytes(), &event) == nil {
			if slices.Contains(kinds, event.Event) {
				break
			}
		}
		return event
	}
	reaches("away")

	_ = host.Process.Signal(syscall.SIGSTOP)
	time.Sleep(awayTime + time.Second)
	_ = host.Process.Signal(syscall.SIGCONT)
	callThen(t, ready, "GET /room", nil, func() {}) // by now, whatever was overdue has fired
	dialGuest(t, ready["queue"], watcher.token)
	if next := reaches("back", "leave"); next.Event != "back" {
		t.Errorf("the next event is %q", next.Event)
	}
}
