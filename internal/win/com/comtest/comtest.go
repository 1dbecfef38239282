// Package comtest is a fake Windows that keeps COM's rules, and fails a test that breaks them.
package comtest

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/passpad/passpad/internal/win/com"
)

// Methods is what an object does. Each takes the arguments of [com.Object.Call].
type Methods map[com.Method]func(args []any) com.HRESULT

// System is a [com.System]. When the test ends, every object must have been released and every event closed.
type System struct {
	T         testing.TB
	Functions Methods
	// Refuse, if set, is asked before each call but Release. A failure is returned in place of the call.
	Refuse func(com.Method) com.HRESULT

	mu      sync.Mutex
	objects []*Object
	events  int
}

// New returns a system with no functions.
func New(t testing.TB) *System {
	s := &System{T: t}
	t.Cleanup(func() {
		for _, o := range s.objects {
			if o.references != 0 {
				t.Errorf("an %s is left with %d references", o.kinds[0].Name, o.references)
			}
		}
		if s.events != 0 {
			t.Errorf("%d events are left open", s.events)
		}
	})
	return s
}

// Call implements [com.System].
func (s *System) Call(m com.Method, args ...any) error { return s.run(s.Functions, m, args) }

func (s *System) run(methods Methods, m com.Method, args []any) error {
	for _, arg := range args {
		if o, ok := arg.(*Object); ok && !o.Alive() {
			s.T.Errorf("%s was given a released %s", m.Name, o.kinds[0].Name)
		}
	}
	if s.Refuse != nil {
		if err := s.Refuse(m).From(m); err != nil {
			return err
		}
	}
	if methods[m] == nil {
		s.T.Errorf("%s.%s was called on something that lacks it", m.Owner, m.Name)
		return com.ErrNotImplemented
	}
	return methods[m](args).From(m)
}

// Object is one reference-counted thing.
type Object struct {
	// Value is the fake's own state.
	Value any

	system     *System
	kinds      []*com.Interface
	methods    Methods
	references int
	// queried is the interface that this reference is to. Another's slots would be other functions.
	queried *com.Interface
}

// Give stores a new object through the last of args, as its first interface.
func (s *System) Give(args []any, value any, methods Methods, kinds ...*com.Interface) *Object {
	o := s.add(&Object{Value: value, kinds: kinds, methods: methods, queried: kinds[0]})
	*args[len(args)-1].(*com.Object) = o
	return o
}

func (s *System) add(o *Object) *Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	o.system, o.references = s, 1
	s.objects = append(s.objects, o)
	return o
}

// Alive reports whether this reference is still held.
func (o *Object) Alive() bool {
	o.system.mu.Lock()
	defer o.system.mu.Unlock()
	return o.references > 0
}

// Call implements [com.Object].
func (o *Object) Call(m com.Method, args ...any) error {
	s := o.system
	if !o.Alive() {
		s.T.Errorf("%s was called on a released %s", m.Name, o.queried.Name)
	}
	switch m {
	case com.Release:
		s.mu.Lock()
		defer s.mu.Unlock()
		o.references--
		return nil
	case com.QueryInterface:
		return s.run(Methods{m: o.query}, m, args)
	}
	if m.Owner != o.queried.Name {
		s.T.Errorf("%s.%s was called on an %s", m.Owner, m.Name, o.queried.Name)
	}
	return s.run(o.methods, m, args)
}

func (o *Object) query(args []any) com.HRESULT {
	kind := args[0].(*com.Interface)
	if !slices.Contains(o.kinds, kind) {
		return com.ErrNoInterface
	}
	*args[1].(*com.Object) = o.system.add(&Object{Value: o.Value, kinds: o.kinds, methods: o.methods, queried: kind})
	return 0
}

// NewHandler implements [com.System]. The object's Value is called.
func (s *System) NewHandler(kind *com.Interface, called func()) com.Object {
	return s.add(&Object{Value: called, kinds: []*com.Interface{kind}, queried: kind})
}

// NewEvent implements [com.System]. The event is never set, so each wait lasts its timeout.
func (s *System) NewEvent() (com.Event, error) {
	s.countEvent(1)
	return event{s}, nil
}

func (s *System) countEvent(change int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.events += change
}

type event struct{ system *System }

func (event) Wait(timeout time.Duration) { time.Sleep(timeout) }
func (e event) Close()                   { e.system.countEvent(-1) }

// Value returns the state of the fake object that an argument holds.
func Value[T any](arg any) T { return arg.(*Object).Value.(T) }

// FailEach runs try with each of its calls failing in turn, except those that it is told cannot fail.
func FailEach(t *testing.T, infallible []com.Method, try func(t *testing.T, refuse func(com.Method) com.HRESULT)) {
	const failure com.HRESULT = 0x80004005
	for doomed, reached := 1, true; reached; doomed++ {
		calls := 0
		reached = false
		try(t, func(m com.Method) com.HRESULT {
			if slices.Contains(infallible, m) {
				return 0
			}
			if calls++; calls != doomed {
				return 0
			}
			reached = true
			return failure
		})
	}
}
