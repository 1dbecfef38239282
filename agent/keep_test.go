package agent_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/passpad/passpad/agent"
	"github.com/passpad/passpad/agent/internal/store"
)

func TestAFailedSaveIsShownAndMadeUpFor(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	h := startHost(t, func(c *agent.Config) { c.StateDir = dir })
	// In the first round, a save that start-up asked for can stand in for the retry.
	for _, blank := range []bool{true, false, true} {
		// A file in the folder's place stops root too. A save that is under way may make the folder again.
		eventually(t, "a file in the folder's place", func() bool { return os.RemoveAll(dir) == nil && os.WriteFile(dir, nil, 0o600) == nil })
		h.SetBlank(blank)
		eventually(t, "a warning", func() bool { return strings.Contains(strings.Join(h.Room().Warnings, ""), "--state-dir") })

		must(t, os.Remove(dir))
		eventually(t, "the change on disk, and the warning's end", func() bool {
			saved, err := store.Load(dir)
			return err == nil && saved.Version > 0 && saved.Blank == blank && len(h.Room().Warnings) == 0
		})
	}
}
