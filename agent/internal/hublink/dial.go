package hublink

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/coder/websocket"

	"github.com/passpad/passpad/agent/internal/hubwire"
)

const (
	dialTimeout = 10 * time.Second
	maxURLs     = 8
)

// dial connects to the hub and claims the room.
func (l *Link) dial(ctx context.Context) (hubwire.Conn, hubwire.Welcome, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	client := &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}}
	socket, response, err := websocket.Dial(ctx, l.hub.JoinPath("host").String(), &websocket.DialOptions{HTTPClient: client}) //nolint:bodyclose // the library closes it
	if err != nil {
		return hubwire.Conn{}, hubwire.Welcome{}, l.explainDial(response, err)
	}
	conn := hubwire.NewConn(socket)
	welcome, err := l.claim(ctx, conn)
	if err != nil {
		conn.Close()
		return conn, welcome, l.explainLoss(err)
	}
	return conn, welcome, nil
}

func (l *Link) claim(ctx context.Context, conn hubwire.Conn) (hubwire.Welcome, error) {
	challenge, err := hubwire.Expect[hubwire.Challenge](ctx, conn)
	if err != nil {
		return hubwire.Welcome{}, err
	}
	select {
	case <-l.newCodes: // the claim lists them, so they need no renewal
	default:
	}
	claim := hubwire.NewClaim(challenge, l.key, l.hub.Hostname(), hubwire.NewHostKey(l.cfg.HostKey), l.currentCodes())
	if err := conn.Write(ctx, hubwire.Encode(claim)); err != nil {
		return hubwire.Welcome{}, err
	}
	welcome, err := hubwire.Expect[hubwire.Welcome](ctx, conn)
	welcome.URLs = welcome.URLs[:min(len(welcome.URLs), maxURLs)]
	return welcome, err
}

func (l *Link) explainDial(response *http.Response, err error) error {
	if response != nil {
		return fmt.Errorf("%s answers with HTTP status %d, not as a hub; check the address, and that any proxy passes WebSockets",
			l.hub, response.StatusCode)
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		err = failure.Err // without the local port, which differs each time
	}
	return fmt.Errorf("cannot reach the hub at %s (%w); check the address, and http:// or https://", l.hub, err)
}

func (l *Link) explainLoss(err error) error {
	refusal, ok := errors.AsType[*hubwire.Refusal](err)
	if !ok {
		return fmt.Errorf("the connection to the hub at %s broke; dialling again", l.hub)
	}
	// The hub is not trusted, and this text goes to a terminal.
	printable := strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return -1
	}, refusal.Message)
	return &hubwire.Refusal{Code: refusal.Code, Message: fmt.Sprintf("%s says: %.300s", l.hub, printable)}
}
