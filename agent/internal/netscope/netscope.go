// Package netscope judges from an address or a link alone whether it is on the internet or on a private network.
package netscope

import (
	"net/netip"
	"net/url"
	"strings"
)

// carrierNATRange is for customers of a provider who share one public address (RFC 6598).
var carrierNATRange = netip.MustParsePrefix("100.64.0.0/10")

// benchmarkRange is never routed (RFC 2544). Some VPN clients use it.
var benchmarkRange = netip.MustParsePrefix("198.18.0.0/15")

// CarrierNAT reports whether an address is one that a provider uses behind its own NAT. Some VPNs use them too.
func CarrierNAT(ip netip.Addr) bool { return carrierNATRange.Contains(ip) }

// Public reports whether the internet routes an address.
func Public(ip netip.Addr) bool {
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !carrierNATRange.Contains(ip) && !benchmarkRange.Contains(ip)
}

// Private reports whether an address is unreachable from the internet: a LAN's, a VPN's or this machine's.
func Private(ip netip.Addr) bool { return !Public(ip) }

// dockerRange is where Docker makes its networks.
var dockerRange = netip.MustParsePrefix("172.16.0.0/12")

// LikelyGateway reports whether a private address more likely belongs to a proxy or NAT than to one guest.
// That is so for loopback, for a container's address, and for the first address of a network.
func LikelyGateway(ip netip.Addr) bool {
	return ip.IsValid() && Private(ip) && (ip.IsLoopback() || dockerRange.Contains(ip) || ip.As16()[15] == 1)
}

// OnInternet judges a link by its host alone: it cannot see a firewall.
func OnInternet(link string) bool {
	u, err := url.Parse(link)
	if err != nil {
		return false
	}
	if ip, err := netip.ParseAddr(u.Hostname()); err == nil {
		return Public(ip.Unmap())
	}
	for _, suffix := range []string{".local", ".localhost", ".lan", ".internal", ".home.arpa"} {
		if strings.HasSuffix(u.Hostname(), suffix) {
			return false
		}
	}
	return strings.Contains(u.Hostname(), ".")
}
