package share

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// markName is a variable that the game's processes inherit, even those that leave their parent and session.
	markName = "PASSPAD_GAME"
	// handoverTime is how long a launcher that is already running has to start the game.
	handoverTime = 2 * time.Minute
	maxAncestors = 64
)

var (
	// launcherNames are never the game, though passpad may have started them.
	launcherNames = regexp.MustCompile(`^(steam|bin_steam|steamwebhelper|gameoverlayui|lutris|heroic|itch|bottles|minigalaxy|` +
		`prismlauncher|minecraft-launcher|epicgameslauncher|galaxyclient|zenity)$`)
	// outsiderNames are what a game opens a link or a folder with. They and their children are not the game.
	outsiderNames = regexp.MustCompile(`^(xdg-open|gio|kde-open\d?|exo-open|firefox(-esr|-bin)?|chrome|chromium(-browser)?|brave|` +
		`msedge|opera|vivaldi-bin|epiphany|nautilus|dolphin|thunar|nemo|caja|pcmanfm|explorer|discord)$`)
	steamLaunch = regexp.MustCompile(`(?:steam://(?:rungameid|run|launch)/|-applaunch )(\d+)`)
)

// family decides which processes are the game. In doubt a process is not. It is safe for concurrent use.
type family struct {
	table    processTable
	program  string   // the command's
	named    []string // programs among its arguments
	mark     string
	steamID  string
	viaSteam bool
	deadline time.Time

	before    map[processKey]bool
	launchers map[processKey]bool // the command's program, already running
	helpers   map[string]bool     // what those were running

	mu       sync.Mutex
	leader   int                       // the process that passpad started
	own      map[processKey]bool       // its descendants so far
	handed   map[processKey]processKey // the launcher's new descendants, each with its child that they come from
	shown    map[string]bool           // identities whose windows have been shared
	accepted processKey                // the launcher's child that turned out to be the game
}

// newFamily is called just before the game starts. files are those that its arguments name.
func newFamily(table processTable, program string, args, files []string, mark string, now time.Time) *family {
	f := &family{
		table: table, program: program, named: files, mark: mark, deadline: now.Add(handoverTime),
		before: map[processKey]bool{}, launchers: map[processKey]bool{}, helpers: map[string]bool{},
		own: map[processKey]bool{}, handed: map[processKey]processKey{}, shown: map[string]bool{},
	}
	if match := steamLaunch.FindStringSubmatch(strings.Join(args, " ")); match != nil {
		f.steamID = match[1]
	}
	f.viaSteam = f.steamID != "" || programName(args[0]) == "steam"
	var running []process
	for _, pid := range table.list() {
		if p, ok := table.look(pid); ok {
			f.before[p.processKey], running = true, append(running, p)
			if program != "" && p.program == program {
				f.launchers[p.processKey] = true
			}
		}
	}
	for _, p := range running {
		if len(f.launchers) > 0 && slices.ContainsFunc(lineage(table, p.pid), func(a process) bool { return f.launchers[a.processKey] }) {
			f.helpers[p.program] = true
		}
	}
	return f
}

// lineage is a process and its ancestors, nearest first.
func lineage(table processTable, pid int) (line []process) {
	for p, ok := table.look(pid); ok && len(line) < maxAncestors; p, ok = table.look(p.parent) {
		line = append(line, p)
	}
	return line
}

func (f *family) started(pid int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.leader = pid
}

// survey notes new processes while their parents still vouch for them. It reports whether that is still of use.
func (f *family) survey(pids []int, now time.Time) (more bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, pid := range pids {
		f.trace(lineage(f.table, pid), now)
	}
	return len(f.shown) == 0 && now.Before(f.deadline)
}

// trace hands kinship down a lineage, as far as it goes.
func (f *family) trace(line []process, now time.Time) (outsider bool) {
	var parent processKey
	for _, p := range slices.Backward(line) {
		key := p.processKey
		if !f.before[key] {
			outsider = outsider || f.isOutsider(p)
			f.own[key] = f.own[key] || f.own[parent] || p.getenv(markName) == f.mark || f.leader != 0 && p.session == f.leader
			if child, ok := f.handed[parent]; ok {
				f.handed[key] = child
			} else if f.launchers[parent] && len(f.shown) == 0 && now.Before(f.deadline) {
				f.handed[key] = key
			}
		}
		parent = key
	}
	return outsider
}

// isOutsider spares what the streamer asked for by name, and browser games, whose command is a browser's script.
func (f *family) isOutsider(p process) bool {
	return outsiderNames.MatchString(p.name()) && !outsiderNames.MatchString(programName(f.program)) && !slices.Contains(f.named, p.program)
}

// kinship is how sure it is that a process is the game.
type kinship int

const (
	stranger kinship = iota
	// likely is for a new child of the launcher, until one of them shows a window.
	likely
	certain
)

func (f *family) kinship(pid int, now time.Time) kinship {
	line := lineage(f.table, pid)
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(line) == 0 || f.trace(line, now) || launcherNames.MatchString(line[0].name()) {
		return stranger
	}
	p := line[0]
	child, handed := f.handed[p.processKey]
	steamID := cmp.Or(p.getenv("SteamGameId"), p.getenv("SteamAppId"), "0")
	switch {
	case f.steamID != "" && steamID != "0":
		return sureIf(steamID == f.steamID || p.getenv("SteamAppId") == f.steamID)
	case f.before[p.processKey]:
		return stranger
	case f.shown[p.identity()]:
		f.own[p.processKey] = true // it may have been started again by hand, and have children
		return certain
	case f.own[p.processKey]:
		return sureIf(!f.viaSteam || steamID != "0")
	case len(f.launchers) > 0 && slices.Contains(f.named, p.program) && (handed || len(f.shown) == 0 && now.Before(f.deadline)):
		return certain
	case !handed, f.helpers[p.program], strings.HasPrefix(p.name(), programName(f.program)):
		return stranger
	case len(f.shown) == 0:
		return likely
	}
	return sureIf(child == f.accepted)
}

func sureIf(sure bool) kinship {
	if sure {
		return certain
	}
	return stranger
}

// settle notes that a process's window is shared. From then on the launcher's other children are strangers.
func (f *family) settle(pid int) {
	p, ok := f.table.look(pid)
	if !ok {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.shown) == 0 {
		f.accepted = f.handed[p.processKey]
	}
	f.shown[p.identity()] = true
}
