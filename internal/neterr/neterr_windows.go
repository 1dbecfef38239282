package neterr

import "golang.org/x/sys/windows"

// These are for [errors.Is].
const (
	InUse   = windows.WSAEADDRINUSE
	NotOurs = windows.WSAEADDRNOTAVAIL
	Denied  = windows.WSAEACCES
)

const (
	// WhyDenied and Allowed explain [Denied], and say what to choose instead.
	WhyDenied, Allowed = "Windows has reserved the port, for Hyper-V or another program", "another port"
	// Lister is the command that says which program has a port.
	Lister = "netstat -ano"
)
