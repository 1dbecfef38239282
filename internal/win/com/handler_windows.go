package com

import (
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"
)

// handler is a COM object written in Go. It stays pinned for as long as Windows holds a reference.
type handler struct {
	native
	kind       *Interface
	called     func()
	references atomic.Int32
	pin        *runtime.Pinner
}

// handlers keeps each handler's Pinner reachable.
var handlers sync.Map

// handlerTable serves any interface whose one method takes up to two arguments. A process can make only so many callbacks.
var handlerTable = [256]uintptr{
	syscall.NewCallback(func(h *handler, id *GUID, out *uintptr) uintptr {
		if *id != Unknown.ID && *id != Agile.ID && *id != h.kind.ID {
			*out = 0
			return uintptr(ErrNoInterface)
		}
		h.references.Add(1)
		*out = uintptr(unsafe.Pointer(h))
		return 0
	}),
	syscall.NewCallback(func(h *handler) uintptr { return uintptr(h.references.Add(1)) }),
	syscall.NewCallback(func(h *handler) uintptr {
		left := h.references.Add(-1)
		if left == 0 {
			h.pin.Unpin()
			handlers.Delete(h)
		}
		return uintptr(left)
	}),
	syscall.NewCallback(func(h *handler) uintptr {
		h.called()
		return 0
	}),
}

func (system) NewHandler(kind *Interface, called func()) Object {
	h := &handler{native: native{&handlerTable}, kind: kind, called: called, pin: new(runtime.Pinner)}
	h.references.Store(1)
	h.pin.Pin(h)
	handlers.Store(h, nil)
	return &h.native
}
