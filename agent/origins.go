package agent

import (
	"fmt"
	"net/url"
	"strings"
)

// originPatterns turns sites, as people type them, into patterns for a browser's Origin header.
func originPatterns(sites []string) (patterns []string, _ error) {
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
	site, err := url.Parse(text)
	if err != nil || site.User != nil {
		return "", false
	}
	usualPort, known := map[string]string{"": ":", "http": ":80", "https": ":443"}[site.Scheme]
	name := strings.TrimPrefix(site.Hostname(), "*.")
	foreign := func(r rune) bool { return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789.-_:", r) }
	if !known || name == "" || strings.HasSuffix(site.Host, ":") || site.Host != "*" && strings.ContainsFunc(name, foreign) {
		return "", false
	}
	pattern := strings.ReplaceAll(strings.TrimSuffix(site.Host, usualPort), "[", `\[`)
	if site.Scheme == "" {
		return strings.TrimSuffix(strings.TrimSuffix(pattern, ":80"), ":443"), true
	}
	return site.Scheme + "://" + pattern, true
}
