package portmap

import (
	"net/netip"
	"unsafe"

	"golang.org/x/sys/windows"
)

// adapterListSize has room for some hundreds of adapters.
const adapterListSize = 1 << 20

// gateways lists the routers of IPv4's default routes. It returns none if they cannot be read.
func gateways() (routers []netip.Addr) {
	size, list := uint32(adapterListSize), make([]uint64, adapterListSize/8)
	adapter := (*windows.IpAdapterAddresses)(unsafe.Pointer(&list[0]))
	if windows.GetAdaptersAddresses(windows.AF_INET, windows.GAA_FLAG_INCLUDE_GATEWAYS, 0, adapter, &size) != nil {
		return nil
	}
	for ; adapter != nil; adapter = adapter.Next {
		for gateway := adapter.FirstGatewayAddress; gateway != nil; gateway = gateway.Next {
			if router, ok := netip.AddrFromSlice(gateway.Address.IP()); ok {
				routers = append(routers, router.Unmap())
			}
		}
	}
	return routers
}
