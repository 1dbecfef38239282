package platform

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/godbus/dbus/v5"

	"github.com/passpad/passpad/internal/portal"
	"github.com/passpad/passpad/internal/rig"
)

// serveEarlyDialog is a portal that has input too, and whose dialog opens at SelectSources and stays open.
// It stores what it was asked, or that it was asked for input.
func serveEarlyDialog(t *testing.T, asked *atomic.Pointer[portal.Results]) {
	var conn atomic.Pointer[dbus.Conn]
	conn.Store(rig.Serve(t, portal.Service, portal.Path, map[string]map[string]any{
		"org.freedesktop.DBus.Properties": {"Get": func(_, _ string) (dbus.Variant, *dbus.Error) { return dbus.MakeVariant(uint32(3)), nil }},
		portal.Prefix + "RemoteDesktop": {"CreateSession": func(portal.Results) (dbus.ObjectPath, *dbus.Error) {
			asked.Store(&portal.Results{"input": dbus.MakeVariant(true)})
			return portal.Path, nil
		}},
		portal.Prefix + "ScreenCast": {
			"CreateSession": func(sender dbus.Sender, options portal.Results) (dbus.ObjectPath, *dbus.Error) {
				var token string
				options.Get("handle_token", &token)
				request := portal.Path + dbus.ObjectPath("/request/"+strings.ReplaceAll(string(sender[1:]), ".", "_")+"/"+token)
				_ = conn.Load().Emit(request, portal.Prefix+"Request.Response", uint32(0), portal.Results{})
				return request, nil
			},
			"SelectSources": func(_ dbus.ObjectPath, options portal.Results) (dbus.ObjectPath, *dbus.Error) {
				asked.Store(&options)
				return portal.Path, nil
			},
		},
	}))
}

func TestTheStreamerPicksTheMonitorUnlessThereIsOnlyOne(t *testing.T) {
	rig.Bus(t)
	t.Setenv("WAYLAND_DISPLAY", filepath.Join(t.TempDir(), "none"))
	var asked atomic.Pointer[portal.Results]
	serveEarlyDialog(t, &asked)

	source := newPortalSource(&portal.Kept{}, portal.Monitor, "", (&tokenStore{}).under(screenKey+"1"))
	source.WantInput(true)
	ctx, stop := context.WithCancel(t.Context())
	var state atomic.Pointer[ScreenState]
	var watching sync.WaitGroup
	watching.Go(func() { source.Watch(ctx, func(s ScreenState) { state.Store(&s) }) })
	defer watching.Wait()
	defer stop()

	rig.Await(t, "a request", func() bool { return asked.Load() != nil })
	options := *asked.Load()
	if _, input := options["input"]; input {
		t.Fatal("the picture is asked for together with input, though the monitors are not known")
	}
	if _, remembers := options["persist_mode"]; !remembers {
		t.Error("a portal of version 3 is not asked for a token")
	}
	rig.Await(t, "word of the dialog", func() bool {
		s := state.Load()
		return s.InDialog && strings.Contains(s.Waiting, "pick the screen")
	})
}

func TestTheDesktopIsAskedAgainOnlyOncePipeWireIsBack(t *testing.T) {
	rig.Bus(t)
	dir := rig.BarePipeWire(t)
	t.Setenv("PIPEWIRE_REMOTE", filepath.Join(dir, "later"))
	t.Setenv("WAYLAND_DISPLAY", filepath.Join(dir, "none"))
	var asked atomic.Pointer[portal.Results]
	serveEarlyDialog(t, &asked)

	request := castRequest{bus: &portal.Kept{}, kind: portal.Monitor, tokens: (&tokenStore{}).under(screenKey + "1"), pipeWireLost: true}
	ctx, stop := context.WithCancel(t.Context())
	var said atomic.Value
	said.Store("")
	var holding sync.WaitGroup
	holding.Go(func() { _ = request.hold(ctx, func(why string) { said.Store(why) }, nil) })
	defer holding.Wait()
	defer stop()

	rig.Await(t, "a reason", func() bool { return said.Load() != "" })
	if why := said.Load().(string); !strings.Contains(why, "PipeWire does not answer") || asked.Load() != nil {
		t.Fatalf("without PipeWire it says %q, and has asked for %v", why, asked.Load())
	}
	if err := os.Symlink("pipewire-0", filepath.Join(dir, "later")); err != nil {
		t.Fatal(err)
	}
	rig.Await(t, "a request", func() bool { return asked.Load() != nil })
	if why := said.Load().(string); !strings.HasSuffix(why, portalMayHang) {
		t.Errorf("while the portal is silent it says %q", why)
	}
}
