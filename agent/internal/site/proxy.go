package site

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// ClientIP is the guest's address. It follows X-Forwarded-For through the proxies that are trusted.
func ClientIP(r *http.Request, trusted func(netip.Addr) bool) netip.Addr {
	from := RemoteIP(r)
	// Each proxy appends its client. Entries before the first untrusted address may be forged.
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		client, ok := parseAddress(strings.TrimSpace(hop))
		if !ok || !trusted(from) {
			break
		}
		from = client
	}
	return from
}

// RemoteIP is the address at the other end of a request's connection.
func RemoteIP(r *http.Request) netip.Addr {
	peer, _ := parseAddress(r.RemoteAddr)
	return peer
}

// LocalIP is the address at this end.
func LocalIP(r *http.Request) (local netip.Addr) {
	if address, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok {
		local, _ = parseAddress(address.String())
	}
	return local
}

// Forwarded reports whether a request has a proxy's headers. Any program can set them, but a page cannot.
func Forwarded(r *http.Request) bool {
	headers := []string{"X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip", "Forwarded"}
	return slices.ContainsFunc(headers, func(name string) bool { return r.Header.Get(name) != "" })
}

// AddressedToLocalIP reports whether a request's Host, and its Origin if any, are [LocalIP] itself and not a name.
func AddressedToLocalIP(r *http.Request) bool {
	named, _ := parseAddress((&url.URL{Host: r.Host}).Hostname())
	origin, err := url.Parse(r.Header.Get("Origin"))
	return named == LocalIP(r) && err == nil && (origin.Host == "" || origin.Host == r.Host)
}

func parseAddress(text string) (netip.Addr, bool) {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap(), true
	}
	address, err := netip.ParseAddr(text)
	return address.Unmap(), err == nil
}

// AddressedTo reports whether a request's Host or Origin is that of the public URL.
func AddressedTo(r *http.Request, publicURL string) bool {
	public, err := url.Parse(publicURL)
	origin, _ := url.Parse(r.Header.Get("Origin"))
	return err == nil && public.Host != "" && (r.Host == public.Host || origin != nil && origin.Host == public.Host)
}
