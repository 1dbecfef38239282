package comtest

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/passpad/passpad/internal/rig/winheaders"
	"github.com/passpad/passpad/internal/win/com"
)

// Facts gives the ID and the slots of every interface that the program declares, but those that the headers lack.
func Facts(lacking ...*com.Interface) (facts []winheaders.Fact) {
	for _, kind := range com.Declared {
		if slices.Contains(lacking, kind) {
			continue
		}
		facts = append(facts, GUID("IID_"+kind.Name, kind.ID))
		for _, m := range kind.Methods {
			facts = append(facts, winheaders.Slot(kind.Name, m.Name, m.Slot))
		}
	}
	return facts
}

// GUID is [winheaders.GUID] for this package's type.
func GUID(name string, id com.GUID) winheaders.Fact {
	return winheaders.GUID(name, fmt.Sprintf("%08x-%04x-%04x-%x-%x", id.Data1, id.Data2, id.Data3, id.Data4[:2], id.Data4[2:]))
}

// Layout gives a struct's size and the offsets of its fields.
func Layout[T any](cType string, names ...string) []winheaders.Fact {
	return append(Offsets[T](cType, names...), winheaders.Size(cType, reflect.TypeFor[T]().Size()))
}

// Offsets skips blank fields. names are C's for the first fields; the rest have the same name in both languages.
func Offsets[T any](cType string, names ...string) (facts []winheaders.Fact) {
	for field := range reflect.TypeFor[T]().Fields() {
		if name := field.Name; name != "_" {
			if len(facts) < len(names) {
				name = names[len(facts)]
			}
			facts = append(facts, winheaders.Offset(cType, name, field.Offset))
		}
	}
	return facts
}
