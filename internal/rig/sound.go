package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Sound starts a private PulseAudio server with the named outputs, of which the first is the default.
// It sets PULSE_SERVER for the rest of the test.
func Sound(t testing.TB, outputs ...string) *Process {
	t.Helper()
	Need(t, "pactl")
	dir, err := os.MkdirTemp("", "sound") //nolint:usetesting // A folder named after the test can be too long for a socket.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	socket := filepath.Join(dir, "socket")
	args := []string{"-n", "--exit-idle-time=-1", "--disable-shm"}
	for _, name := range outputs {
		args = append(args, "-L", "module-null-sink rate=48000 norewinds=1 sink_name="+name)
	}
	args = append(args, "-L", "module-native-protocol-unix auth-anonymous=1 socket="+socket)
	cmd := exec.Command("pulseaudio", args...)
	cmd.Env = []string{"HOME=" + dir, "XDG_RUNTIME_DIR=" + dir, "DBUS_SESSION_BUS_ADDRESS=disabled:"}
	server := Start(t, cmd)
	t.Setenv("PULSE_SERVER", "unix:"+socket)
	Await(t, "the sound server", func() bool { return exec.Command("pactl", "info").Run() == nil })
	return server
}
