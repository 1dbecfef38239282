package site

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// OriginPatterns turns sites, as people type them, into patterns for a browser's Origin header.
func OriginPatterns(sites []string) (patterns []string, _ error) {
	for _, typed := range sites {
		pattern, ok := originPattern(typed)
		if !ok {
			return nil, fmt.Errorf("--allow-origin needs a site such as https://example.com, example.com:8080 or *.example.com, and got %q", typed)
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

// originPattern drops a path, which an Origin header never has. A site with no scheme is allowed under either.
func originPattern(typed string) (_ string, ok bool) {
	text := strings.ToLower(strings.TrimSpace(typed))
	if !strings.Contains(text, "://") {
		text = "//" + text
	}
	address, err := url.Parse(text)
	if err != nil || address.User != nil {
		return "", false
	}
	defaultPort, known := map[string]string{"": ":", "http": ":80", "https": ":443"}[address.Scheme]
	name := strings.TrimPrefix(address.Hostname(), "*.")
	foreign := func(r rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789.-_:", r) }
	if !known || name == "" || strings.HasSuffix(address.Host, ":") || address.Host != "*" && strings.ContainsFunc(name, foreign) {
		return "", false
	}
	pattern := strings.ReplaceAll(strings.TrimSuffix(address.Host, defaultPort), "[", `\[`)
	if address.Scheme == "" {
		return strings.TrimSuffix(strings.TrimSuffix(pattern, ":80"), ":443"), true
	}
	return address.Scheme + "://" + pattern, true
}

var escapeGlob = strings.NewReplacer(`\`, `\\`, "[", `\[`, "*", `\*`, "?", `\?`)

// proxyOrigins are the patterns of the pages that may open a WebSocket, beside those at the request's own Host, which
// a proxy may have rewritten. No page can set X-Forwarded-Host on a WebSocket, so it needs no trust.
func proxyOrigins(r *http.Request, publicURL string) (patterns []string) {
	if public, err := url.Parse(publicURL); err == nil && public.Host != "" {
		defaultPort := map[string]string{"http": ":80", "https": ":443"}[public.Scheme]
		patterns = append(patterns, escapeGlob.Replace(strings.TrimSuffix(public.Host, defaultPort)))
	}
	if first, _, _ := strings.Cut(r.Header.Get("X-Forwarded-Host"), ","); first != "" {
		patterns = append(patterns, escapeGlob.Replace(strings.TrimSpace(first)))
	}
	return patterns
}
