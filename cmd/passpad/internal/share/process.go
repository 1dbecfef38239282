package share

import (
	"path/filepath"
	"regexp"
	"strings"
)

// processKey names a process for good, which its ID alone does not.
type processKey struct {
	pid     int
	started uint64
}

type process struct {
	processKey
	parent, session int
	// program is the file that it runs: the script, under an interpreter. It is empty for an inline script.
	program   string
	args, env []string
}

// processTable is the system's.
type processTable interface {
	list() []int
	look(pid int) (process, bool)
}

// runners are the programs that only run another, and so say nothing of what a process is.
var runners = regexp.MustCompile(`(?i)^((ba|da|z|k|fi)?sh|busybox|python[\d.]*|node(js)?|perl[\d.]*|ruby[\d.]*|java|mono|dotnet|` +
	`env|nice|nohup|setsid|timeout|flock|sudo|flatpak|snap|bwrap|systemd|wine(64)?(-preloader)?|cmd|powershell|pwsh|javaw|pythonw)(\.exe)?$`)

// programOf takes an executable and its arguments. resolve gives the real path of a file, or "" if there is none.
func programOf(executable string, args []string, resolve func(string) string) string {
	if !runners.MatchString(filepath.Base(executable)) {
		return executable
	}
	for _, arg := range args[min(1, len(args)):] {
		if !strings.HasPrefix(arg, "-") {
			return resolve(arg)
		}
	}
	return ""
}

func (p process) name() string { return programName(p.program) }

func programName(path string) string {
	return strings.ToLower(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
}

// identity is equal for two runs of one program with the same arguments.
func (p process) identity() string {
	if len(p.args) == 0 {
		return p.program
	}
	return strings.Join(append([]string{p.program, filepath.Base(p.args[0])}, p.args[1:]...), "\x00")
}

func (p process) getenv(name string) string {
	for _, entry := range p.env {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}
