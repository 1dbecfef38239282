// Package wayland asks a Wayland compositor where its monitors are, and for its keyboard layout.
//
// It speaks just enough of the protocol for that. Each question has a connection of its own, and runs on the caller's goroutine.
package wayland

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"

	"github.com/passpad/passpad/internal/words"
)

// The objects that every client starts with, and the numbers of their messages.
const (
	display, registry = 1, 2

	displaySync, displayGetRegistry, registryBind = 0, 1, 0
	displayError, registryGlobal, registryRemove  = 0, 0, 1
)

// connect calls use with a connection to the compositor that WAYLAND_DISPLAY names. Its reads fail once ctx ends.
func connect(ctx context.Context, use func(*net.UnixConn) error) error {
	path := cmp.Or(os.Getenv("WAYLAND_DISPLAY"), "wayland-0")
	if !filepath.IsAbs(path) {
		path = filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), path)
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	return use(conn.(*net.UnixConn))
}

// client gathers requests, and sends them before it reads the next event.
type client struct {
	events   io.Reader
	to       io.Writer
	requests bytes.Buffer
	lastID   uint32
	// sync is the callback that marks the end of the answers so far, or 0. unsynced says that more may follow that.
	sync     uint32
	unsynced bool
}

// event is a message from the compositor. With settled set, it only says that all requests have had their answers.
type event struct {
	object, opcode uint32
	body           []byte
	settled        bool
}

// newClient asks for the list of the compositor's globals, which come as the registry's events.
func newClient(from io.Reader, to io.Writer) *client {
	c := &client{events: bufio.NewReader(from), to: to, lastID: registry}
	c.send(display, displayGetRegistry, registry)
	return c
}

func (c *client) next() (event, error) {
	for {
		if c.unsynced && c.sync == 0 {
			c.sync = c.newID()
			c.send(display, displaySync, c.sync)
			c.unsynced = false
		}
		if _, err := c.requests.WriteTo(c.to); err != nil {
			return event{}, err
		}
		e, err := c.read()
		if err != nil || e.object != c.sync {
			return e, err
		}
		if c.sync = 0; !c.unsynced {
			return event{settled: true}, nil
		}
	}
}

// read returns the compositor's complaint as an error.
func (c *client) read() (event, error) {
	var header [2]uint32
	if err := binary.Read(c.events, binary.NativeEndian, &header); err != nil {
		return event{}, err
	}
	e := event{object: header[0], opcode: header[1] & 0xffff, body: make([]byte, max(header[1]>>16, 8)-8)}
	_, err := io.ReadFull(c.events, e.body)
	if err == nil && e.object == display && e.opcode == displayError {
		err = errors.New(e.text(2))
	}
	return e, err
}

// text reads the string whose length is the word at index.
func (e event) text(index int) string {
	text, _, _ := bytes.Cut(e.body[min(4*index+4, len(e.body)):], []byte{0})
	return string(text)
}

func (c *client) newID() uint32 { c.lastID++; return c.lastID }

func (c *client) bind(global uint32, name string, version uint32) (id uint32) {
	padded := make([]byte, (len(name)+4)&^3)
	copy(padded, name)
	body := []uint32{global, uint32(len(name) + 1)}
	for i := range len(padded) / 4 {
		body = append(body, words.At(padded, i))
	}
	id = c.newID()
	c.send(registry, registryBind, append(body, version, id)...)
	return id
}

func (c *client) send(object, opcode uint32, body ...uint32) {
	_ = binary.Write(&c.requests, binary.NativeEndian, append([]uint32{object, uint32(8+4*len(body))<<16 | opcode}, body...)) // a buffer cannot fail
	c.unsynced = true
}
