package reach

import (
	"errors"
	"net"

	"golang.org/x/sys/unix"
)

// limitBacklog counts only unsent bytes, so a long link can still be filled.
func limitBacklog(conn *net.TCPConn) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var refused error
	err = raw.Control(func(fd uintptr) {
		refused = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_NOTSENT_LOWAT, kernelBacklog)
	})
	return errors.Join(err, refused)
}
