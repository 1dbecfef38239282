package terminal

import (
	"errors"
	"io"
	"os"
	"sync"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/sys/windows"
)

var readConsoleInput = windows.NewLazySystemDLL("kernel32.dll").NewProc("ReadConsoleInputW")

// inputRecord is INPUT_RECORD, as a key's event fills it.
type inputRecord struct {
	kind      uint16
	down      int32
	_         [3]uint16
	character uint16
	_         uint32
}

// keys reads presses as they come, unechoed.
type keys struct {
	console *os.File
	// closing is an event that ends a read.
	closing windows.Handle
	reading sync.Mutex
	closed  bool
	restore func() error
}

// openKeys fails unless out is a console that can take escape sequences, which it then does until Close.
func openKeys(out *os.File) (_ io.ReadCloser, err error) {
	screen := windows.Handle(out.Fd())
	var screenMode, keyMode uint32
	if err := windows.GetConsoleMode(screen, &screenMode); err != nil {
		return nil, err
	}
	console, err := os.OpenFile("CONIN$", os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	input := windows.Handle(console.Fd())
	if err := windows.GetConsoleMode(input, &keyMode); err != nil {
		return nil, errors.Join(err, console.Close())
	}
	k := &keys{console: console, restore: func() error {
		return errors.Join(windows.SetConsoleMode(input, keyMode), windows.SetConsoleMode(screen, screenMode))
	}}
	k.closing, err = windows.CreateEvent(nil, 1, 0, nil)
	// Ctrl-C still signals, and the mouse still selects a link. Without line input, Ctrl-S does not freeze the screen.
	err = errors.Join(err,
		windows.SetConsoleMode(screen, screenMode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING),
		windows.SetConsoleMode(input, keyMode&^(windows.ENABLE_LINE_INPUT|windows.ENABLE_ECHO_INPUT)|windows.ENABLE_PROCESSED_INPUT))
	if err != nil {
		return nil, errors.Join(err, k.Close())
	}
	return k, nil
}

// Read skips what types nothing, so that Alt-Tab or a change of focus does not show the links.
func (k *keys) Read(press []byte) (int, error) {
	k.reading.Lock()
	defer k.reading.Unlock()
	for !k.closed {
		input := windows.Handle(k.console.Fd())
		which, err := windows.WaitForMultipleObjects([]windows.Handle{k.closing, input}, false, windows.INFINITE)
		if err != nil {
			return 0, err
		}
		if which == windows.WAIT_OBJECT_0 {
			break
		}
		var record inputRecord
		var count uint32
		if ok, _, err := readConsoleInput.Call(uintptr(input), uintptr(unsafe.Pointer(&record)), 1, uintptr(unsafe.Pointer(&count))); uint32(ok) == 0 {
			return 0, err
		}
		if record.kind == windows.KEY_EVENT && record.down != 0 && record.character != 0 {
			return copy(press, utf8.AppendRune(nil, rune(record.character))), nil
		}
	}
	return 0, os.ErrClosed
}

func (k *keys) Close() error {
	err := windows.SetEvent(k.closing)
	k.reading.Lock()
	defer k.reading.Unlock()
	k.closed = true
	return errors.Join(err, k.restore(), windows.CloseHandle(k.closing), k.console.Close())
}
