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
	Links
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

// AwayEvent says that a guest has dropped, and that their seats are held. A [BackEvent] or a [LeaveEvent] follows.
type AwayEvent struct {
	Guest string `json:"guest"`
}

// BackEvent says that a guest who was away is playing again.
type BackEvent struct {
	Guest string `json:"guest"`
}

// LinksEvent gives the links after a change.
type LinksEvent struct{ Links }

// ReachEvent gives what a step on the way to the internet has found, at first and after each change.
// Without a text, it says that the last one for its step no longer holds.
type ReachEvent struct{ Finding }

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
func (AwayEvent) isEvent()   {}
func (BackEvent) isEvent()   {}
func (LinksEvent) isEvent()  {}
func (ReachEvent) isEvent()  {}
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

// MarshalJSON implements [json.Marshaler].
func (e AwayEvent) MarshalJSON() ([]byte, error) {
	type fields AwayEvent
	return marshalEvent("away", fields(e))
}

// MarshalJSON implements [json.Marshaler].
func (e BackEvent) MarshalJSON() ([]byte, error) {
	type fields BackEvent
	return marshalEvent("back", fields(e))
}

// MarshalJSON implements [json.Marshaler].
func (e LinksEvent) MarshalJSON() ([]byte, error) {
	type fields LinksEvent
	return marshalEvent("links", fields(e))
}

// MarshalJSON implements [json.Marshaler].
func (e ReachEvent) MarshalJSON() ([]byte, error) {
	type fields ReachEvent
	return marshalEvent("reach", fields(e))
}

func marshalEvent(kind string, fields any) ([]byte, error) {
	object, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, `{"event":%q,%s`, kind, object[1:]), nil
}
