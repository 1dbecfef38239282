//go:build !windows

package neterr

import "syscall"

// These are for [errors.Is].
const (
	ErrInUse   = syscall.EADDRINUSE
	ErrNotOurs = syscall.EADDRNOTAVAIL
	ErrDenied  = syscall.EACCES
)

const (
	// WhyDenied and Allowed explain [ErrDenied], and say what to choose instead.
	WhyDenied = "low ports need root"
	Allowed   = "a port above 1023"
	// Lister is the command that says which program has a port.
	Lister = "ss -tulpn"
)
