package xinput

import (
	"errors"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/haptics"
	"github.com/passpad/passpad/internal/rig/winheaders"
)

func TestLayoutsMatchTheHeaders(t *testing.T) {
	var s state
	var motors haptics.Motors
	facts := []winheaders.Fact{
		winheaders.Size("XINPUT_STATE", unsafe.Sizeof(s)),
		winheaders.Offset("XINPUT_STATE", "dwPacketNumber", unsafe.Offsetof(s.packet)),
		winheaders.Offset("XINPUT_STATE", "Gamepad", unsafe.Offsetof(s.pad)),
		winheaders.Size("XINPUT_GAMEPAD", unsafe.Sizeof(s.pad)),
		winheaders.Size("XINPUT_VIBRATION", unsafe.Sizeof(motors)),
		winheaders.Offset("XINPUT_VIBRATION", "wLeftMotorSpeed", unsafe.Offsetof(motors.Strong)),
		winheaders.Offset("XINPUT_VIBRATION", "wRightMotorSpeed", unsafe.Offsetof(motors.Weak)),
	}
	for field, offset := range map[string]uintptr{
		"wButtons": unsafe.Offsetof(s.pad.Buttons), "bLeftTrigger": unsafe.Offsetof(s.pad.LT), "bRightTrigger": unsafe.Offsetof(s.pad.RT),
		"sThumbLX": unsafe.Offsetof(s.pad.LX), "sThumbLY": unsafe.Offsetof(s.pad.LY),
		"sThumbRX": unsafe.Offsetof(s.pad.RX), "sThumbRY": unsafe.Offsetof(s.pad.RY),
	} {
		facts = append(facts, winheaders.Offset("XINPUT_GAMEPAD", field, offset))
	}
	for name, button := range map[string]gamepad.Buttons{
		"DPAD_UP": gamepad.Up, "DPAD_DOWN": gamepad.Down, "DPAD_LEFT": gamepad.Left, "DPAD_RIGHT": gamepad.Right,
		"START": gamepad.Start, "BACK": gamepad.Back, "LEFT_THUMB": gamepad.LS, "RIGHT_THUMB": gamepad.RS,
		"LEFT_SHOULDER": gamepad.LB, "RIGHT_SHOULDER": gamepad.RB, "A": gamepad.A, "B": gamepad.B, "X": gamepad.X, "Y": gamepad.Y,
	} {
		facts = append(facts, winheaders.Const("XINPUT_GAMEPAD_"+name, button))
	}
	winheaders.Check(t, []string{"xinput.h"}, facts...)
}

func TestAnEmptySlotIsNotConnected(t *testing.T) {
	_, err := Read(4)
	if err == nil {
		t.Skip("this machine has four controllers")
	}
	for _, err := range []error{err, Rumble(4, haptics.Motors{})} {
		if !errors.Is(err, windows.ERROR_DEVICE_NOT_CONNECTED) {
			t.Errorf("got %v", err)
		}
	}
}
