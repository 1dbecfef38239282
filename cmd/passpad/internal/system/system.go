// Package system is what the command needs of the operating system, beyond capture and devices.
package system
