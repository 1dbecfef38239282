package site

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// From is the guest's address. With trustProxy, a proxy on this machine is believed about whom it speaks for.
func From(r *http.Request, trustProxy bool) netip.Addr {
	from, _ := parseAddress(r.RemoteAddr)
	if !trustProxy {
		return from
	}
	// Each proxy appends its caller. What comes before the first caller from elsewhere is that caller's own word.
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		caller, ok := parseAddress(strings.TrimSpace(hop))
		if !ok || !from.IsLoopback() {
			break
		}
		from = caller
	}
	return from
}

func parseAddress(text string) (netip.Addr, bool) {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap(), true
	}
	address, err := netip.ParseAddr(text)
	return address.Unmap(), err == nil
}

var literal = strings.NewReplacer(`\`, `\\`, "[", `\[`, "*", `\*`, "?", `\?`)

// Origins are the patterns of the pages that may open a WebSocket, beside those at the request's own Host, which
// a proxy may have rewritten. No page can set X-Forwarded-Host on a WebSocket, so it needs no trust.
func Origins(r *http.Request, publicURL string) (patterns []string) {
	if public, err := url.Parse(publicURL); err == nil && public.Host != "" {
		usualPort := map[string]string{"http": ":80", "https": ":443"}[public.Scheme]
		patterns = append(patterns, literal.Replace(strings.TrimSuffix(public.Host, usualPort)))
	}
	if first, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Host"), ","); first != "" {
		patterns = append(patterns, literal.Replace(strings.TrimSpace(first)))
	}
	return patterns
}
