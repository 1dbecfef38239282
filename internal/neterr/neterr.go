// Package neterr names the reasons why a port cannot be opened or read, which Windows numbers in its own way.
package neterr

import (
	"errors"
	"fmt"
)

// ExplainListen adds advice to a failure to listen on the address that a flag gives.
func ExplainListen(err error, address, flag string) error {
	advice := "choose another address with " + flag
	switch {
	case errors.Is(err, ErrInUse):
		advice = "the port is busy: stop the program that holds it (another passpad?), or choose another port with " + flag
	case errors.Is(err, ErrNotOurs):
		advice = "this machine has no such address: give " + flag + " one of its own"
	case errors.Is(err, ErrDenied):
		advice = WhyDenied + ": give " + flag + " " + Allowed
	}
	return fmt.Errorf("cannot listen on %s (%w); %s", address, err, advice)
}
