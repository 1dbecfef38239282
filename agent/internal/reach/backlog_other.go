//go:build !linux

package reach

import "net"

// limitBacklog must leave room for the bytes in flight too: 15 Mbit/s for 100 ms.
func limitBacklog(conn *net.TCPConn) error { return conn.SetWriteBuffer(kernelBacklog + 192<<10) }
