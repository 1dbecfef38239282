package encode

// #cgo linux LDFLAGS: -ldl
// #include "libopus.h"
import "C"

import (
	"errors"
	"runtime"
	"sync"

	// This links libopus. Its own encoder is fixed to voice mode, which cuts the bass.
	_ "github.com/pion/mediadevices/pkg/codec/opus"
	"golang.org/x/sys/cpu"
)

// loadOpus comes before any call of libopus. The copy in mediadevices is compiled for AVX, which many Pentiums, Celerons and
// virtual machines lack. It would crash the host there, so the system's library takes its place.
var loadOpus = sync.OnceValue(func() error {
	const cause = "this CPU lacks AVX, which passpad's own Opus encoder needs; "
	switch {
	case runtime.GOARCH != "amd64" || cpu.X86.HasAVX || C.libopus_load() != 0:
		return nil
	case runtime.GOOS == "windows":
		return errors.New(cause + "host on a PC that has it, or give a virtual machine its host's type of CPU")
	}
	return errors.New(cause + "install your system's libopus0 or opus package, and start passpad again")
})
