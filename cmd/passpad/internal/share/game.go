package share

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/capture"
)

const surveyInterval = 50 * time.Millisecond

// game is the command after "--". As a [seeker] it finds that program's window.
type game struct {
	args   []string
	path   string
	family atomic.Pointer[family] // nil until it starts
}

func findGame(args []string) (*game, error) {
	path, err := exec.LookPath(args[0])
	if err != nil {
		if failure, ok := errors.AsType[*exec.Error](err); ok {
			err = failure.Err
		}
		return nil, fmt.Errorf("cannot start the game %q: %w. After --, give the program, then each argument as a word of its own; "+
			"one in this folder starts with ./", args[0], err)
	}
	return &game{args: args, path: path}, nil
}

func realFile(path string) string {
	path, _ = filepath.Abs(path)
	path, err := filepath.EvalSymlinks(path)
	if info, statErr := os.Stat(path); err != nil || statErr != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}

func (g *game) program() string { return programOf(realFile(g.path), g.args, realFile) }

// name is empty where the command names only a launcher or a shell.
func (g *game) name() string {
	program := g.program()
	if program == "" || launcherNames.MatchString(programName(program)) || steamLaunch.MatchString(strings.Join(g.args, " ")) {
		return ""
	}
	return plainTitle(strings.TrimSuffix(filepath.Base(program), filepath.Ext(program)))
}

func (g *game) source() agent.Source {
	folder, _ := os.Getwd() // arguments may name files in it
	source := agent.Source{ID: Game, Title: g.name(), Identity: fingerprint(Game, append([]string{realFile(g.path), folder}, g.args...)...)}
	if source.Title == "" {
		source.Title = "the game"
	}
	return source
}

// start leaves the game running when passpad stops, so its output goes to a file and not to a pipe.
func (g *game) start(log string) (exited <-chan error, err error) {
	output, err := os.OpenFile(log, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot keep the game's output: %w. Set --state-dir", err)
	}
	defer output.Close()
	var files []string
	for _, arg := range g.args[1:] {
		if path, err := exec.LookPath(arg); err == nil && realFile(path) != "" {
			files = append(files, realFile(path))
		}
	}
	mark := rand.Text()
	family := newFamily(systemProcesses{}, g.program(), g.args, files, mark, time.Now())
	cmd := &exec.Cmd{Path: g.path, Args: g.args, Stdout: output, Stderr: output, Env: gameEnvironment(os.Environ(), mark)}
	if err := startDetached(cmd); err != nil {
		return nil, fmt.Errorf("cannot start the game: %w. Check that it runs from this terminal", err)
	}
	family.started(cmd.Process.Pid)
	g.family.Store(family)
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }() // lasts as long as the game, which may be longer than passpad
	return ended, nil
}

// gameEnvironment leaves out passpad's own secrets, and steers toolkits from Wayland to XWayland, whose windows can be captured.
func gameEnvironment(env []string, mark string) []string {
	env = slices.DeleteFunc(env, func(entry string) bool {
		return strings.HasPrefix(entry, "PASSPAD_") || strings.HasPrefix(entry, "WAYLAND_DISPLAY=")
	})
	return append(env, markName+"="+mark)
}

// survey shows the family each new process, until the game has a window.
func (g *game) survey(ctx context.Context) {
	family, seen := g.family.Load(), map[int]bool{}
	for key := range family.before {
		seen[key.pid] = true
	}
	ticker := time.NewTicker(surveyInterval)
	defer ticker.Stop()
	for {
		pids := slices.DeleteFunc(family.table.list(), func(pid int) bool { return seen[pid] })
		for _, pid := range pids {
			seen[pid] = true
		}
		if !family.survey(pids, time.Now()) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func (g *game) plays(pid int) bool {
	family := g.family.Load()
	return family != nil && family.kinship(pid, time.Now()) == certain
}

// seek prefers the game's window that has the focus, then the one that it showed last, then the largest.
func (g *game) seek(windows []capture.Window, last capture.Window) (best capture.Window) {
	family := g.family.Load()
	if family == nil {
		return best
	}
	var bestRank []int
	for _, w := range windows {
		if !w.Showing && !same(w, last) {
			continue
		}
		kin := family.kinship(w.PID, time.Now())
		rank := []int{int(kin), count(w.Focused), count(same(w, last)), w.Size.X * w.Size.Y}
		if kin != stranger && slices.Compare(rank, bestRank) > 0 {
			best, bestRank = w, rank
		}
	}
	if best.Showing && !same(best, last) {
		family.settle(best.PID)
	}
	return best
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}
