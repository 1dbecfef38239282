package room

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Rights is a set of things that a guest may do. A watcher has none.
type Rights uint8

// The rights, in the order of rightNames.
const (
	Pad Rights = 1 << iota
	Keyboard
	Mouse
)

var rightNames = []string{"pad", "keyboard", "mouse"}

// ParseRights reads a list such as "pad,keyboard", in any case and with any spacing.
func ParseRights(list string) (Rights, error) {
	return rightsNamed(strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }))
}

func rightsNamed(names []string) (Rights, error) {
	var rights Rights
	for _, name := range names {
		bit := slices.Index(rightNames, strings.ToLower(name))
		if bit < 0 {
			return 0, fmt.Errorf("%q is not a right: choose from %s", name, strings.Join(rightNames, ", "))
		}
		rights |= 1 << bit
	}
	return rights, nil
}

// Has reports whether r includes all of want.
func (r Rights) Has(want Rights) bool { return r&want == want }

func (r Rights) names() []string {
	names := []string{}
	for bit, name := range rightNames {
		if r.Has(1 << bit) {
			names = append(names, name)
		}
	}
	return names
}

// String is the form that ParseRights reads.
func (r Rights) String() string { return strings.Join(r.names(), ",") }

// MarshalJSON writes a list of names.
func (r Rights) MarshalJSON() ([]byte, error) { return json.Marshal(r.names()) }

// UnmarshalJSON reads a list of names.
func (r *Rights) UnmarshalJSON(data []byte) error {
	var names []string
	if err := json.Unmarshal(data, &names); err != nil {
		return err
	}
	rights, err := rightsNamed(names)
	*r = rights
	return err
}
