package com

import (
	"fmt"
	"reflect"
	"runtime"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	combase      = windows.NewLazySystemDLL("combase.dll")
	createString = combase.NewProc("WindowsCreateString")
	deleteString = combase.NewProc("WindowsDeleteString")
)

// Windows returns the real system. From then on every thread is in COM's multithreaded apartment. That never ends,
// since ending it unloads DLLs whose own threads may still be running.
var Windows = sync.OnceValue(func() System {
	var cookie uintptr
	_ = system{}.Call(Function("ole32.dll", "CoIncrementMTAUsage"), &cookie) // Later calls report a failure.
	return system{}
})

type system struct{}

// functions keeps each DLL from being loaded again at every call.
var functions sync.Map

func (system) Call(m Method, args ...any) error {
	loaded, _ := functions.LoadOrStore(m, windows.NewLazySystemDLL(m.Owner).NewProc(m.Name))
	function := loaded.(*windows.LazyProc)
	if function.Find() != nil {
		return fmt.Errorf("this Windows has no %s: %w", m.Name, ErrNotImplemented)
	}
	return invoke(function.Addr(), args).From(m)
}

// native is an object as Windows lays it out: a pointer to a table of functions.
type native struct{ table *[256]uintptr }

func (o *native) Call(m Method, args ...any) error {
	return invoke(o.table[m.Slot], append([]any{o}, args...)).From(m)
}

func invoke(function uintptr, args []any) HRESULT {
	var pins runtime.Pinner
	defer pins.Unpin()
	words := make([]uintptr, len(args))
	for i, arg := range args {
		switch a := arg.(type) {
		case *Object:
			out := new(*native)
			arg = out
			defer func() {
				if *a = nil; *out != nil {
					*a = *out
				}
			}()
		case *string:
			out := new(*uint16)
			arg = out
			defer func() {
				*a = windows.UTF16PtrToString(*out)
				windows.CoTaskMemFree(unsafe.Pointer(*out))
			}()
		case *Interface:
			arg = &a.ID
		case string:
			arg, _ = windows.UTF16PtrFromString(a)
		case HString:
			text, _ := windows.UTF16FromString(string(a))
			handle := new(uintptr)
			if failure := invoke(createString.Addr(), []any{text, len(text) - 1, handle}); failure != 0 {
				return failure
			}
			defer invoke(deleteString.Addr(), []any{*handle}) //nolint:errcheck // It always succeeds.
			arg = *handle
		}
		words[i] = word(arg, &pins)
	}
	result, _, _ := syscall.SyscallN(function, words...)
	return HRESULT(result)
}

func word(arg any, pins *runtime.Pinner) uintptr {
	switch v := reflect.ValueOf(arg); {
	case arg == nil || arg == false:
		return 0
	case arg == true:
		return 1
	case v.CanInt():
		return uintptr(v.Int())
	case v.CanUint():
		return uintptr(v.Uint())
	default:
		pins.Pin(v.UnsafePointer())
		return v.Pointer()
	}
}

type event windows.Handle

func (system) NewEvent() (Event, error) {
	handle, err := windows.CreateEvent(nil, 0, 0, nil)
	return event(handle), err
}

func (e event) Wait(timeout time.Duration) {
	_, _ = windows.WaitForSingleObject(windows.Handle(e), uint32(timeout.Milliseconds()))
}

func (e event) Close() { _ = windows.CloseHandle(windows.Handle(e)) }
