//go:build !windows

package neterr

import "syscall"

// These are for [errors.Is].
const (
	InUse   = syscall.EADDRINUSE
	NotOurs = syscall.EADDRNOTAVAIL
	Denied  = syscall.EACCES
)

const (
	// WhyDenied and Allowed explain [Denied], and say what to choose instead.
	WhyDenied, Allowed = "low ports need root", "a port above 1023"
	// Lister is the command that says which program has a port.
	Lister = "ss -tulpn"
)
