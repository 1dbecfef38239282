package com

import "slices"

// Scope makes a run of calls, and owns the references that they return. After one has failed it makes no more.
type Scope struct {
	// Err is the first failure.
	Err  error
	undo []func()
}

// Do calls a method, and keeps what it stores through any *Object.
func (s *Scope) Do(o Object, m Method, args ...any) {
	if s.Err != nil {
		return
	}
	if o == nil { // an earlier call succeeded and gave nothing
		s.Err = ErrNoInterface.From(m)
		return
	}
	s.Err = o.Call(m, args...)
	for _, arg := range args {
		if out, ok := arg.(*Object); ok && *out != nil {
			s.Keep(*out)
		}
	}
}

// Get calls a method whose last parameter receives an object.
func (s *Scope) Get(o Object, m Method, args ...any) (got Object) {
	s.Do(o, m, append(args, &got)...)
	return got
}

// Query returns another interface of an object.
func (s *Scope) Query(o Object, kind *Interface) Object { return s.Get(o, QueryInterface, kind) }

// Keep takes over a reference.
func (s *Scope) Keep(o Object) Object {
	s.undo = append(s.undo, func() { _ = o.Call(Release) })
	return o
}

// Defer has Close undo the latest call, if that succeeded.
func (s *Scope) Defer(undo func()) {
	if s.Err == nil {
		s.undo = append(s.undo, undo)
	}
}

// Close releases everything, newest first, and leaves the scope as new.
func (s *Scope) Close() {
	for _, undo := range slices.Backward(s.undo) {
		undo()
	}
	*s = Scope{}
}
