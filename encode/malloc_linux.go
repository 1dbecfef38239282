package encode

/*
#include <stdint.h>

void passpad_close_and_return_memory(uintptr_t handle);
*/
import "C"

import "runtime/cgo"

// closeLibrary also gives the encoder's many small blocks back to the system. By itself, glibc keeps all that lie below
// a block that is still in use.
func closeLibrary(encoder library) {
	handle := cgo.NewHandle(encoder)
	defer handle.Delete()
	C.passpad_close_and_return_memory(C.uintptr_t(handle))
}

//export passpadCloseLibrary
func passpadCloseLibrary(handle C.uintptr_t) { cgo.Handle(handle).Value().(library).close() }
