package driver

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var lockerNames = regexp.MustCompile(`(?i)lock|saver`)

// mayBeLocker reports whether a process is named as a screen locker is, or can check a password. One that cannot be
// read may be: it is setuid, as many lockers are, or on another machine.
func mayBeLocker(pid int) bool {
	command, unnamed := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	libraries, unreadable := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid))
	if unnamed != nil || unreadable != nil || bytes.Contains(libraries, []byte("/libpam.so")) {
		return true
	}
	// A script's name follows its interpreter's.
	program, arguments, _ := strings.Cut(string(command), "\x00")
	script, _, _ := strings.Cut(arguments, "\x00")
	return lockerNames.MatchString(filepath.Base(program)) || !strings.HasPrefix(script, "-") && lockerNames.MatchString(filepath.Base(script))
}
