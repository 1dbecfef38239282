package terminal

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// keys reads presses as they come, unechoed.
type keys struct {
	*os.File
	restore func() error
}

// openKeys fails unless out is a terminal with this program in its foreground.
func openKeys(out *os.File) (io.ReadCloser, error) {
	fd := int(out.Fd())
	foreground, err := unix.IoctlGetUint32(fd, unix.TIOCGPGRP)
	if err != nil {
		return nil, err
	}
	if int(foreground) != unix.Getpgrp() {
		return nil, errors.New("running in the background")
	}
	before, err := unix.IoctlGetTermios(fd, unix.TCGETS)
	if err != nil {
		return nil, err
	}
	// Unlike standard input, a file of our own can be closed to end a read.
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return nil, err
	}

	// Ctrl-C still signals. Ctrl-S would freeze the links on the screen, and Ctrl-Z a guest's held keys.
	mode := *before
	mode.Lflag &^= unix.ICANON | unix.ECHO
	mode.Iflag &^= unix.IXON
	mode.Cc[unix.VSUSP], mode.Cc[unix.VMIN], mode.Cc[unix.VTIME] = 0, 1, 0
	if err := unix.IoctlSetTermios(fd, unix.TCSETS, &mode); err != nil {
		return nil, errors.Join(err, tty.Close())
	}
	return keys{tty, func() error { return unix.IoctlSetTermios(fd, unix.TCSETS, before) }}, nil
}

func (k keys) Close() error { return errors.Join(k.restore(), k.File.Close()) }
