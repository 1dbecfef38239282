package share

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/passpad/passpad/capture"
)

// tracker tells a [policy] which process each window belongs to, and decides whose audio goes with the shared window.
type tracker struct {
	policy
	table processTable
	tree  func() *processTree // returns nil until a game runs
	// started is for a game that passpad starts, whose processes are heard even with no window.
	started bool

	windows       []windowInfo
	processes     map[windowKey]processInfo // by ID and PID alone
	inspectedWith *processTree
	lastShared    windowKey
	audioNarrowed bool // the latest update has made a process inaudible
	filter        atomic.Pointer[audioFilter]
}

// audioFilter says whose audio goes with a window: its owner's, but not that of a related process with its own window.
type audioFilter struct {
	owner    process
	excluded map[int]bool
}

// inspect reads each window's process once, and again only after the tree or the shared window has changed.
func (t *tracker) inspect(windows []capture.Window, now time.Time) {
	tree, known := t.tree(), t.processes
	if tree != t.inspectedWith {
		known = nil
	}
	t.inspectedWith, t.processes, t.windows = tree, map[windowKey]processInfo{}, nil
	byProcess := map[int]processInfo{}
	for _, w := range windows {
		key := windowKey{ID: w.ID, PID: w.PID}
		info, ok := known[key]
		if !ok {
			if info, ok = byProcess[w.PID]; !ok {
				info = t.processInfoOf(w.PID, tree, now)
				byProcess[w.PID] = info
			}
		}
		t.processes[key], t.windows = info, append(t.windows, windowInfo{w, info})
	}
}

func (t *tracker) processInfoOf(pid int, tree *processTree, now time.Time) processInfo {
	p, _ := t.table.look(pid)
	info := processInfoOf(p)
	if tree != nil {
		info.relation = tree.relation(pid, now)
		info.maySucceed = info.relation == partOfGame && tree.maySucceedOwner(p, now)
	}
	return info
}

// look decides on the windows as they are now.
func (t *tracker) look(windows []capture.Window, now time.Time) decision {
	t.inspect(windows, now)
	d := t.decide(t.windows, now)
	if tree := t.tree(); tree != nil && d.window.ID != 0 && d.window.key() != t.lastShared {
		t.lastShared, t.processes = d.window.key(), nil
		tree.markShared(d.window.PID, now)
	}
	next := &audioFilter{excluded: map[int]bool{}}
	for _, w := range t.windows {
		if w.relation > unrelated {
			next.excluded[w.PID] = true
		}
	}
	for i, p := range ancestry(t.table, d.window.PID) {
		if delete(next.excluded, p.pid); i == 0 {
			next.owner = p
		}
	}
	if was := t.filter.Swap(next); was != nil {
		t.audioNarrowed = was.owner.pid != 0 && was.owner.pid != next.owner.pid
		for pid := range next.excluded {
			t.audioNarrowed = t.audioNarrowed || !was.excluded[pid]
		}
	}
	return d
}

// isAudible reports whether guests may hear a process. It is called from any goroutine.
func (t *tracker) isAudible(pid int) bool {
	now := t.filter.Load()
	for _, p := range ancestry(t.table, pid) {
		switch {
		case p.processKey == now.owner.processKey:
			return true
		case now.excluded[p.pid]:
			return false
		}
		if isMultipurpose(p.name()) && p.program != now.owner.program {
			break
		}
	}
	return t.started && playsForGame(t.tree(), pid)
}

// playsForGame reports whether a process's audio is that of a game which passpad started. The tree is nil until that runs.
func playsForGame(tree *processTree, pid int) bool {
	return tree != nil && slices.Contains([]relation{orphaned, partOfGame}, tree.relation(pid, time.Now()))
}
