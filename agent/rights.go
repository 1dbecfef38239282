package agent

import "github.com/passpad/passpad/agent/internal/room"

// Rights is a set of things that a guest may do. A watcher has none. In JSON it is a list of names.
type Rights uint8

// What a guest can be allowed.
const (
	RightPad Rights = 1 << iota
	RightKeyboard
	RightMouse
)

// ParseRights reads a list such as "pad,keyboard", in any case and with any spacing.
func ParseRights(list string) (Rights, error) {
	rights, err := room.ParseRights(list)
	return Rights(rights), err
}

// Has reports whether r includes all of want.
func (r Rights) Has(want Rights) bool { return r&want == want }

// String is the form that [ParseRights] reads.
func (r Rights) String() string { return room.Rights(r).String() }

// MarshalJSON writes a list of names.
func (r Rights) MarshalJSON() ([]byte, error) { return room.Rights(r).MarshalJSON() }

// UnmarshalJSON reads a list of names.
func (r *Rights) UnmarshalJSON(data []byte) error { return (*room.Rights)(r).UnmarshalJSON(data) }

// Controls is a set of a pad's buttons and triggers, made by [ParseControls]. In JSON it is a list of names.
type Controls uint32

// ParseControls reads a list such as "start,guide", in any case and with any spacing, or "none".
// The names are a, b, x, y, lb, rb, lt, rt, back, start, guide, up, down, left, right, ls and rs.
func ParseControls(list string) (Controls, error) {
	controls, err := room.ParseControls(list)
	return Controls(controls), err
}

// MarshalJSON writes a list of names.
func (c Controls) MarshalJSON() ([]byte, error) { return room.Controls(c).MarshalJSON() }

// UnmarshalJSON reads a list of names.
func (c *Controls) UnmarshalJSON(data []byte) error { return (*room.Controls)(c).UnmarshalJSON(data) }
