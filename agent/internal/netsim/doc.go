// Package netsim holds only tests. They run the real estimator, sender and planner against a simulated link,
// encoder and browser, on a simulated clock and from fixed seeds.
//
//	go test ./agent/internal/netsim -run Steady -v    # also prints each second
package netsim
