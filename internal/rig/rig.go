// Package rig gives tests the real programs that passpad meets, each private and ending with its test: an X server, a sound
// server, a D-Bus, and a home network with its router and a relay.
package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"
)

// timeout is long because tests must pass on a loaded machine. Only a failing test waits it out.
const timeout = 30 * time.Second

// Skip skips the test and says why, except in CI, where nothing may skip.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Need skips the test, by the rule of [Skip], unless program is installed.
func Need(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		Skip(t, "this test needs "+program+", which is not installed")
	}
}

// Await polls until done reports true, and fails the test if it never does.
func Await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(timeout); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Process is a program that runs until its test ends, at the latest.
type Process struct {
	cmd  *exec.Cmd
	stop sync.Once
}

// Start runs cmd. What it prints on standard error is shown if the test fails.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	Need(t, cmd.Args[0])
	log, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = log.Close() }()
	cmd.Stderr = log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	p := &Process{cmd: cmd}
	t.Cleanup(func() {
		p.Stop()
		if said, _ := os.ReadFile(log.Name()); t.Failed() && len(said) > 0 {
			t.Logf("%s said:\n%s", cmd.Args[0], said)
		}
	})
	return p
}

// Signal sends the program a signal, such as SIGSTOP to make it hang.
func (p *Process) Signal(signal os.Signal) error {
	return p.cmd.Process.Signal(signal)
}

// Stop ends the program and waits for it. It asks first, so that a server removes its sockets.
func (p *Process) Stop() {
	p.stop.Do(func() {
		_ = p.Signal(syscall.SIGTERM)
		force := time.AfterFunc(5*time.Second, func() { _ = p.cmd.Process.Kill() })
		defer force.Stop()
		_ = p.cmd.Wait()
	})
}
