// Package com calls Windows' COM objects from pure Go.
//
// Everything goes through [Object.Call], which is as thin as the system call itself. So the code that uses
// it builds on any system, and is tested against package comtest.
package com

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strings"
	"time"
)

// Object is one reference to a COM interface.
type Object interface {
	// Call returns a failed [HRESULT] as an error. An argument is nil, an integer, a bool, a pointer, a slice,
	// an Object, an [Event], an *[Interface] for its ID, a string or an [HString]. An *Object receives a reference,
	// and a *string receives text that the callee allocates.
	Call(m Method, args ...any) error
}

// System is Windows. Its Call takes a [Function].
type System interface {
	Object
	NewEvent() (Event, error)
	// NewHandler returns a reference to an object whose one method runs called, on any thread.
	NewHandler(kind *Interface, called func()) Object
}

// Event is a kernel event that resets itself.
type Event interface {
	Wait(timeout time.Duration)
	Close()
}

// HString is passed as the Windows Runtime's kind of string.
type HString string

// GUID has the layout of Windows' own.
type GUID struct {
	Data1        uint32
	Data2, Data3 uint16
	Data4        [8]byte
}

// MustGUID reads a constant such as "00000000-0000-0000-c000-000000000046".
func MustGUID(text string) GUID {
	b, err := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
	if err != nil || len(b) != 16 {
		panic("com: malformed GUID " + text)
	}
	order := binary.BigEndian
	return GUID{order.Uint32(b), order.Uint16(b[4:]), order.Uint16(b[6:]), [8]byte(b[8:])}
}

// Interface is a COM interface, under the name that Windows' headers give it.
type Interface struct {
	Name    string
	ID      GUID
	Methods []Method
}

// Method is a slot of an interface's table, or a function of a DLL.
type Method struct {
	Owner, Name string
	Slot        int
}

// Declared holds every interface, so that the check against Windows' headers can miss none.
var Declared []*Interface

// Declare is for package-level variables, as is [Interface.Method].
func Declare(name, id string) *Interface {
	i := &Interface{Name: name, ID: MustGUID(id)}
	Declared = append(Declared, i)
	return i
}

// Method declares one of the interface's methods.
func (i *Interface) Method(name string, slot int) Method {
	m := Method{i.Name, name, slot}
	i.Methods = append(i.Methods, m)
	return m
}

// Function names a system DLL's function that returns an HRESULT or an NTSTATUS.
func Function(dll, name string) Method { return Method{Owner: dll, Name: name} }

// What every object has.
var (
	Unknown        = Declare("IUnknown", "00000000-0000-0000-c000-000000000046")
	QueryInterface = Unknown.Method("QueryInterface", 0)
	Release        = Unknown.Method("Release", 2)
	// Agile marks an object that may be called from any thread.
	Agile = Declare("IAgileObject", "94ea2b94-e9cc-49e0-c0ff-ee64ca8f5b90")
)

// HRESULT is a failure's code.
type HRESULT uint32

// Failures that any object may report.
const (
	ErrNotImplemented HRESULT = 0x80004001
	ErrNoInterface    HRESULT = 0x80004002
	ErrAccessDenied   HRESULT = 0x80070005
	ErrInvalidArg     HRESULT = 0x80070057
)

func (h HRESULT) Error() string { return fmt.Sprintf("error 0x%08X", uint32(h)) }

// From is nil for a success, and otherwise names the call that failed.
func (h HRESULT) From(m Method) error {
	if h>>31 == 0 {
		return nil
	}
	return fmt.Errorf("%s: %w", m.Name, h)
}
