package ingress

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/coder/websocket"
	"github.com/pion/logging"

	"github.com/passpad/passpad/agent/internal/events"
	"github.com/passpad/passpad/agent/internal/netscope"
	"github.com/passpad/passpad/agent/internal/reach"
	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/agent/model"
	"github.com/passpad/passpad/internal/rig"
	"github.com/passpad/passpad/internal/rig/cloudflare"
)

func TestMain(m *testing.M) {
	cloudflare.RunIfCloudflared()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tunnelled is a manager under [model.Reach.Internet], whose tunnels' names may be used at once. Its test must be isolated.
type tunnelled struct {
	*Manager
	t       *testing.T
	callers chan Caller
	// wasPublic says that a base for the internet has been given out, and saved is the last tunnel to be remembered.
	wasPublic atomic.Bool
	saved     atomic.Value
}

func startTunnelled(t *testing.T, edge *cloudflare.Edge, listen, lastTunnel string) *tunnelled {
	port, err := reach.Open(listen, logging.NewDefaultLoggerFactory())
	must(t, err)
	log, m := slog.New(slog.DiscardHandler), &tunnelled{t: t, callers: make(chan Caller, 1)}
	bus := events.NewBus(false, log)
	bus.Start(func(model.Event) {})
	m.Manager = New(Config{
		Port: port, Codes: room.NewCodes(map[room.Link]room.Code{}, model.RightPad), Events: bus, Log: log,
		OnBaseURL:  func(base string) { m.wasPublic.CompareAndSwap(false, netscope.OnInternet(base)) },
		LastTunnel: lastTunnel, OnTunnel: func(url string) { m.saved.Store(url) },
	})
	m.nameDelay, m.checker.Transport = 0, edge.Transport()
	must(t, m.Start(model.Reach{Internet: true}))
	m.AnnounceReady(model.ReadyEvent{})
	var serving sync.WaitGroup
	serving.Go(func() {
		_ = m.Serve(t.Context(), func(ctx context.Context, socket signal.Socket, caller Caller) {
			m.callers <- caller
			signal.Open(ctx, socket).Close(signal.ErrHostClosed)
		})
	})
	t.Cleanup(func() {
		serving.Wait()
		m.Close()
		port.Close()
		bus.Close()
	})
	return m
}

// await also checks at each look that the links are for the internet exactly while they work.
func (m *tunnelled) await(state model.LinkState, words string) (report model.ReachReport) {
	m.t.Helper()
	rig.Await(m.t, fmt.Sprintf("%s, with %q", state, words), func() bool {
		report = m.Report()
		works := report.Link.State == model.LinkWorking
		if works != (report.Links.Scope == model.ScopeInternet) || works != strings.Contains(report.Links.Play, "trycloudflare.com") {
			m.t.Fatalf("the report is %+v", report)
		}
		return report.Link.State == state && strings.Contains(report.Link.Text, words)
	})
	return report
}

func (m *tunnelled) awaitSaved(report model.ReachReport) {
	m.t.Helper()
	rig.Await(m.t, "the name to be saved", func() bool { return m.saved.Load() == strings.TrimSuffix(report.Links.Play, "#") })
}

// children are the test's own running child processes.
func children() (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, file := range files {
		if status, _ := os.ReadFile(file); strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", os.Getpid())) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestATunnelThatDiesIsWithdrawnAndItsSuccessorSaysSo(t *testing.T) {
	if !rig.IsolatedInParallel(t) {
		return
	}
	edge := cloudflare.Install(t)
	m := startTunnelled(t, edge, ":0", "")
	first := m.await(model.LinkWorking, "")
	if first.Link.Changed || first.Link.Via != model.ViaTunnel {
		t.Errorf("the first tunnel is %+v", first.Link)
	}
	m.awaitSaved(first)
	edge.SetFault(cloudflare.NoNames)
	must(t, syscall.Kill(children()[0], syscall.SIGKILL))
	m.await(model.LinkFailing, "cloudflared stopped")
	edge.SetFault(cloudflare.NoFault)
	second := m.await(model.LinkWorking, "")
	if !second.Link.Changed || second.Links.Play == first.Links.Play {
		t.Errorf("the second tunnel gives %+v", second)
	}
	m.awaitSaved(second)

	must(t, m.Change(t.Context(), model.Reach{}, func(_, _ model.Reach) {}))
	if m.await(model.LinkOff, ""); len(children()) > 0 {
		t.Error("cloudflared still runs")
	}
}

func TestATunnelThatLeadsElsewhereIsNeverGivenOut(t *testing.T) {
	if !rig.IsolatedInParallel(t) {
		return
	}
	edge := cloudflare.Install(t)
	edge.SetFault(cloudflare.Elsewhere)
	m := startTunnelled(t, edge, ":0", "")
	if m.await(model.LinkFailing, "something other than this passpad"); m.wasPublic.Load() || m.saved.Load() != nil {
		t.Error("it was given out meanwhile")
	}
	edge.SetFault(cloudflare.NoFault)
	m.await(model.LinkWorking, "")
}

func TestGuestsAreToldApartThroughTheTunnelOfALaterStart(t *testing.T) {
	if !rig.IsolatedInParallel(t) {
		return
	}
	rig.Shell(t, "ip addr add 192.168.1.2/32 dev lo")
	edge := cloudflare.Install(t)
	m := startTunnelled(t, edge, "192.168.1.2:0", "https://yesterday.trycloudflare.com/")
	report := m.await(model.LinkWorking, "")
	if !report.Link.Changed {
		t.Error("yesterday's links are not said to be dead")
	}
	// The edge adds its own client, on loopback here, to this list.
	base := strings.TrimSuffix(report.Links.Play, "#")
	header := http.Header{"X-Forwarded-For": {"203.0.113.7"}, "Origin": {strings.TrimSuffix(base, "/")}}
	socket, _, err := websocket.Dial(t.Context(), base+"signal", &websocket.DialOptions{HTTPClient: &http.Client{Transport: edge.Transport()}, HTTPHeader: header}) //nolint:bodyclose // the library closes it
	must(t, err)
	defer socket.CloseNow() //nolint:errcheck // the host may have closed it
	if caller := <-m.callers; caller != (Caller{IP: netip.MustParseAddr("203.0.113.7")}) {
		t.Errorf("the caller is %+v", caller)
	}
}
