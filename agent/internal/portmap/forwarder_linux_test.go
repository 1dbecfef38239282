package portmap

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/passpad/passpad/internal/rig"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// forwardsBy checks one protocol against miniupnpd. The router drops the PCP and NAT-PMP datagrams that start with otherVersion.
func forwardsBy(t *testing.T, settings, otherVersion string) {
	t.Parallel()
	if !rig.Isolated(t) {
		return
	}
	router, internet := rig.Home(t)
	forwards := rig.Miniupnpd(t, router, internet, settings)
	router.Do(func() { rig.Shell(t, "nft add rule ip home in udp dport 5351 @th,64,8 "+otherVersion+" drop") })
	local := netip.MustParseAddrPort("192.168.1.2:47800")
	listener, err := net.Listen("tcp", local.String())
	must(t, err)
	defer listener.Close()

	renew := func(f *Forwarder, to netip.AddrPort) (outside netip.AddrPort) {
		rig.Await(t, "the forward", func() bool { outside, err = f.Renew(t.Context(), to); return err == nil })
		return outside
	}
	var crashed, f Forwarder
	renew(&crashed, local)
	for range 2 {
		if outside := renew(&f, local); outside.String() != rig.RouterIP+":47800" || strings.Count(forwards(), "192.168.1.2:47800") != 2 {
			t.Fatalf("the outside address is %v, and the router has:\n%s", outside, forwards())
		}
	}
	internet.Do(func() {
		var conn net.Conn
		if conn, err = net.DialTimeout("tcp", rig.RouterIP+":47800", time.Minute); err == nil {
			_ = conn.Close()
		}
	})
	must(t, err)

	rig.Shell(t, "ip addr add 192.168.1.3/24 dev eth0")
	var neighbour Forwarder
	if outside := renew(&neighbour, netip.MustParseAddrPort("192.168.1.3:47800")); outside.Port() == 47800 {
		t.Error("a second machine was given the same port")
	}
	f.Release()
	if left := forwards(); strings.Contains(left, "192.168.1.2") || strings.Count(left, "192.168.1.3") != 2 {
		t.Errorf("the router is left with:\n%s", left)
	}
}

func TestForwardingByPCP(t *testing.T) { forwardsBy(t, "enable_upnp=no\nenable_natpmp=yes", "0") }

func TestForwardingByNATPMP(t *testing.T) { forwardsBy(t, "enable_upnp=no\nenable_natpmp=yes", "2") }

func TestForwardingByUPnP(t *testing.T) { forwardsBy(t, "enable_upnp=yes\nenable_natpmp=no", "0") }

func TestARouterBeyondThisNetworkIsNotCalled(t *testing.T) {
	t.Parallel()
	if !rig.Isolated(t) {
		return
	}
	rig.Home(t)
	beyond := &url.URL{Scheme: "http", Host: "203.0.113.9:3478"}
	if _, err := openRouter(t.Context(), beyond, netip.MustParseAddr("192.168.1.2")); !strings.Contains(fmt.Sprint(err), "not on this network") {
		t.Errorf("got %v", err)
	}
}
