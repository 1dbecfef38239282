package wasapi

import (
	"slices"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/passpad/passpad/internal/win/com"
	"github.com/passpad/passpad/internal/win/com/comtest"
)

const (
	errNotInitialized com.HRESULT = 0x88890001
	errOutOfOrder     com.HRESULT = 0x88890007
	errWrongFormat    com.HRESULT = 0x88890008
	errNoEventHandle  com.HRESULT = 0x88890014
	// garbage fills a packet that is flagged as silent.
	garbage      = -1
	endedProcess = 66
)

// machine is WASAPI as Microsoft's documentation describes it. The first device of each flow is the default.
type machine struct {
	*comtest.System
	mu        sync.Mutex
	devices   [2][]*device
	processes map[uint32]*device
	mute      bool // activations are never completed
	variants  int  // not yet cleared
}

type device struct {
	name    string
	level   int16 // of every sample; 0 while nothing plays, which sends no packets
	players []uint32
	failure com.HRESULT
}

func (m *machine) change(do func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	do()
}

// give makes an object whose methods run under the machine's lock.
func (m *machine) give(args []any, methods comtest.Methods, kinds ...*com.Interface) com.HRESULT {
	for name, method := range methods {
		methods[name] = func(args []any) (result com.HRESULT) {
			m.change(func() { result = method(args) })
			return result
		}
	}
	m.Give(args, nil, methods, kinds...)
	return 0
}

func store[T any](arg any, value T) com.HRESULT {
	*arg.(*T) = value
	return 0
}

func newMachine(t *testing.T, outputs, inputs []*device) *machine {
	m := &machine{System: comtest.New(t), devices: [2][]*device{outputs, inputs}}
	m.Functions = comtest.Methods{
		createInstance: func(args []any) com.HRESULT { return m.give(args, m.enumerator(), iEnumerator) },
		activateAsync:  m.activateAsync,
		clearVariant: func([]any) com.HRESULT {
			m.variants--
			return 0
		},
	}
	return m
}

func (m *machine) enumerator() comtest.Methods {
	return comtest.Methods{
		getDefaultEndpoint: func(args []any) com.HRESULT { return m.giveDevice(args, args[0].(int), 0) },
		getDevice: func(args []any) com.HRESULT {
			return m.giveDevice(args, flowCapture, slices.IndexFunc(m.devices[flowCapture], func(d *device) bool { return "id of "+d.name == args[0] }))
		},
		enumEndpoints: func(args []any) com.HRESULT {
			flow := args[0].(int)
			return m.give(args, comtest.Methods{
				getCount: func(args []any) com.HRESULT { return store(args[0], uint32(len(m.devices[flow]))) },
				getItem:  func(args []any) com.HRESULT { return m.giveDevice(args, flow, int(args[0].(uint32))) },
			}, iCollection)
		},
	}
}

func (m *machine) giveDevice(args []any, flow, index int) com.HRESULT {
	if index < 0 || index >= len(m.devices[flow]) {
		return errNotFound
	}
	d := m.devices[flow][index]
	return m.give(args, comtest.Methods{
		getID: func(args []any) com.HRESULT { return store(args[0], "id of "+d.name) },
		openProperties: func(args []any) com.HRESULT {
			return m.give(args, comtest.Methods{getValue: func(args []any) com.HRESULT {
				m.variants++
				return store(args[1], stringVariant{Type: variantString, Text: &utf16.Encode([]rune(d.name + "\x00"))[0]})
			}}, iProperties)
		},
		activate: func(args []any) com.HRESULT {
			switch {
			case d.failure != 0:
				return d.failure
			case args[0] == iSessionManager:
				return m.give(args, comtest.Methods{getSessions: func(args []any) com.HRESULT { return m.give(args, m.sessions(d), iSessions) }}, iSessionManager)
			}
			return m.give(args, m.client(d, flow == flowRender), iClient)
		},
	}, iDevice)
}

func (m *machine) sessions(d *device) comtest.Methods {
	return comtest.Methods{
		getSessionCount: func(args []any) com.HRESULT { return store(args[0], uint32(len(d.players))) },
		getSession: func(args []any) com.HRESULT {
			pid := d.players[args[0].(uint32)]
			return m.give(args, comtest.Methods{
				getProcessID: func(args []any) com.HRESULT { return store(args[0], pid) },
				getSessionState: func(args []any) com.HRESULT {
					if pid == endedProcess {
						return store(args[0], uint32(sessionExpired))
					}
					return 0
				},
			}, com.Unknown, iSession)
		},
	}
}

func (m *machine) activateAsync(args []any) com.HRESULT {
	request := args[2].(*blobVariant)
	if args[0] != `VAD\Process_Loopback` || request.Type != variantBlob || request.Size != 12 || request.Data.Type != 1 || request.Data.Mode != 0 {
		return com.ErrInvalidArg
	}
	if !m.mute {
		go comtest.Value[func()](args[3])()
	}
	return m.give(args, comtest.Methods{getActivateResult: func(args []any) com.HRESULT {
		d := m.processes[request.Data.ProcessID]
		if d == nil {
			return store(args[0], com.HRESULT(0x80070002))
		}
		return m.give(args, m.client(d, true), com.Unknown, iClient)
	}}, iOperation)
}

func (m *machine) client(d *device, loopback bool) comtest.Methods {
	var channels int
	var hasEvent bool
	var read time.Time
	return comtest.Methods{
		initialize: func(args []any) com.HRESULT {
			flags, format := args[1].(uint32), args[4].(*waveFormat)
			if (flags&flagLoopback != 0) != loopback || flags&flagAutoConvert == 0 || format.SamplesPerSec != 48000 ||
				format.BlockAlign != format.Channels*format.BitsPerSample/8 || format.AvgBytesPerSec != 48000*uint32(format.BlockAlign) {
				return errWrongFormat
			}
			channels = int(format.Channels)
			return 0
		},
		setEventHandle: func([]any) com.HRESULT {
			hasEvent = true
			return 0
		},
		start: func([]any) com.HRESULT {
			if read = time.Now(); !hasEvent {
				return errNoEventHandle
			}
			return 0
		},
		stop: func([]any) com.HRESULT { return 0 },
		getService: func(args []any) com.HRESULT {
			if channels == 0 {
				return errNotInitialized
			}
			return m.give(args, captureClient(d, channels, &read), iCapture)
		},
	}
}

// captureClient sends packets of 20 ms, which is longer than a sink may be handed.
func captureClient(d *device, channels int, read *time.Time) comtest.Methods {
	const packetTime, packetFrames = 20 * time.Millisecond, uint32(960)
	holding := false
	return comtest.Methods{
		getNextPacketSize: func(args []any) com.HRESULT {
			if d.level == 0 {
				*read = time.Now()
			}
			if time.Since(*read) >= packetTime {
				_ = store(args[0], packetFrames)
			}
			return d.failure
		},
		getBuffer: func(args []any) com.HRESULT {
			if holding {
				return errOutOfOrder
			}
			if holding = true; d.level == garbage {
				_ = store(args[2], uint32(bufferSilent))
			}
			_ = store(args[0], &slices.Repeat([]int16{d.level}, int(packetFrames)*channels)[0])
			return store(args[1], packetFrames)
		},
		releaseBuffer: func(args []any) com.HRESULT {
			if !holding || args[0] != packetFrames {
				return errOutOfOrder
			}
			holding, *read = false, read.Add(packetTime)
			return 0
		},
	}
}
