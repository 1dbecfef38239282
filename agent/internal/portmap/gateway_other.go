//go:build !windows

package portmap

import (
	"encoding/binary"
	"net/netip"

	"github.com/prometheus/procfs"
)

// gateways lists the routers of IPv4's default routes. It returns none if they cannot be read.
func gateways() (routers []netip.Addr) {
	proc, err := procfs.NewFS("/proc/thread-self") // another thread may be in another network namespace
	if err != nil {
		return nil
	}
	routes, _ := proc.NetRoute()
	for _, route := range routes {
		if route.Mask == 0 && route.Gateway != 0 {
			routers = append(routers, netip.AddrFrom4([4]byte(binary.NativeEndian.AppendUint32(nil, route.Gateway))))
		}
	}
	return routers
}
