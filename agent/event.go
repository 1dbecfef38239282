package agent

import (
	"encoding/json"
	"fmt"

	"github.com/passpad/passpad/gamepad"
)

// Event is something that happened in the room: one of the types below. In JSON each is one object, whose
// "event" field names its kind. Later versions add kinds.
type Event interface {
	json.Marshaler
	isEvent()
}

// ReadyEvent comes first, once guests can join.
type ReadyEvent struct {
	Play    string `json:"play"`
	Watch   string `json:"watch"`
	Console string `json:"console"`
	API     string `json:"api"`
	Token   string `json:"token"`
}

// JoinEvent says that a guest was let in. The name is a stranger's text, cleaned to one short line.
type JoinEvent struct {
	Guest string `json:"guest"`
	Name  string `json:"name"`
}

// LeaveEvent says that a guest has gone, and that their seats are free.
type LeaveEvent struct {
	Guest string `json:"guest"`
}

// PlugEvent says that the game now sees a seat's pad.
type PlugEvent struct {
	Seat int `json:"seat"`
}

// UnplugEvent says that it no longer does.
type UnplugEvent struct {
	Seat int `json:"seat"`
}

// PadEvent gives a seat's pad after a change.
type PadEvent struct {
	Seat  int
	State gamepad.State
}

func (ReadyEvent) isEvent()  {}
func (JoinEvent) isEvent()   {}
func (LeaveEvent) isEvent()  {}
func (PlugEvent) isEvent()   {}
func (UnplugEvent) isEvent() {}
func (PadEvent) isEvent()    {}

// MarshalJSON implements [json.Marshaler].
func (e ReadyEvent) MarshalJSON() ([]byte, error) {
	type fields ReadyEvent
	return marshalEvent("ready", fields(e))
}

// MarshalJSON implements [json.Marshaler].
func (e JoinEvent) MarshalJSON() ([]byte, error) {
	type fields JoinEvent
	return marshalEvent("join", fields(e))
}

// MarshalJSON implements [json.Marshaler].
func (e LeaveEvent) MarshalJSON() ([]byte, error) {
	type fields LeaveEvent
	return marshalEvent("leave", fields(e))
}

// MarshalJSON implements [json.Marshaler].
func (e PlugEvent) MarshalJSON() ([]byte, error) {
	type fields PlugEvent
	return marshalEvent("plug", fields(e))
}

// MarshalJSON implements [json.Marshaler].
func (e UnplugEvent) MarshalJSON() ([]byte, error) {
	type fields UnplugEvent
	return marshalEvent("unplug", fields(e))
}

// MarshalJSON implements [json.Marshaler].
func (e PadEvent) MarshalJSON() ([]byte, error) {
	s := e.State
	return fmt.Appendf(nil, `{"event":"pad","seat":%d,"buttons":%d,"lt":%d,"rt":%d,"lx":%d,"ly":%d,"rx":%d,"ry":%d}`,
		e.Seat, s.Buttons, s.LT, s.RT, s.LX, s.LY, s.RX, s.RY), nil
}

func marshalEvent(kind string, fields any) ([]byte, error) {
	object, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, `{"event":%q,%s`, kind, object[1:]), nil
}
