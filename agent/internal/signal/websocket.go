package signal

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"

	"github.com/coder/websocket"
)

// MaxMessageBytes is ten times a browser's answer.
const MaxMessageBytes = 32 << 10

// ErrTooLarge refuses a message that passes [MaxMessageBytes].
var ErrTooLarge = Malformed(fmt.Sprintf("it is over %d KB", MaxMessageBytes>>10))

// Socket carries one page's messages: a WebSocket of its own, or a share of the connection to a hub.
// One goroutine reads and one writes.
type Socket interface {
	// Read may cut a message short, but not to [MaxMessageBytes] or fewer.
	Read(context.Context) ([]byte, error)
	Write(context.Context, []byte) error
	Close()
}

type webSocket struct {
	conn   *websocket.Conn
	unread io.Reader
}

// Accept upgrades a request from the host's own page, or from one at a matching origin.
// On failure it has answered the request.
func Accept(w http.ResponseWriter, r *http.Request, origins ...string) (Socket, error) {
	conn, err := websocket.Accept(smallBuffers{w}, r, &websocket.AcceptOptions{OriginPatterns: origins})
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(-1) // Conn has its own, so that the page is told why
	return &webSocket{conn: conn}, nil
}

// smallBuffers replaces the 8 KB that net/http would leave with each of thousands of sockets. Few messages need more.
type smallBuffers struct{ http.ResponseWriter }

func (w smallBuffers) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	const readBytes, writeBytes = 256, 1024
	conn, buffers, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if err == nil && buffers.Reader.Buffered() == 0 {
		buffers = bufio.NewReadWriter(bufio.NewReaderSize(conn, readBytes), bufio.NewWriterSize(conn, writeBytes))
	}
	return conn, buffers, err
}

func (s *webSocket) Read(ctx context.Context) (_ []byte, err error) {
	if s.unread != nil {
		_, _ = io.Copy(io.Discard, s.unread)
	}
	if _, s.unread, err = s.conn.Reader(ctx); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(s.unread, MaxMessageBytes+1))
	if len(data) <= MaxMessageBytes {
		s.unread = nil
	}
	return data, err
}

func (s *webSocket) Write(ctx context.Context, data []byte) error {
	return s.conn.Write(ctx, websocket.MessageText, data)
}

func (s *webSocket) Close() { _ = s.conn.CloseNow() }
