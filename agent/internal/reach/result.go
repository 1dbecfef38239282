package reach

import (
	"errors"
	"fmt"
	"net/netip"

	"github.com/passpad/passpad/agent/internal/netscope"
	"github.com/passpad/passpad/agent/internal/portmap"
	"github.com/passpad/passpad/agent/model"
)

const noPortAdvice = "No forwarded port can be reached there. Use a tunnel (--public-url with --stun) or a hub (--hub)."

// Result is what discovery knows about the port's public address. An address is kept when a later query fails,
// unless the machine has moved.
type Result struct {
	Options
	local netip.AddrPort
	// reflexive is the port as the STUN server sees it, and upnpAddr is the address that the router forwards.
	reflexive, upnpAddr netip.AddrPort
	stunErr, upnpErr    error
}

// forwarded is the address that a router forwards for both TCP and UDP, according to the streamer or UPnP.
func (r Result) forwarded() netip.AddrPort {
	port := r.local.Port()
	if r.upnpAddr.IsValid() {
		port = r.upnpAddr.Port()
	}
	switch {
	case r.PublicIP.IsValid():
		return netip.AddrPortFrom(r.PublicIP, port)
	case r.AutoIP && r.reflexive.IsValid():
		return netip.AddrPortFrom(r.reflexive.Addr(), port)
	}
	return r.upnpAddr
}

// Forwarded reports whether a router forwards the port from the internet.
func (r Result) Forwarded() bool { return r.forwarded().IsValid() && r.carrierNAT() == "" }

// SeenBySTUN reports whether a STUN server has told the port's public address.
func (r Result) SeenBySTUN() bool { return r.reflexive.IsValid() }

// Address is the best one for a link.
func (r Result) Address() netip.AddrPort {
	if r.Forwarded() {
		return r.forwarded()
	}
	return r.local
}

// Local is the port's address on its own network.
func (r Result) Local() netip.AddrPort { return r.local }

// carrierNAT gives the evidence of a NAT that the streamer cannot open, if there is any.
func (r Result) carrierNAT() string {
	router, seen := r.forwarded().Addr(), r.reflexive.Addr()
	switch {
	case errors.Is(r.upnpErr, portmap.ErrOuterNAT) && !r.PublicIP.IsValid(): // with an address given, the streamer forwards by hand
		return "The router is online, but has no public address: it is behind a second router or carrier NAT."
	case netscope.CarrierNAT(router):
		return fmt.Sprintf("The router's address, %s, is one that a provider uses behind its own NAT (carrier NAT).", router)
	case !router.IsValid() && netscope.CarrierNAT(r.local.Addr()):
		return fmt.Sprintf("This machine's address, %s, is behind a provider's NAT (carrier NAT), or in a VPN.", r.local.Addr())
	case router == r.PublicIP && !netscope.Public(router): // the streamer means a wider private network, as around a container
		return ""
	case router.IsValid() && !netscope.Public(router):
		return fmt.Sprintf("The router's address, %s, is private: it is behind a second router or carrier NAT.", router)
	case router.Is4() && netscope.Public(seen) && router != seen:
		return fmt.Sprintf("The router's address is %s, but the internet sees %s: carrier NAT, a second router or a VPN is in between.", router, seen)
	}
	return ""
}

// Findings leave out the steps that were not asked for, or have no answer yet.
func (r Result) Findings() (all []model.Finding) {
	add := func(step string, ok bool, format string, values ...any) {
		all = append(all, model.Finding{Step: step, OK: ok, Text: fmt.Sprintf(format, values...)})
	}
	switch {
	case r.stunErr != nil:
		add("stun", false, "STUN: no answer from %s (%v). Check the name, and that UDP may leave this network.", r.STUN, r.stunErr)
	case r.reflexive == r.local:
		add("stun", true, "STUN: the server sees this machine's own address, %s, with no NAT in between.", r.reflexive)
	case r.reflexive.IsValid():
		add("stun", true, "STUN: the internet sees the guests' UDP port as %s.", r.reflexive)
	}
	switch {
	case errors.Is(r.upnpErr, portmap.ErrOuterNAT):
		add("upnp", false, "UPnP: %v.", r.upnpErr)
	case r.upnpErr != nil:
		add("upnp", false, "UPnP: %v. Switch UPnP on in the router, or forward TCP and UDP port %d by hand and give --public-ip.", r.upnpErr, r.local.Port())
	case r.upnpAddr.IsValid():
		add("upnp", true, "The router forwards %s to this machine, TCP and UDP.", r.upnpAddr)
	}
	if (r.PublicIP.IsValid() || r.AutoIP && r.reflexive.IsValid()) && r.carrierNAT() == "" {
		add("public-ip", true, "Public address: guests are offered %s. The router must forward that port, TCP and UDP, to %s.", r.forwarded(), r.local)
	}
	if evidence := r.carrierNAT(); evidence != "" && !r.HideIP {
		add("carrier-nat", false, "%s %s", evidence, noPortAdvice)
	}
	return all
}
