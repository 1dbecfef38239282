package admission

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/netip"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/passpad/passpad/agent/internal/events"
	"github.com/passpad/passpad/agent/internal/ingress"
	"github.com/passpad/passpad/agent/internal/input"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/session"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/agent/model"
)

// joiningPage sends a join, and keeps what the host says of it. Closing said drops its socket.
type joiningPage struct {
	said  chan []byte
	mu    sync.Mutex
	heard struct{ Guest, Code string }
}

func newJoiningPage(code room.Code) *joiningPage {
	p := &joiningPage{said: make(chan []byte, 1)}
	p.said <- fmt.Appendf(nil, `{"type":"join","protocol":1,"code":%q}`, code)
	return p
}

func (p *joiningPage) Read(ctx context.Context) ([]byte, error) {
	select {
	case data, open := <-p.said:
		if !open {
			return nil, io.EOF
		}
		return data, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *joiningPage) Write(_ context.Context, data []byte) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return json.Unmarshal(data, &p.heard)
}

func (*joiningPage) Close() {}

// noNetwork serves sessions that need no peer connection.
type noNetwork struct{ session.Network }

func (noNetwork) HidesIP() bool { return false }

func TestAPageThatWaitsForAPlaceHearsThatTheHostHasStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		full, code, log := room.New(1, func() {}), room.NewCode(), slog.New(slog.DiscardHandler)
		sessions := session.NewManager(session.Config{
			Room: full, Input: input.NewRouter(input.Config{Room: full, Log: log}), Network: noNetwork{}, Events: events.NewBus(false, log),
			Status: func(string, bool, time.Time) signal.Status { return signal.Status{Stream: signal.NoStream} }, AwayTime: time.Hour, Log: log,
		})
		defer sessions.Close(signal.ErrHostClosed)
		codes := room.NewCodes(map[room.Link]room.Code{room.PlayLink: code}, model.RightPad)
		server := New(Config{Room: full, Codes: codes, Sessions: sessions, Log: log})
		for range room.MaxGuests - 1 {
			guest, _ := room.NewGuest("", "", netip.Addr{}, room.PlayLink, model.RightPad)
			if _, err := full.Join(guest); err != nil {
				t.Fatal(err)
			}
		}
		ctx, stopHost := context.WithCancel(t.Context())
		defer stopHost()
		var serving sync.WaitGroup
		arrive := func() *joiningPage {
			page := newJoiningPage(code)
			serving.Go(func() { server.Serve(ctx, page, ingress.Caller{IP: netip.IPv6Loopback()}) })
			synctest.Wait()
			return page
		}

		// The last place is that of a guest in the queue who has just dropped, and has a moment to reload.
		dropping := arrive()
		if err := full.Enqueue(dropping.heard.Guest, time.Now()); err != nil {
			t.Fatal(err)
		}
		close(dropping.said)
		serving.Wait()
		newcomer := arrive()
		stopHost()
		if serving.Wait(); newcomer.heard.Code != signal.ErrHostClosed.Code {
			t.Errorf("the newcomer is told %q", newcomer.heard.Code)
		}
	})
}
