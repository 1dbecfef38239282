package capture

import (
	"context"
	"encoding/binary"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	// The library under pion/mediadevices' microphone driver. That driver cannot be imported: it opens every sound
	// device as any command starts, with ALSA's complaints on standard error, and never looks for devices again.
	"github.com/gen2brain/malgo"
)

const (
	gameLane, microphoneLane = 0, 1
	// microphonePatience is how long a microphone may deliver nothing before it counts as unplugged.
	microphonePatience = 2 * time.Second
	microphoneRetry    = time.Second
)

// soundSystems are loaded when they are needed, so the build links to none.
var soundSystems = []malgo.Backend{malgo.BackendWasapi, malgo.BackendCoreaudio, malgo.BackendPulseaudio}

// WithMicrophone mixes a microphone into source, which it does not delay. The device is a name or a part of one;
// "" is the default microphone. While that is missing, source plays alone: [CheckMicrophone] says why.
func WithMicrophone(source SoundSource, device string) SoundSource {
	return withMicrophone{source, device}
}

// CheckMicrophone reports why [WithMicrophone] would find no such device now.
func CheckMicrophone(device string) error {
	return useMicrophone(device, func(malgo.Context, *malgo.DeviceID) error { return nil })
}

type withMicrophone struct {
	source SoundSource
	device string
}

func (w withMicrophone) StreamSound(ctx context.Context, sink func(samples []int16)) error {
	mixer := newMixer(sink)
	var listener sync.WaitGroup
	defer listener.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	listener.Go(func() {
		for ctx.Err() == nil {
			// Whatever the fault, the cure is to look again.
			_ = useMicrophone(w.device, func(system malgo.Context, id *malgo.DeviceID) error {
				return listen(ctx, system, id, func(samples []int16) { mixer.add(microphoneLane, samples, time.Now()) })
			})
			select {
			case <-ctx.Done():
			case <-time.After(microphoneRetry):
			}
		}
	})
	return w.source.StreamSound(ctx, func(samples []int16) { mixer.add(gameLane, samples, time.Now()) })
}

func useMicrophone(device string, use func(malgo.Context, *malgo.DeviceID) error) error {
	system, err := malgo.InitContext(soundSystems, malgo.ContextConfig{}, nil)
	if err != nil {
		return fmt.Errorf("cannot look for a microphone (%w). Start PulseAudio or PipeWire (pipewire-pulse), and install libpulse", err)
	}
	defer system.Free()
	defer func() { _ = system.Uninit() }()
	devices, err := system.Devices(malgo.Capture)
	if err != nil {
		return fmt.Errorf("cannot list the microphones (%w). Restart the sound server", err)
	}
	inputs := make([]soundInput, len(devices))
	for i, found := range devices {
		id, _, _ := strings.Cut(string(found.ID[:]), "\x00")
		inputs[i] = soundInput{id: id, name: found.Name(), isDefault: found.IsDefault != 0}
	}
	chosen, err := chooseMicrophone(inputs, device)
	if err != nil {
		return err
	}
	return use(system.Context, new(devices[chosen].ID))
}

// listen returns once ctx ends or the microphone stops.
func listen(ctx context.Context, system malgo.Context, id *malgo.DeviceID, sink func([]int16)) error {
	var pin runtime.Pinner
	pin.Pin(id)
	defer pin.Unpin()
	config := malgo.DefaultDeviceConfig(malgo.Capture)
	config.SampleRate, config.PeriodSizeInMilliseconds = SampleRate, 10
	// Mono puts a voice in both ears, even from an interface that has it on one channel.
	config.Capture.DeviceID, config.Capture.Format, config.Capture.Channels = unsafe.Pointer(id), malgo.FormatS16, 1

	var alive atomic.Bool
	var pairs []int16
	microphone, err := malgo.InitDevice(system, config, malgo.DeviceCallbacks{Data: func(_, mono []byte, _ uint32) {
		alive.Store(true)
		for pairs = pairs[:0]; len(mono) >= 2; mono = mono[2:] {
			sample := int16(binary.NativeEndian.Uint16(mono))
			pairs = append(pairs, sample, sample)
		}
		sink(pairs)
	}})
	if err != nil {
		return err
	}
	defer microphone.Uninit()
	if err := microphone.Start(); err != nil {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(microphonePatience):
			if !alive.Swap(false) {
				return nil
			}
		}
	}
}
