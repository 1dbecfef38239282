// Package gdi asks Windows about monitors, windows and the pointer, and takes pictures the slow way that always works.
package gdi
