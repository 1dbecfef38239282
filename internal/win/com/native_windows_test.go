package com

import (
	"errors"
	"runtime"
	"testing"
)

func TestArgumentsReachWindowsAndResultsComeBack(t *testing.T) {
	var text string
	if err := Windows().Call(Function("ole32.dll", "StringFromIID"), Agile, &text); err != nil || text != "{94EA2B94-E9CC-49E0-C0FF-EE64CA8F5B90}" {
		t.Errorf("got %q and %v", text, err)
	}
	var id GUID
	if err := Windows().Call(Function("ole32.dll", "IIDFromString"), text, &id); err != nil || id != Agile.ID {
		t.Errorf("got %v and %v", id, err)
	}
	var order int32
	if err := Windows().Call(Function("combase.dll", "WindowsCompareStringOrdinal"), HString("ab"), HString("aa"), &order); err != nil || order != 1 {
		t.Errorf("got %d and %v", order, err)
	}
	if err := Windows().Call(Function("ole32.dll", "NoSuchFunction")); !errors.Is(err, ErrNotImplemented) {
		t.Errorf("got %v", err)
	}
}

func TestAHandlerLivesAsLongAsItsReferences(t *testing.T) {
	kind, calls := &Interface{Name: "IHandler", ID: GUID{Data1: 1}}, 0
	var first, second Scope
	h := first.Keep(Windows().NewHandler(kind, func() { calls++ }))
	if first.Query(h, &Interface{}); !errors.Is(first.Err, ErrNoInterface) {
		t.Errorf("another interface gave %v", first.Err)
	}
	h = second.Query(second.Query(h, Agile), kind)
	first.Close()
	runtime.GC()
	if second.Do(h, Method{Slot: 3}, nil, nil); second.Err != nil || calls != 1 {
		t.Errorf("got %d calls and %v", calls, second.Err)
	}
	second.Close()
	for range handlers.Range {
		t.Error("the handler is still kept")
	}
}
