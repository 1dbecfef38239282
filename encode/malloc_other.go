//go:build !linux

package encode

func closeLibrary(encoder library) { encoder.close() }
