package winheaders

import (
	"os/exec"
	"testing"

	"github.com/passpad/passpad/internal/rig"
)

func compile(t testing.TB, dir, command string) ([]byte, error) {
	t.Helper()
	rig.Need(t, compiler)
	cmd := exec.Command("sh", "-c", command)
	cmd.Dir = dir
	return cmd.CombinedOutput()
}
