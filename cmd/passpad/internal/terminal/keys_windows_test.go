package terminal

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/passpad/passpad/internal/rig/winheaders"
)

func TestInputRecordAgainstHeaders(t *testing.T) {
	var r inputRecord
	winheaders.Check(t, nil,
		winheaders.Size("INPUT_RECORD", unsafe.Sizeof(r)),
		winheaders.Offset("INPUT_RECORD", "Event.KeyEvent.bKeyDown", unsafe.Offsetof(r.down)),
		winheaders.Offset("INPUT_RECORD", "Event.KeyEvent.uChar", unsafe.Offsetof(r.character)),
	)
}

func TestKeysOnAConsole(t *testing.T) {
	kernel32 := windows.NewLazySystemDLL("kernel32.dll")
	_, _, _ = kernel32.NewProc("FreeConsole").Call()
	if ok, _, err := kernel32.NewProc("AllocConsole").Call(); uint32(ok) == 0 {
		t.Fatal(err)
	}
	open := func(name string) *os.File {
		file, err := os.OpenFile(name, os.O_RDWR, 0)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { file.Close() })
		return file
	}
	in, out := open("CONIN$"), open("CONOUT$")
	modes := func() (modes [2]uint32) {
		_ = windows.GetConsoleMode(windows.Handle(in.Fd()), &modes[0])
		_ = windows.GetConsoleMode(windows.Handle(out.Fd()), &modes[1])
		return modes
	}
	before := modes()
	keys, err := openKeys(out)
	if err != nil {
		t.Fatal(err)
	}
	if now := modes(); now[0]&windows.ENABLE_ECHO_INPUT != 0 || now[1]&windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING == 0 {
		t.Errorf("the modes are %#x", now)
	}

	events := []inputRecord{
		{kind: windows.FOCUS_EVENT, down: 1},
		{kind: windows.KEY_EVENT, down: 1}, // as Alt gives
		{kind: windows.KEY_EVENT, character: 'x'},
		{kind: windows.KEY_EVENT, down: 1, character: 'c'},
	}
	var count uint32
	_, _, _ = kernel32.NewProc("WriteConsoleInputW").Call(in.Fd(), uintptr(unsafe.Pointer(&events[0])), uintptr(len(events)), uintptr(unsafe.Pointer(&count)))
	press := make([]byte, 8)
	if n, err := keys.Read(press); err != nil || string(press[:n]) != "c" {
		t.Errorf("read %q, error %v", press[:n], err)
	}

	ended := make(chan error)
	go func() { _, err := keys.Read(press); ended <- err }()
	if err := keys.Close(); err != nil || <-ended == nil || modes() != before {
		t.Errorf("closing gave %v, and left the modes %#x that were %#x", err, modes(), before)
	}
}
