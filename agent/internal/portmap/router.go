package portmap

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/huin/goupnp"
	"github.com/huin/goupnp/httpu"
	"github.com/huin/goupnp/soap"
	"github.com/huin/goupnp/ssdp"
)

const (
	// searchTime is just over the least that SSDP lets a device take.
	searchTime       = 1200 * time.Millisecond
	searchSends      = 3
	routerTimeout    = 2 * time.Second
	maxRouters       = 4
	maxRouterMessage = 256 << 10
)

var (
	gatewayTypes = []string{"urn:schemas-upnp-org:device:InternetGatewayDevice:1", "urn:schemas-upnp-org:device:InternetGatewayDevice:2"}
	serviceTypes = []string{
		"urn:schemas-upnp-org:service:WANIPConnection:2", "urn:schemas-upnp-org:service:WANIPConnection:1",
		"urn:schemas-upnp-org:service:WANPPPConnection:1",
	}
)

// router is a gateway's UPnP service for its link to the internet.
type router struct {
	client  *soap.SOAPClient
	service string
}

// findRouter searches the network that local is on.
func findRouter(ctx context.Context, local netip.Addr) (*router, error) {
	if !local.Is4() || local.IsLoopback() {
		return nil, fmt.Errorf("no router can forward to %s, which --listen or the lack of an IPv4 network chose", local)
	}
	client, err := httpu.NewHTTPUClientAddr(local.String())
	if err != nil {
		return nil, err
	}
	defer client.Close()
	failure := errors.New("no router answered")
	for _, kind := range gatewayTypes {
		search, stop := context.WithTimeout(ctx, searchTime)
		answers, _ := ssdp.RawSearch(search, client, kind, searchSends) //nolint:bodyclose // datagrams
		stop()
		for _, answer := range answers[:min(len(answers), maxRouters)] {
			location, _ := answer.Location() // the search drops answers without one
			var found *router
			if found, failure = openRouter(ctx, location, local); failure == nil {
				return found, nil
			}
			if errors.Is(failure, ErrOuterNAT) { // which another device's failure must not hide
				return nil, failure
			}
		}
	}
	return nil, failure
}

func openRouter(ctx context.Context, location *url.URL, local netip.Addr) (*router, error) {
	ip, _ := netip.ParseAddr(location.Hostname())
	if !networkOf(local).Contains(ip) {
		return nil, errors.New("a device named a router that is not on this network")
	}
	client := clientFor(ip, local)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, location.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("the router at %s does not describe itself", ip)
	}
	defer response.Body.Close()
	var root goupnp.RootDevice
	decoder := xml.NewDecoder(response.Body)
	decoder.DefaultSpace = goupnp.DeviceXMLNamespace
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // what we read is ASCII
	if err := decoder.Decode(&root); err != nil {
		return nil, fmt.Errorf("the description of the router at %s is unreadable", ip)
	}
	if base, err := url.Parse(root.URLBaseStr); err == nil && base.Host != "" {
		location = base
	}
	root.SetURLBase(location)
	failure := fmt.Errorf("the router at %s reports no link to the internet", ip)
	for _, kind := range serviceTypes {
		for _, service := range root.Device.FindService(kind) {
			r := &router{service.NewSOAPClient(), kind}
			r.client.HTTPClient = client
			if _, err := r.address(ctx); err == nil {
				return r, nil
			} else if errors.Is(err, ErrOuterNAT) {
				failure = err
			}
		}
	}
	return nil, failure
}

// clientFor connects to one IP only, whatever URLs the device names, since anything on the network can answer a search.
// It connects from local, since many routers forward only to the address that asks.
func clientFor(ip, local netip.Addr) http.Client {
	dialer := net.Dialer{Timeout: routerTimeout, LocalAddr: net.TCPAddrFromAddrPort(netip.AddrPortFrom(local, 0))}
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		_, port, _ := net.SplitHostPort(address)
		conn, err := dialer.DialContext(ctx, network, net.JoinHostPort(ip.String(), port))
		if err != nil {
			return nil, err
		}
		return cappedConn{conn, io.LimitReader(conn, maxRouterMessage)}, nil
	}
	return http.Client{Timeout: routerTimeout, Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true, DisableCompression: true}}
}

type cappedConn struct {
	net.Conn
	limited io.Reader
}

func (c cappedConn) Read(p []byte) (int, error) { return c.limited.Read(p) }

func networkOf(ip netip.Addr) netip.Prefix {
	addresses, _ := net.InterfaceAddrs() // on failure, no router is accepted
	for _, address := range addresses {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil && prefix.Addr() == ip {
			return prefix
		}
	}
	return netip.Prefix{}
}

func (r *router) address(ctx context.Context) (netip.Addr, error) {
	var answer struct{ NewExternalIPAddress string }
	err := r.client.PerformActionCtx(ctx, r.service, "GetExternalIPAddress", nil, &answer)
	ip, _ := netip.ParseAddr(strings.TrimSpace(answer.NewExternalIPAddress))
	switch {
	case err == nil && ip.Is4() && ip.IsGlobalUnicast():
		return ip, nil
	case err == nil && answer.NewExternalIPAddress == "" && !r.offline(ctx): // miniupnpd withholds an address that is not public
		return ip, ErrOuterNAT
	}
	return ip, errors.New("the router does not give its address")
}

// offline reports whether the router says that its link is down, which also leaves its address empty.
func (r *router) offline(ctx context.Context) bool {
	var answer struct{ NewConnectionStatus string }
	err := r.client.PerformActionCtx(ctx, r.service, "GetStatusInfo", nil, &answer)
	return err == nil && answer.NewConnectionStatus != "" && answer.NewConnectionStatus != "Connected"
}

// forwardsTo returns where the router forwards a port, or zero.
func (r *router) forwardsTo(ctx context.Context, protocol string, port uint16) netip.AddrPort {
	var answer struct{ NewInternalClient, NewInternalPort string }
	_ = r.client.PerformActionCtx(ctx, r.service, "GetSpecificPortMappingEntry", mappingKey(protocol, port), &answer)
	to, _ := netip.ParseAddrPort(answer.NewInternalClient + ":" + answer.NewInternalPort)
	return to
}

func (r *router) forward(ctx context.Context, protocol string, port uint16, to netip.AddrPort, length time.Duration) error {
	return r.client.PerformActionCtx(ctx, r.service, "AddPortMapping", &struct {
		NewRemoteHost, NewExternalPort, NewProtocol, NewInternalPort, NewInternalClient string
		NewEnabled, NewPortMappingDescription, NewLeaseDuration                         string
	}{"", fmt.Sprint(port), protocol, fmt.Sprint(to.Port()), to.Addr().String(), "1", "passpad", fmt.Sprint(int(length.Seconds()))}, nil)
}

func (r *router) remove(ctx context.Context, protocol string, port uint16) error {
	return r.client.PerformActionCtx(ctx, r.service, "DeletePortMapping", mappingKey(protocol, port), nil)
}

func mappingKey(protocol string, port uint16) any {
	return &struct{ NewRemoteHost, NewExternalPort, NewProtocol string }{"", fmt.Sprint(port), protocol}
}
