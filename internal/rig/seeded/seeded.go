// Package seeded makes property tests repeat: importing it fixes their seed, unless -rapid.seed gives another.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // registers the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
