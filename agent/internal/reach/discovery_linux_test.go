package reach

import (
	"encoding/xml"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/passpad/passpad/internal/rig"
)

const (
	gatewayType = "urn:schemas-upnp-org:device:InternetGatewayDevice:1"
	serviceType = "urn:schemas-upnp-org:service:WANIPConnection:1"
	portTaken   = 718
)

// mockRouter speaks UPnP. Its TCP port 47800 is free, but the UDP one is another machine's.
type mockRouter struct {
	mu      sync.Mutex
	address string
	status  string
	fault   int // the answer to a lease that would lapse
	table   map[string]string
}

func startRouter(t *testing.T, machine *rig.Machine) *mockRouter {
	r := &mockRouter{address: "203.0.113.1", status: "Connected", table: map[string]string{"UDP 47800": "other"}}
	var searches *net.UDPConn
	var calls net.Listener
	var err error
	machine.Do(func() {
		lan, _ := net.InterfaceByName("lan")
		if searches, err = net.ListenMulticastUDP("udp4", lan, &net.UDPAddr{IP: net.IPv4(239, 255, 255, 250), Port: 1900}); err == nil {
			calls, err = net.Listen("tcp", "192.168.1.1:5000")
		}
	})
	must(t, err)
	t.Cleanup(func() { _, _ = searches.Close(), calls.Close() })
	go func() { _ = http.Serve(calls, r) }()
	go func() {
		for {
			_, from, err := searches.ReadFrom(make([]byte, 1500))
			if err != nil {
				return
			}
			_, _ = searches.WriteTo([]byte("HTTP/1.1 200 OK\r\nST: "+gatewayType+"\r\nUSN: uuid:1\r\nLOCATION: http://192.168.1.1:5000/root\r\n\r\n"), from)
		}
	}()
	return r
}

func (r *mockRouter) with(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
}

func (r *mockRouter) state() (state string) {
	r.with(func() { state = fmt.Sprint(r.table) })
	return state
}

func (r *mockRouter) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.URL.Path == "/root" {
		fmt.Fprintf(w, `<root><device><deviceList><device><serviceList><service><serviceType>%s</serviceType>
			<controlURL>/control</controlURL></service></serviceList></device></deviceList></device></root>`, serviceType)
		return
	}
	var call struct {
		Body struct {
			Action struct {
				XMLName                                                                            xml.Name
				NewProtocol, NewExternalPort, NewInternalClient, NewInternalPort, NewLeaseDuration string
			} `xml:",any"`
		}
	}
	_ = xml.NewDecoder(request.Body).Decode(&call)
	r.mu.Lock()
	defer r.mu.Unlock()
	action, fault := call.Body.Action, 0
	answer := "<NewExternalIPAddress>" + r.address + "</NewExternalIPAddress>"
	switch key := action.NewProtocol + " " + action.NewExternalPort; {
	case action.XMLName.Local == "GetStatusInfo":
		answer = "<NewConnectionStatus>" + r.status + "</NewConnectionStatus>"
	case action.XMLName.Local == "GetSpecificPortMappingEntry":
		client, port, _ := strings.Cut(strings.Split(r.table[key], "/")[0], ":")
		answer = "<NewInternalClient>" + client + "</NewInternalClient><NewInternalPort>" + port + "</NewInternalPort>"
	case action.XMLName.Local == "DeletePortMapping":
		delete(r.table, key)
	case action.XMLName.Local != "AddPortMapping":
	case r.table[key] != "" && !strings.HasPrefix(r.table[key], action.NewInternalClient+":"):
		fault = portTaken
	case r.fault != 0 && action.NewLeaseDuration != "0":
		fault = r.fault
	default:
		r.table[key] = action.NewInternalClient + ":" + action.NewInternalPort + "/" + action.NewLeaseDuration
	}
	body := "<Response>" + answer + "</Response>"
	if fault != 0 {
		w.WriteHeader(http.StatusInternalServerError)
		body = fmt.Sprintf("<s:Fault><detail><UPnPError><errorCode>%d</errorCode></UPnPError></detail></s:Fault>", fault)
	}
	fmt.Fprintf(w, `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>%s</s:Body></s:Envelope>`, body)
}

