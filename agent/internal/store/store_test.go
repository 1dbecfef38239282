package store

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"
)

const version1 = `{"version":1,"scope":"demo pad","alive":"2026-01-01T12:00:00Z","play":"K7M2Q-9XW4T","watch":"A7M2Q-9XW4T"}` + "\r\n"

func load(t *testing.T, content string) (State, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, fileName), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(dir)
}

func TestVersion1ResumesOnlySoonAndInItsScope(t *testing.T) {
	state, err := load(t, version1)
	if err != nil {
		t.Fatal(err)
	}
	kept := func(scope string, down time.Duration) bool {
		next := state.Resume(scope, false, state.Alive.Add(down))
		return next.Play == "K7M2Q-9XW4T" || next.Watch == "A7M2Q-9XW4T"
	}
	if !kept("demo pad", 9*time.Minute) || kept("demo pad", 11*time.Minute) || kept("screen pad", 0) {
		t.Error("the links were kept or replaced wrongly")
	}
	if next := state.Resume("screen pad", true, state.Alive.Add(24*time.Hour)); next.Play != state.Play {
		t.Error("the links were not kept when asked")
	}
}

func TestUnreadableStateNamesTheCure(t *testing.T) {
	for content, says := range map[string]string{"{": "delete it", `{"version":2}`: "newer passpad"} {
		if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: %v", content, err)
		}
	}
}

func TestSaveIsPrivateAndLeavesOneFile(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	want := State{}.Resume("demo", false, time.Unix(1000, 0).UTC())
	if err := Save(dir, want); err != nil {
		t.Fatal(err)
	}
	got, err := Load(dir)
	files, _ := os.ReadDir(dir)
	if err != nil || !reflect.DeepEqual(got, want) || len(files) != 1 {
		t.Fatalf("got %v, %v in %v", got, err, files)
	}
	if info, _ := files[0].Info(); info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("mode %v", info.Mode())
	}
}
