package reach

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/pion/stun/v4"

	"github.com/passpad/passpad/agent/internal/signal"
)

const (
	maxRelayURLs = 8
	maxURLBytes  = 500
)

var hostName = regexp.MustCompile(`^[a-z0-9_]([a-z0-9_.-]{0,251}[a-z0-9])?$`)

func normalize(text string) string { return strings.ToLower(strings.TrimSpace(text)) }

func isHost(text string) bool {
	ip, err := netip.ParseAddr(text)
	return err == nil && ip.Zone() == "" || hostName.MatchString(text)
}

func isPort(text string) bool {
	number, err := strconv.ParseUint(text, 10, 16)
	return err == nil && number != 0
}

// ParsePublicIP takes an address, "auto" or nothing.
func ParsePublicIP(text string) (_ netip.Addr, auto bool, _ error) {
	if text = normalize(text); text == "" || text == "auto" {
		return netip.Addr{}, text != "", nil
	}
	ip, err := netip.ParseAddr(strings.Trim(text, "[]"))
	if ip = ip.Unmap(); err != nil || ip.Zone() != "" || !ip.IsGlobalUnicast() && !ip.IsLoopback() {
		return netip.Addr{}, false, fmt.Errorf("--public-ip %q is not an IP address. Write one such as 203.0.113.7, or auto; a name or a port goes in --public-url", text)
	}
	return ip, false, nil
}

// ParseSTUN takes a host, with or without "stun:" and a port, and gives "host:port".
func ParseSTUN(text string) (string, error) {
	if text = normalize(text); text == "" {
		return "", nil
	}
	bare := strings.Trim(strings.TrimPrefix(text, "stun:"), "/")
	host, port, err := net.SplitHostPort(bare)
	if err != nil {
		host, port = strings.Trim(bare, "[]"), "3478"
	}
	if !isHost(host) || !isPort(port) {
		return "", fmt.Errorf("--stun %q is not a server. Write one such as stun.example.org:3478", text)
	}
	return net.JoinHostPort(host, port), nil
}

// ParseRelay checks TURN URLs, and writes them as browsers want them. No error quotes one: it may hold a password.
func ParseRelay(urls []string, secret string) (Relay, error) {
	relay := Relay{Secret: strings.TrimSpace(secret)}
	switch {
	case len(urls) > maxRelayURLs:
		return Relay{}, fmt.Errorf("--turn is given %d times. Keep at most %d", len(urls), maxRelayURLs)
	case len(urls) > 0 && relay.Secret == "":
		return Relay{}, errors.New("--turn needs the relay's shared secret. Set PASSPAD_TURN_SECRET, or give --turn-secret")
	}
	for i, text := range urls {
		if text = strings.Replace(normalize(text), "://", ":", 1); !strings.HasPrefix(text, "turn:") && !strings.HasPrefix(text, "turns:") {
			text = "turn:" + text
		}
		uri, ok := parseTURN(text)
		if !ok {
			return Relay{}, fmt.Errorf("--turn number %d is not a relay's URL. Write turn:HOST:3478, turn:HOST:3478?transport=tcp or turns:HOST:5349, with no user or password", i+1)
		}
		relay.URLs = append(relay.URLs, uri.String())
	}
	return relay, nil
}

func parseTURN(text string) (_ *stun.URI, ok bool) {
	if signal.CrashesPion(text) {
		return nil, false
	}
	uri, err := stun.ParseURI(text)
	return uri, err == nil && isHost(uri.Host) && isPort(strconv.Itoa(uri.Port)) && (!uri.IsSecure() || uri.Proto == stun.ProtoTypeTCP)
}

// ParsePublicURL checks the URL that links start with, and ends it with a slash. Without a scheme it is HTTPS.
func ParsePublicURL(text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", nil
	}
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil || len(text) > maxURLBytes || u.Scheme != "http" && u.Scheme != "https" || !isHost(normalize(u.Hostname())) ||
		!isPort(cmp.Or(u.Port(), "443")) || u.User != nil || strings.ContainsAny(text, "?#") {
		return "", errors.New("--public-url is not a base for links. Write one such as https://play.example.org/, with no user, ? or #")
	}
	u.Host = normalize(u.Host)
	return strings.TrimRight(u.String(), "/") + "/", nil
}
