package wasapi

import (
	"context"
	"unicode/utf16"
	"unsafe"

	"github.com/passpad/passpad/internal/win/com"
)

// Input is a device that records.
type Input struct {
	ID, Name string
	Default  bool
}

// Inputs lists those that are plugged in and enabled.
func Inputs(system com.System) (inputs []Input, err error) {
	var s com.Scope
	defer s.Close()
	devices := newEnumerator(&s, system)
	list := s.Get(devices, enumEndpoints, flowCapture, stateActive)
	var count uint32
	if s.Do(list, getCount, &count); s.Err != nil {
		return nil, explain("a microphone", s.Err)
	}
	usual := defaultID(devices, flowCapture)
	for i := range count {
		var id string
		var name stringVariant
		device := s.Get(list, getItem, i)
		s.Do(device, getID, &id)
		s.Do(s.Get(device, openProperties, readOnly), getValue, &friendlyName, &name)
		inputs = append(inputs, Input{id, name.text(), id == usual})
		s.Do(system, clearVariant, &name)
	}
	return inputs, explain("a microphone", s.Err)
}

func (v *stringVariant) text() string {
	if v.Type != variantString {
		return ""
	}
	var units []uint16
	for p := v.Text; p != nil && *p != 0; p = (*uint16)(unsafe.Add(unsafe.Pointer(p), 2)) {
		units = append(units, *p)
	}
	return string(utf16.Decode(units))
}

// RecordInput records in mono, which puts a voice in both ears, until ctx ends or wanted is false.
func RecordInput(ctx context.Context, system com.System, id string, wanted func() bool, sink Sink) error {
	return explain("the microphone", onOneThread(func(s *com.Scope) error {
		device := s.Get(newEnumerator(s, system), getDevice, id)
		st := startStream(s, system, s.Get(device, activate, iClient, anyContext, nil), 1, 0)
		if s.Err != nil {
			return s.Err
		}
		return st.run(ctx, sink, wanted)
	}))
}
