package site

import (
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"

	"github.com/passpad/passpad/agent/internal/signal"
)

func admitsOrigin(patterns []string, origin string) bool {
	request, reply := httptest.NewRequest(http.MethodGet, "http://127.0.0.1/signal", nil), httptest.NewRecorder()
	for name, value := range map[string]string{
		"Origin": origin, "Connection": "Upgrade", "Upgrade": "websocket",
		"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
	} {
		request.Header.Set(name, value)
	}
	_, _ = signal.Accept(reply, request, patterns...) // a recorder cannot be upgraded, which is found after the origin's check
	return reply.Code != http.StatusForbidden
}

func TestOriginsAreTakenAsTyped(t *testing.T) {
	for _, c := range []struct{ typed, admitted, refused string }{
		{"example.com", "https://example.com", "https://www.example.com"},
		{"example.com/", "http://example.com", "http://example.com:8080"},
		{" HTTPS://Example.com/ ", "https://example.com", "http://example.com"},
		{"https://example.com:443/live?x=1", "https://example.com", "https://example.org"},
		{"localhost:5173", "http://localhost:5173", "http://localhost"},
		{"*.example.com", "https://a.example.com", "https://badexample.com"},
		{"http://[::1]:8080", "http://[::1]:8080", "http://1:8080"},
	} {
		patterns, err := OriginPatterns([]string{c.typed})
		if err != nil || !admitsOrigin(patterns, c.admitted) || admitsOrigin(patterns, c.refused) {
			t.Errorf("%q gave %q, %v; it should admit %s and refuse %s", c.typed, patterns, err, c.admitted, c.refused)
		}
	}
	for _, typed := range []string{"", "https://", "ftp://example.com", "a b", "*example.com", "https:/example.com", "me@example.com", "bücher.example"} {
		if _, err := OriginPatterns([]string{typed}); err == nil || !strings.Contains(err.Error(), "--allow-origin needs") {
			t.Errorf("%q gave %v", typed, err)
		}
	}
}

func FuzzOriginPattern(f *testing.F) {
	f.Add("https://*.example.com:8443/")
	f.Add("[::1]")
	f.Fuzz(func(t *testing.T, typed string) {
		if pattern, ok := originPattern(typed); ok {
			if _, err := path.Match(pattern, ""); err != nil {
				t.Errorf("%q gave the pattern %q: %v", typed, pattern, err)
			}
		}
	})
}
