package wayland

import (
	"bytes"
	"io"
	"reflect"
	"testing"

	"github.com/passpad/passpad/gamepad"
)

const threeKeys = `xkb_keymap {
	xkb_keycodes { <Q> = 24; <HAT> = 49; <LFSH> = 50; <RALT> = 108; <PAD> = 87; };
	xkb_types { type "THREE" { modifiers = Shift+Mod5; map[Shift] = 2; map[Mod5] = 3; }; };
	xkb_compat {
		interpret Shift_L { action = SetMods(modifiers=Shift); };
		interpret ISO_Level3_Shift { action = SetMods(modifiers=Mod5); };
	};
	xkb_symbols {
		key.type = "THREE";
		key <Q> { [ a, Cyrillic_A, at ] }; key <HAT> { [ dead_circumflex ] }; key <PAD> { [ KP_1 ] };
		key <LFSH> { [ Shift_L ] }; key <RALT> { [ ISO_Level3_Shift ] };
	};
};`

func TestLayoutHasWhatOneStrokeTypes(t *testing.T) {
	layout, err := parseLayout(threeKeys)
	want := Layout{'a': {[]gamepad.Key{16}, 'a'}, 'А': {[]gamepad.Key{42, 16}, 0x6e1}, '@': {[]gamepad.Key{100, 16}, '@'}}
	if err != nil || !reflect.DeepEqual(layout, want) {
		t.Errorf("got %v, %v", layout, err)
	}
	if _, err := parseLayout("nonsense"); err == nil {
		t.Error("nonsense was taken")
	}
}

func FuzzKeymapEvents(f *testing.F) {
	var events client
	events.send(registry, registryGlobal, 9, 8, 0x735f6c77, 0x00746165, 7) // "wl_seat"
	events.send(4, seatCapabilities, keyboardCapability)
	events.send(5, keyboardKeymap, 1, 1234)
	if size, err := awaitKeymap(bytes.NewReader(events.requests.Bytes()), io.Discard); size != 1234 {
		f.Fatalf("got %d, %v", size, err)
	}
	f.Add(events.requests.Bytes())
	f.Fuzz(func(_ *testing.T, events []byte) { _, _ = awaitKeymap(bytes.NewReader(events), io.Discard) })
}
