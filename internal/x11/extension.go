package x11

import (
	"fmt"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// Enable lets a connection make an extension's requests, and returns the code of its first event.
// Use it in place of xgb's Init for an extension that has events or errors: that writes to global maps which every open
// connection reads, with no lock, and so can crash the process.
// Call it before other goroutines use the connection: a request of theirs takes xgb's read lock twice, and would deadlock with it.
func Enable(c *xgb.Conn, name string) (firstEvent int, err error) {
	ext, err := query(c, name)
	if err != nil {
		return 0, err
	}
	c.ExtLock.Lock()
	defer c.ExtLock.Unlock()
	c.Extensions[name] = ext.MajorOpcode
	return int(ext.FirstEvent), nil
}

// RawExtension writes the requests of an extension that xgb has no package for, such as XKB or XInput.
type RawExtension struct {
	conn   *xgb.Conn
	opcode byte
}

// OpenRaw finds the extension.
func OpenRaw(c *xgb.Conn, name string) (RawExtension, error) {
	ext, err := query(c, name)
	if err != nil {
		return RawExtension{}, err
	}
	return RawExtension{c, ext.MajorOpcode}, nil
}

// Request returns so many bytes, of which it fills in the first four.
func (e RawExtension) Request(minor byte, size int) []byte {
	request := make([]byte, size)
	request[0], request[1] = e.opcode, minor
	xgb.Put16(request[2:], uint16(size/4))
	return request
}

// Send is for a request that has no reply.
func (e RawExtension) Send(request []byte) {
	e.conn.NewRequest(request, e.conn.NewCookie(false, false))
}

// Ask is for one that has. It does not wait for that.
func (e RawExtension) Ask(request []byte) *xgb.Cookie {
	answer := e.conn.NewCookie(true, true)
	e.conn.NewRequest(request, answer)
	return answer
}

func query(c *xgb.Conn, name string) (*xproto.QueryExtensionReply, error) {
	ext, err := xproto.QueryExtension(c, uint16(len(name)), name).Reply()
	if err == nil && !ext.Present {
		err = fmt.Errorf("the X server lacks %[1]s: start it with +extension %[1]s", name)
	}
	return ext, err
}
