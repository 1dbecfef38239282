package signal

import "regexp"

var textAfterBracket = regexp.MustCompile(`\][^:?]`)

// TrapsParser reports a STUN or TURN URL that pion must not be given: it takes text after an IPv6 address for
// a missing port, and adds one again and again until the stack is gone.
func TrapsParser(url string) bool { return textAfterBracket.MatchString(url) }