func TestDiscoveryKeepsUpWithTheRouter(t *testing.T) {
	t.Parallel()
	if !rig.Isolated(t) {
		return
	}
	machine, internet := rig.Home(t)
	internet.Do(func() { rig.Coturn(t, "203.0.113.9") })
	router, port := startRouter(t, machine), openPort(t, ":47800")
	idle := port.Discover(Options{}, func() { t.Error("discovery with no options sent something") })
	defer idle.Close()

	discovery := port.discover(Options{UPnP: true, STUN: "203.0.113.9:3478"}, func() {}, intervals{20 * time.Millisecond, 20 * time.Millisecond})
	defer discovery.Close()
	discovery.Await(t.Context())
	if found := discovery.Result(); found.Address().String() != "203.0.113.1:47801" || found.reflexive.String() != "203.0.113.1:47800" {
		t.Fatalf("found %v", found.Findings())
	}
	leased := func(seconds int) func() bool {
		return func() bool {
			return router.state() == fmt.Sprintf("map[TCP 47801:192.168.1.2:47800/%d UDP 47800:other UDP 47801:192.168.1.2:47800/%[1]d]", seconds)
		}
	}
	says := func(words string) {
		t.Helper()
		rig.Await(t, words, func() bool { return strings.Contains(fmt.Sprint(discovery.Result().Findings()), words) })
	}
	rig.Await(t, "a lease", leased(600))
	router.with(func() { router.table = map[string]string{"UDP 47800": "other"} })
	rig.Await(t, "its renewal", leased(600))
	router.with(func() { router.fault = 606 })
	says("refused to forward the port (error 606)")
	for _, refusal := range []int{725, 402} {
		router.with(func() { router.fault, router.table = refusal, map[string]string{"UDP 47800": "other"} })
		rig.Await(t, fmt.Sprint("a permanent one after error ", refusal), leased(0))
	}

	machine.Do(func() { rig.Shell(t, "ip addr del 203.0.113.1/24 dev wan; ip addr add 203.0.113.2/24 dev wan") })
	says("the internet sees 203.0.113.2: carrier NAT")
	router.with(func() { router.address = "203.0.113.2" })
	rig.Await(t, "the new address", func() bool { return discovery.Result().Address().String() == "203.0.113.2:47801" })

	discovery.Close()
	if left := router.state(); left != "map[UDP 47800:other]" {
		t.Errorf("the router is left with %s", left)
	}
}

func TestAnEmptyOutsideAddressMeansCarrierNATUnlessTheRouterIsOffline(t *testing.T) {
	t.Parallel()
	if !rig.Isolated(t) {
		return
	}
	machine, _ := rig.Home(t)
	router, port := startRouter(t, machine), openPort(t, ":47800")
	router.with(func() { router.address = "" })
	discovery := port.discover(Options{UPnP: true}, func() {}, intervals{upnp: 20 * time.Millisecond})
	defer discovery.Close()
	says := func(words, never string) {
		t.Helper()
		rig.Await(t, words, func() bool {
			said := fmt.Sprint(discovery.Result().Findings())
			return strings.Contains(said, words) && !strings.Contains(said, never)
		})
	}
	says("second router or carrier NAT. No forwarded port", "Switch UPnP on")
	router.with(func() { router.status = "Disconnected" })
	says("the router at 192.168.1.1 reports no link to the internet", "carrier NAT")
	if left := router.state(); left != "map[UDP 47800:other]" {
		t.Errorf("the router was given %s", left)
	}
}

func TestDiscoverySaysWhenNobodyAnswers(t *testing.T) {
	t.Parallel()
	if !rig.Isolated(t) {
		return
	}
	rig.Home(t)
	discovery := openPort(t, ":47800").Discover(Options{UPnP: true, STUN: "203.0.113.9:3478"}, func() {})
	defer discovery.Close()
	discovery.Await(t.Context())
	said := fmt.Sprint(discovery.Result().Findings())
	if !strings.Contains(said, "false STUN: no answer") || !strings.Contains(said, "false UPnP: no router answered") {
		t.Error(said)
	}
}
