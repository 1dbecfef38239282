// Package winheaders checks what Go code assumes about Windows against mingw-w64's headers.
// The C compiler evaluates each fact. It works in tests on Linux, and in Windows tests under Wine.
package winheaders

import (
	"debug/pe"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const compiler = "x86_64-w64-mingw32-gcc"

// Fact is one thing that Go code assumes.
type Fact struct {
	expression string
	value      uint64
	// guid is set where expression names a GUID.
	guid string
}

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Const says that a constant C expression has this value. One of 32 bits, such as an HRESULT, may be signed or not.
func Const[T integer](expression string, value T) Fact {
	return Fact{expression: expression, value: uint64(value)}
}

// Size says that a C type takes this many bytes.
func Size(cType string, size uintptr) Fact { return Const("sizeof("+cType+")", size) }

// Offset says where in a C struct a field lies. The field may be nested, as in "ki.wScan".
func Offset(cType, field string, offset uintptr) Fact {
	return Const("offsetof("+cType+", "+field+")", offset)
}

// Slot says which entry of a COM interface's vtable holds a method. QueryInterface is 0.
func Slot[T integer](cInterface, method string, slot T) Fact {
	return Const("offsetof("+cInterface+"Vtbl, "+method+") / sizeof(void *)", slot)
}

// GUID says that a GUID such as IID_IUnknown has this value: a string or a [fmt.Stringer], with or without braces.
func GUID(name string, value any) Fact {
	return Fact{expression: name, guid: "{" + strings.ToLower(strings.Trim(fmt.Sprint(value), "{}")) + "}"}
}

// Check fails the test for each fact that the headers contradict or do not know. It includes windows.h itself.
// A header that is given as lines of C, in place of a name, declares what mingw-w64 lacks.
func Check(t testing.TB, headers []string, facts ...Fact) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "facts.c"), source(headers, facts), 0o600); err != nil {
		t.Fatal(err)
	}
	if said, err := compile(t, dir, compiler+" -c facts.c -o facts.o"); err != nil {
		t.Fatalf("%s: %v\n%s", compiler, err, said)
	}
	object, err := pe.Open(filepath.Join(dir, "facts.o"))
	if err != nil {
		t.Fatal(err)
	}
	defer object.Close()
	for i, fact := range facts {
		if err := fact.check(object, i); err != nil {
			t.Errorf("%s: %v", fact.expression, err)
		}
	}
}

// source defines 16 bytes for each fact: the GUID itself, or a value and its size.
func source(headers []string, facts []Fact) []byte {
	text := []byte("#define _WIN32_WINNT 0x0A00\n#define NTDDI_VERSION 0x0A00000B\n")
	for _, header := range append([]string{"stddef.h", "initguid.h", "winsock2.h", "windows.h"}, headers...) {
		if strings.Contains(header, "\n") {
			text = append(text, header...)
		} else {
			text = fmt.Appendf(text, "#include <%s>\n", header)
		}
	}
	for i, fact := range facts {
		if fact.guid == "" {
			text = fmt.Appendf(text, "const long long fact%d[] = {(long long)(%[2]s), sizeof(%[2]s)};\n", i, fact.expression)
		}
	}
	return text
}

func (f Fact) check(object *pe.File, index int) error {
	name := fmt.Sprint("fact", index)
	if f.guid != "" {
		name = f.expression
	}
	data, err := definition(object, name)
	if err != nil {
		return err
	}
	order := binary.LittleEndian
	if f.guid != "" {
		got := fmt.Sprintf("{%08x-%04x-%04x-%x-%x}", order.Uint32(data), order.Uint16(data[4:]), order.Uint16(data[6:]), data[8:10], data[10:16])
		if got != f.guid {
			return fmt.Errorf("the headers say %s, and Go says %s", got, f.guid)
		}
		return nil
	}
	got, size := order.Uint64(data), order.Uint64(data[8:])
	if got == f.value || size == 4 && (uint64(uint32(got)) == f.value || uint64(int32(got)) == f.value) {
		return nil
	}
	return fmt.Errorf("the headers say %[1]d (%#[1]x), and Go says %[2]d (%#[2]x)", got, f.value)
}

// definition returns the object's bytes from a symbol on.
func definition(object *pe.File, name string) ([]byte, error) {
	i := slices.IndexFunc(object.Symbols, func(s *pe.Symbol) bool { return s.Name == name && s.SectionNumber > 0 })
	if i < 0 {
		return nil, errors.New("the headers do not define it")
	}
	data, err := object.Sections[object.Symbols[i].SectionNumber-1].Data()
	if err != nil {
		return nil, err
	}
	return data[object.Symbols[i].Value:], nil
}
