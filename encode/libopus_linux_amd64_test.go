package encode

import (
	"bytes"
	"os"
	"os/exec"
	"testing"
)

func TestOpusComesFromTheSystemWithoutAVX(t *testing.T) {
	t.Parallel()
	const withoutAVX = "cpu.avx=off"
	if os.Getenv("GODEBUG") != withoutAVX {
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		again.Env = append(os.Environ(), "GODEBUG="+withoutAVX)
		if said, err := again.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, said)
		}
		return
	}
	if packet, err := openOpus(t).Encode(tones(0, 440, 880)); err != nil || len(packet) <= silentPacket {
		t.Errorf("a tone took %d bytes: %v", len(packet), err)
	}
	if mapped, err := os.ReadFile("/proc/self/maps"); !bytes.Contains(mapped, []byte("/libopus.so")) {
		t.Errorf("the system's library is not loaded: %v", err)
	}
}
