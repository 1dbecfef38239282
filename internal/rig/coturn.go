package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TURNSecret is what [Coturn] shares.
const TURNSecret = "the-relay's-own-secret"

// Coturn starts a STUN and TURN server on an IP's usual ports, so it is for [Isolated] tests.
func Coturn(t testing.TB, ip string, flags ...string) {
	t.Helper()
	dir := t.TempDir()
	log := filepath.Join(dir, "log")
	server := Start(t, exec.Command("turnserver", append([]string{
		"-n", "-v", "--no-cli", "--no-dtls", "--relay-threads=1", "--listening-ip=" + ip, "--relay-ip=" + ip, "--realm=test",
		"--use-auth-secret", "--static-auth-secret=" + TURNSecret, "--allow-loopback-peers",
		"--simple-log", "--log-file=" + log, "--pidfile=" + filepath.Join(dir, "pid"), "--db=" + filepath.Join(dir, "db"),
	}, flags...)...))
	t.Cleanup(func() { _ = server.Signal(os.Kill) }) // it lingers when asked
	Await(t, "coturn", func() bool {
		said, _ := os.ReadFile(log)
		return strings.Contains(string(said), "(auth thread)") // which starts after the listeners
	})
}
