//go:build uinput

package driver

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"github.com/passpad/passpad/haptics"
	"github.com/passpad/passpad/internal/rig"
	"github.com/passpad/passpad/internal/rig/sdl"
	"github.com/passpad/passpad/internal/rumble"
)

var still haptics.Motors

func both(level uint16) haptics.Motors { return haptics.Motors{Strong: level, Weak: level} }

func TestUinputRumbleReachesTheRightMotorAndStops(t *testing.T) {
	game := sdl.Start(t)
	first, second := plug(t, 1), plug(t, 2)
	seen := game.AwaitPads(2)
	for _, motors := range []haptics.Motors{{Strong: 40000, Weak: 9000}, {Weak: 65535}, still, {Strong: 1}} {
		must(t, seen[1].Rumble(motors, time.Minute))
		second.await(motors)
	}
	if felt := first.history(); len(felt) != 1 {
		t.Errorf("the other pad felt %+v", felt)
	}
	must(t, second.Close())
	if left := second.latest().Motors; left != still {
		t.Errorf("an unplugged pad rumbles at %+v", left)
	}
}

func TestUinputEffectsMixStopAndErase(t *testing.T) {
	game := sdl.Start(t)
	pad := plug(t, 1)
	seen := game.AwaitPads(1)[0]
	haptic := seen.Haptic()
	hum := haptic.UploadSine(rumble.Effect{Magnitude: -5000})
	haptic.Play(hum, 1)
	pad.await(both(10000))
	must(t, seen.Rumble(haptics.Motors{Strong: 60000, Weak: 2000}, time.Minute))
	pad.await(haptics.Motors{Strong: 65535, Weak: 12000})
	haptic.SetGain(20)
	pad.await(haptics.Motors{Strong: 14000, Weak: 2400})
	haptic.Stop(hum)
	pad.await(haptics.Motors{Strong: 12000, Weak: 400})
	must(t, seen.Rumble(still, 0))
	haptic.Play(hum, 1)
	pad.await(both(2000))
	haptic.Erase(hum)
	pad.await(still)
	for range 2 * rumble.MaxEffects {
		haptic.Erase(haptic.UploadSine(rumble.Effect{Magnitude: 1}))
	}

	// Nothing marks the end of an effect, or the steps of its envelope: the pad times them.
	haptic.SetGain(100)
	before := len(pad.history())
	envelope := rumble.Envelope{Attack: 600 * time.Millisecond, AttackLevel: 1000, Fade: 600 * time.Millisecond, FadeLevel: 30000}
	haptic.Play(haptic.UploadSine(rumble.Effect{Magnitude: 10000, Envelope: envelope, Length: 1200 * time.Millisecond}), 1)
	rig.Await(t, "the effect to start", func() bool { return len(pad.history()) > before })
	pad.await(still)
	var levels []uint16
	for _, f := range pad.history()[before:] {
		levels = append(levels, f.Motors.Weak)
	}
	if rise := levels[:len(levels)-1]; !slices.IsSorted(rise) || rise[0] < 2000 || rise[0] >= 20000 || slices.Max(rise) <= 20000 {
		t.Errorf("levels %v, want a rise from 2000 through 20000", levels)
	}
}

// upload stores a rumble with no end, as a game that uses evdev itself does.
func upload(device *os.File, id int16, motors haptics.Motors) (int16, error) {
	const sendEffect = 0x40004580 | unsafe.Sizeof(kernelEffect{})<<16 // EVIOCSFF
	effect := kernelEffect{kind: ffRumble, id: id, params: [9]uint16{motors.Strong, motors.Weak}}
	err := control(device, func(fd int) error { return ioctlPointer(fd, sendEffect, &effect) })
	return effect.id, err
}

func openDevice(t *testing.T, game *sdl.Game) *os.File {
	t.Helper()
	device, err := os.OpenFile(game.AwaitPads(1)[0].Path, os.O_RDWR, 0)
	must(t, err)
	t.Cleanup(func() { _ = device.Close() })
	return device
}

func TestUinputRumbleStopsWhenTheGameIsKilled(t *testing.T) {
	game := sdl.Start(t)
	pad := plug(t, 1)
	device := openDevice(t, game)
	id, err := upload(device, -1, both(65535))
	must(t, err)
	// An effect belongs to the open file, which this process is left holding alone.
	doomed := exec.Command("sleep", "600")
	doomed.ExtraFiles = []*os.File{device}
	process := rig.Start(t, doomed)
	_, err = device.Write(appendEvent(nil, evFF, uint16(id), 1))
	must(t, err)
	must(t, device.Close())
	pad.await(both(65535))
	must(t, process.Signal(syscall.SIGKILL))
	pad.await(still)
}

func TestUinputUnplugsUnderAGameThatKeepsUploading(t *testing.T) {
	game := sdl.Start(t)
	for range 10 {
		pad := plug(t, 1)
		device := openDevice(t, game)
		id, err := upload(device, -1, still)
		must(t, err)
		_, err = device.Write(appendEvent(nil, evFF, uint16(id), 1))
		must(t, err)
		refused := make(chan struct{})
		go func() {
			defer close(refused)
			for {
				if _, err := upload(device, id, both(7)); errors.Is(err, syscall.ENODEV) {
					return
				}
			}
		}()
		pad.await(both(7))
		must(t, pad.Close())
		<-refused
		game.AwaitPads(0)
	}
}
