package relay

import (
	"net"
	"time"
)

const (
	// streamSilence is an allocation's life. A client that is using one refreshes it sooner.
	streamSilence = 10 * time.Minute
	streamStall   = 10 * time.Second
)

// timedListener gives connections the deadlines that pion does not.
type timedListener struct{ net.Listener }

func (l timedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return timedConn{conn}, nil
}

type timedConn struct{ net.Conn }

func (c timedConn) Read(p []byte) (int, error) {
	_ = c.SetReadDeadline(time.Now().Add(streamSilence))
	return c.Conn.Read(p)
}

func (c timedConn) Write(p []byte) (int, error) {
	_ = c.SetWriteDeadline(time.Now().Add(streamStall))
	n, err := c.Conn.Write(p)
	if err != nil {
		_ = c.Close() // half a frame may have gone
	}
	return n, err
}
