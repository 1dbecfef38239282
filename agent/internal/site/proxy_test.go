package site

import (
	"net/http"
	"net/netip"
	"path"
	"slices"
	"testing"
)

func forwarded(caller string, hops ...string) *http.Request {
	return &http.Request{RemoteAddr: caller, Header: http.Header{"X-Forwarded-For": hops}}
}

func TestOnlyALocalProxyIsTrusted(t *testing.T) {
	for name, c := range map[string]struct {
		request *http.Request
		trust   bool
		want    string
	}{
		"local proxy":        {forwarded("127.0.0.1:1", "192.0.2.1"), true, "192.0.2.1"},
		"no proxy expected":  {forwarded("127.0.0.1:1", "192.0.2.1"), false, "127.0.0.1"},
		"stranger":           {forwarded("192.0.2.9:1", "127.0.0.1"), true, "192.0.2.9"},
		"guest's own claims": {forwarded("[::1]:1", "10.0.0.1, 127.0.0.1", "192.0.2.1"), true, "192.0.2.1"},
		"two local proxies":  {forwarded("127.0.0.1:1", "[2001:db8::1]:99, 127.0.0.1"), true, "2001:db8::1"},
		"nonsense":           {forwarded("127.0.0.1:1", "192.0.2.1, unknown"), true, "127.0.0.1"},
		"no header":          {forwarded("127.0.0.1:1"), true, "127.0.0.1"},
	} {
		if got := ClientIP(c.request, func(a netip.Addr) bool { return c.trust && a.IsLoopback() }); got.String() != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func FuzzClientIP(f *testing.F) {
	f.Add("127.0.0.1, [::1]:80,,")
	f.Fuzz(func(t *testing.T, claim string) {
		if got := ClientIP(forwarded("127.0.0.1:1", claim+", 192.0.2.1"), netip.Addr.IsLoopback); got != netip.MustParseAddr("192.0.2.1") {
			t.Errorf("a guest passed for %s", got)
		}
	})
}

func TestOriginsMatchThePublicAddressAsBrowsersWriteIt(t *testing.T) {
	for public, origin := range map[string]string{
		"https://example.org/play/": "example.org", "https://example.org:443": "example.org", "https://[2001:db8::1]:8443/": "[2001:db8::1]:8443",
	} {
		allows := func(origin string) bool {
			return slices.ContainsFunc(proxyOrigins(&http.Request{}, public), func(pattern string) bool {
				matches, _ := path.Match(pattern, origin)
				return matches
			})
		}
		if !allows(origin) || allows("example.com") {
			t.Errorf("%s gives %q", public, proxyOrigins(&http.Request{}, public))
		}
	}
}
