package ingress

import (
	"context"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"time"
)

const lookupTimeout, lookupTTL = 2 * time.Second, time.Minute

// publicHost caches the addresses that a public URL's host name resolves to. It is safe for concurrent use.
type publicHost struct {
	mu        sync.Mutex
	link      string
	asked     time.Time
	addresses []netip.Addr
}

// has reports whether a link's host resolves to an address. It looks the name up once a minute at most.
func (p *publicHost) has(ctx context.Context, link string, address netip.Addr) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if link != p.link {
		p.link, p.asked, p.addresses = link, time.Time{}, nil
	}
	if u, err := url.Parse(link); err == nil && u.Hostname() != "" && time.Since(p.asked) > lookupTTL {
		ctx, stop := context.WithTimeout(ctx, lookupTimeout)
		defer stop()
		if found, err := net.DefaultResolver.LookupNetIP(ctx, "ip", u.Hostname()); err == nil {
			p.addresses = found
		}
		p.asked = time.Now()
	}
	return slices.ContainsFunc(p.addresses, func(a netip.Addr) bool { return a.Unmap() == address })
}
