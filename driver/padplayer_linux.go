package driver

import (
	"io/fs"
	"math/bits"
	"strconv"
	"strings"
)

const (
	inputDevices = "/sys/class/input"
	// The first button of a joystick, and of a pad.
	btnTrigger, btnSouth = 0x120, 0x130
)

// playerNumber is a device's rank among the controllers in sysfs, oldest first, which is how a running game lists them.
// It is 0 if the device is not there.
func playerNumber(devices fs.FS, name string) int {
	ours, ok := plugOrder(name)
	entries, err := fs.ReadDir(devices, ".")
	if !ok || err != nil || !isController(devices, name) {
		return 0
	}
	player := 1
	for _, entry := range entries {
		if theirs, ok := plugOrder(entry.Name()); ok && theirs < ours && isController(devices, entry.Name()) {
			player++
		}
	}
	return player
}

// plugOrder reads a name such as input12. The kernel never uses a number twice.
func plugOrder(name string) (int, bool) {
	digits, ok := strings.CutPrefix(name, "input")
	n, err := strconv.Atoi(digits)
	return n, ok && err == nil
}

// isController leaves out a pad's motion sensors and touchpad, and keyboards that claim a pad's buttons.
func isController(devices fs.FS, name string) bool {
	capabilities := func(kind string) string {
		mask, _ := fs.ReadFile(devices, name+"/capabilities/"+kind) // A device that has just gone has none.
		return string(mask)
	}
	if axes := capabilities("abs"); !hasBit(axes, absLX) || !hasBit(axes, absLY) {
		return false
	}
	keys := capabilities("key")
	return hasBit(keys, btnSouth) || hasBit(keys, btnTrigger)
}

// hasBit reads a mask as sysfs prints it: machine words in hexadecimal, the highest first.
func hasBit(mask string, bit int) bool {
	words := strings.Fields(mask)
	i := len(words) - 1 - bit/bits.UintSize
	if i < 0 {
		return false
	}
	word, err := strconv.ParseUint(words[i], 16, 64)
	return err == nil && word>>(bit%bits.UintSize)&1 == 1
}
