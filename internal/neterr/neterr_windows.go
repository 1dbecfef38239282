package neterr

import "golang.org/x/sys/windows"

// These are for [errors.Is].
const (
	ErrInUse   = windows.WSAEADDRINUSE
	ErrNotOurs = windows.WSAEADDRNOTAVAIL
	ErrDenied  = windows.WSAEACCES
)

const (
	// WhyDenied and Allowed explain [ErrDenied], and say what to choose instead.
	WhyDenied = "Windows has reserved the port, for Hyper-V or another program"
	Allowed   = "another port"
	// Lister is the command that says which program has a port.
	Lister = "netstat -ano"
)
