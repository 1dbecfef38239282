package wayland

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"

	"golang.org/x/sys/unix"

	"github.com/passpad/passpad/internal/words"
)

const (
	seatGetKeyboard, seatCapabilities, keyboardKeymap = 1, 0, 0
	keyboardCapability                                = 2

	maxKeymapBytes = 1 << 20
)

var errNoKeyboard = errors.New("the desktop has no keyboard")

// readKeymap returns the text of the layout that the compositor gives to programs.
func readKeymap(conn *net.UnixConn) ([]byte, error) {
	from := &fileReceiver{conn: conn}
	defer from.close()
	size, err := awaitKeymap(from, conn)
	if err != nil {
		return nil, err
	}
	if len(from.files) == 0 || size > maxKeymapBytes {
		return nil, fmt.Errorf("the keymap has no file, or is over %d bytes", maxKeymapBytes)
	}
	text, err := io.ReadAll(io.NewSectionReader(from.files[0], 0, int64(size)))
	return bytes.TrimRight(text, "\x00"), err
}

// awaitKeymap asks for the first seat's keyboard, whose first event has the keymap, and returns the size of that.
func awaitKeymap(from io.Reader, to io.Writer) (size uint32, err error) {
	c := newClient(from, to)
	var seat, keyboard uint32
	for {
		switch e, err := c.next(); {
		case err != nil:
			return 0, err
		case e.settled:
			return 0, errNoKeyboard
		case e.object == registry && e.opcode == registryGlobal && e.text(1) == "wl_seat" && seat == 0:
			seat = c.bind(words.At(e.body, 0), "wl_seat", 1)
		case e.object == seat && e.opcode == seatCapabilities && words.At(e.body, 0)&keyboardCapability != 0 && keyboard == 0:
			keyboard = c.newID()
			c.send(seat, seatGetKeyboard, keyboard)
		case e.object == keyboard && e.opcode == keyboardKeymap:
			return words.At(e.body, 1), nil
		}
	}
}

// fileReceiver reads a socket, and keeps the files that come with its bytes.
type fileReceiver struct {
	conn  *net.UnixConn
	files []*os.File
}

func (r *fileReceiver) Read(p []byte) (int, error) {
	const mostFiles = 28 // that libwayland sends at once
	control := make([]byte, unix.CmsgSpace(4*mostFiles))
	n, controlLength, _, _, err := r.conn.ReadMsgUnix(p, control)
	if err != nil {
		return 0, err
	}
	messages, err := unix.ParseSocketControlMessage(control[:controlLength])
	for _, message := range messages {
		descriptors, _ := unix.ParseUnixRights(&message) // another kind of message has none
		for _, descriptor := range descriptors {
			r.files = append(r.files, os.NewFile(uintptr(descriptor), "keymap"))
		}
	}
	return n, err
}

func (r *fileReceiver) close() {
	for _, file := range r.files {
		_ = file.Close() // it was only read
	}
}
