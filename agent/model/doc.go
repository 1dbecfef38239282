// Package model holds the plain data that a host takes and reports, with its JSON. It does no I/O.
//
// Package agent has an alias for each type that its own signatures use, so few programs import this package. Names such
// as Config and Host in these comments are package agent's.
package model
