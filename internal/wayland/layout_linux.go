package wayland

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

enum { KEYS = 128, LEVELS = 4, SHIFT = 42, ALT_GR = 100, KEYCODE_OFFSET = 8 };
typedef struct { uint32_t keysym, character; } symbol;

// Every Wayland desktop has libxkbcommon, but passpad must start without it.
#define LOAD(result, name, ...) result (*name)(__VA_ARGS__) = dlsym(library, #name); if (!name) return 0

// read_symbols fills in what each key types: plain, with Shift, with AltGr and with both. It returns 0 if it cannot.
static int read_symbols(const char *text, symbol symbols[LEVELS][KEYS]) {
	void *library = dlopen("libxkbcommon.so.0", RTLD_NOW);
	if (!library) return 0;
	LOAD(void *, xkb_context_new, int);
	LOAD(void, xkb_context_unref, void *);
	LOAD(void *, xkb_keymap_new_from_string, void *, const char *, int, int);
	LOAD(void, xkb_keymap_unref, void *);
	LOAD(void *, xkb_state_new, void *);
	LOAD(void, xkb_state_unref, void *);
	LOAD(int, xkb_state_update_key, void *, uint32_t, int);
	LOAD(uint32_t, xkb_state_key_get_one_sym, void *, uint32_t);
	LOAD(uint32_t, xkb_keysym_to_utf32, uint32_t);

	const int no_default_includes = 1, text_format = 1, down = 1;
	void *context = xkb_context_new(no_default_includes), *state;
	void *keymap = context ? xkb_keymap_new_from_string(context, text, text_format, 0) : NULL;
	int level = 0;
	for (; keymap && level < LEVELS && (state = xkb_state_new(keymap)); level++) {
		if (level & 1) xkb_state_update_key(state, SHIFT + KEYCODE_OFFSET, down);
		if (level & 2) xkb_state_update_key(state, ALT_GR + KEYCODE_OFFSET, down);
		for (int key = 0; key < KEYS; key++) {
			uint32_t keysym = xkb_state_key_get_one_sym(state, key + KEYCODE_OFFSET);
			symbols[level][key] = (symbol){keysym, xkb_keysym_to_utf32(keysym)};
		}
		xkb_state_unref(state);
	}
	xkb_keymap_unref(keymap);
	xkb_context_unref(context);
	return level == LEVELS;
}
*/
import "C"

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"unsafe"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/typing"
)

// Stroke is how a layout types a character.
type Stroke struct {
	// Keys are pressed in this order: the modifiers, and then the character's own.
	Keys   []gamepad.Key
	Keysym uint32
}

// Layout has the characters that take one stroke. Those that need a dead key are left out.
type Layout map[rune]Stroke

// ReadLayout returns the first of the desktop's layouts. Only a window that has the focus is told which is in use.
func ReadLayout(ctx context.Context) (Layout, error) {
	var text []byte
	err := connect(ctx, func(conn *net.UnixConn) (err error) {
		text, err = readKeymap(conn)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("the Wayland compositor does not tell its keyboard layout: %w", err)
	}
	return parseLayout(string(text))
}

func parseLayout(keymap string) (Layout, error) {
	text := C.CString(keymap)
	defer C.free(unsafe.Pointer(text))
	var symbols [C.LEVELS][C.KEYS]C.symbol
	if C.read_symbols(text, &symbols[0]) == 0 {
		return nil, errors.New("the desktop's keyboard layout cannot be read; install libxkbcommon")
	}
	layout := Layout{}
	for level, modifiers := range [C.LEVELS][]gamepad.Key{nil, {typing.Shift}, {typing.AltGr}, {typing.Shift, typing.AltGr}} {
		for key := range gamepad.Key(C.KEYS) {
			symbol := symbols[level][key]
			char := rune(symbol.character)
			if _, known := layout[char]; !known && char != 0 && typing.Writes(key) {
				layout[char] = Stroke{append(slices.Clone(modifiers), key), uint32(symbol.keysym)}
			}
		}
	}
	return layout, nil
}
