package driver

import (
	"math"
	"os"
	"time"
	"unsafe"

	"github.com/passpad/passpad/haptics"
	"github.com/passpad/passpad/internal/rumble"
)

// From linux/uinput.h and linux/input.h.
const (
	uiBeginUpload = 0xc00055c8 | unsafe.Sizeof(uploadRequest{})<<16
	uiEndUpload   = 0x400055c9 | unsafe.Sizeof(uploadRequest{})<<16
	uiBeginErase  = 0xc00c55ca
	uiEndErase    = 0x400c55cb

	// The codes of evUinput.
	requestUpload, requestErase = 1, 2

	ffRumble, ffPeriodic         = 0x50, 0x51
	ffSquare, ffTriangle, ffSine = 0x58, 0x59, 0x5a
	ffGain                       = 0x60
)

// padEffects are those of the kernel's xpad driver. The kernel refuses a game's other effects for us.
var padEffects = []uint16{ffRumble, ffPeriodic, ffSquare, ffTriangle, ffSine, ffGain}

// kernelEffect is the kernel's ff_effect.
type kernelEffect struct {
	kind          uint16
	id            int16
	_             [3]uint16 // direction and trigger
	length, delay uint16
	_             uint16
	// params is a union. Rumble: strong, weak.
	// Periodic: waveform, period, magnitude, offset, phase, attack length and level, fade length and level.
	params [9]uint16
	_      uint32  // a custom wave's length
	_      uintptr // and samples
}

// uploadRequest is the kernel's uinput_ff_upload.
type uploadRequest struct {
	request uint32
	_       int32 // the result, which stays 0
	effect  kernelEffect
	_       kernelEffect // the one that it replaces
}

// eraseRequest is the kernel's uinput_ff_erase.
type eraseRequest struct {
	request uint32
	_       int32 // the result, which stays 0
	id      uint32
}

func (k *kernelEffect) effect() rumble.Effect {
	millis := func(n uint16) time.Duration { return time.Duration(n) * time.Millisecond }
	e, p := rumble.Effect{Delay: millis(k.delay), Length: millis(k.length)}, k.params
	switch k.kind {
	case ffRumble:
		e.Motors = haptics.Motors{Strong: p[0], Weak: p[1]}
	case ffPeriodic:
		e.Magnitude = int16(p[2])
		e.Envelope = rumble.Envelope{Attack: millis(p[5]), AttackLevel: p[6], Fade: millis(p[7]), FadeLevel: p[8]}
	}
	return e
}

// handleEffectEvent acts on one event that a game has caused. The game is blocked until its upload or erase is answered, so an
// answer fails only when the game has stopped waiting for it.
func handleEffectEvent(device *os.File, mixer *rumble.Mixer, e event, now time.Time) {
	switch {
	case e.kind == evFF && e.code == ffGain:
		mixer.SetGain(uint16(min(uint32(e.value), math.MaxUint16)))
	case e.kind == evFF:
		mixer.Play(int(e.code), int(e.value), now)
	case e.kind == evUinput && e.code == requestUpload:
		if r := (uploadRequest{request: uint32(e.value)}); answer(device, uiBeginUpload, uiEndUpload, &r) == nil {
			mixer.Upload(int(r.effect.id), r.effect.effect(), now)
		}
	case e.kind == evUinput && e.code == requestErase:
		if r := (eraseRequest{request: uint32(e.value)}); answer(device, uiBeginErase, uiEndErase, &r) == nil {
			mixer.Erase(int(r.id))
		}
	}
}

// answer fills in a request, and grants it.
func answer[T any](device *os.File, begin, end uintptr, request *T) error {
	return control(device, func(fd int) error {
		if err := ioctlPointer(fd, begin, request); err != nil {
			return err
		}
		return ioctlPointer(fd, end, request)
	})
}
