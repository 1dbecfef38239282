package system

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/passpad/passpad/internal/win/power"
	"github.com/passpad/passpad/internal/win/priority"
)

// StateHelp and ConfigHelp are the usual places, as the help shows them.
const (
	StateHelp  = `%LocalAppData%\passpad`
	ConfigHelp = `%AppData%\passpad\config.toml`
)

var (
	kernel32              = windows.NewLazySystemDLL("kernel32.dll")
	getConsoleProcessList = kernel32.NewProc("GetConsoleProcessList")
)

// StateDir is the usual state folder. Unlike the config file, it does not roam: its key belongs to this machine.
func StateDir() (string, error) {
	local, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(local, "passpad"), nil
}

// ReaderLeft reports whether a write failed because the other end of its pipe has closed.
func ReaderLeft(err error) bool {
	return errors.Is(err, windows.ERROR_BROKEN_PIPE) || errors.Is(err, windows.ERROR_NO_DATA) ||
		errors.Is(err, windows.ERROR_PIPE_NOT_CONNECTED)
}

// OwnsConsole reports whether the output goes to a console that no shell shares, as after a double-click.
// Such a console closes with the program.
func OwnsConsole() bool {
	var mode uint32
	var processes [2]uint32
	count, _, _ := getConsoleProcessList.Call(uintptr(unsafe.Pointer(&processes)), uintptr(len(processes)))
	return uint32(count) == 1 && windows.GetConsoleMode(windows.Stdout, &mode) == nil
}

// Browse opens a page in the user's browser.
func Browse(url string) error {
	page, err := windows.UTF16PtrFromString(url)
	if err != nil {
		return err
	}
	// The shell may hand the page to an extension, which needs COM on this thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED|windows.COINIT_DISABLE_OLE1DDE) == nil {
		defer windows.CoUninitialize()
	}
	return windows.ShellExecute(0, nil, page, nil, nil, windows.SW_SHOWNORMAL)
}

// RaisePriority is [priority.RaiseProcess].
func RaisePriority() { priority.RaiseProcess() }

// SharpenTimers is [power.SharpenTimers].
func SharpenTimers() (restore func()) { return power.SharpenTimers() }

// WriteInBackground has nothing to do.
func WriteInBackground() {}

// FirewallHint says what may keep guests from an address. It is empty for loopback, which the firewall leaves alone.
func FirewallHint(listen string) string {
	if host, _, _ := net.SplitHostPort(listen); host == "localhost" || net.ParseIP(host).IsLoopback() {
		return ""
	}
	return "If Windows Firewall asks about passpad, allow it on the kind of network that you are on, or guests cannot connect. " +
		`To change the answer, search the Start menu for "Allow an app through Windows Firewall".`
}
