package vigem

import (
	"context"
	"encoding/binary"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/passpad/passpad/gamepad"
)

const setUpTime = 30 * time.Millisecond

// machine stands for ViGEmBus and XInput. It reads requests by their documented numbers and offsets, and shares no
// declaration with the code under test.
type machine struct {
	mu       sync.Mutex
	handles  int
	bySerial map[uint32]*target
	slots    [4]*target

	version uint32
	// noWaitRequest is a driver before 1.17.
	noWaitRequest bool
	// slowStarts is how many more controllers time out.
	slowStarts int
	// deafUntil is when Windows next has a read waiting.
	deafUntil time.Time
	// showsEarly has XInput show a controller half way through its set-up.
	showsEarly bool
	// linger is how long XInput still shows an unplugged controller.
	linger time.Duration
}

type target struct {
	owner   *fakeHandle // nil for a real controller, or another program's
	notices chan [3]byte
	gone    chan struct{}
	reports []sighting
}

type sighting struct {
	gamepad.State
	at time.Time
}

func newMachine() *machine { return &machine{bySerial: map[uint32]*target{}, version: 1} }

func (m *machine) with(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
}

func (m *machine) open() (Device, error) {
	m.with(func() { m.handles++ })
	return &fakeHandle{m}, nil
}

func (m *machine) connected(player int) (yes bool) {
	m.with(func() { yes = m.slots[player-1] != nil })
	return yes
}

// arrive gives a controller the lowest free slot.
func (m *machine) arrive(t *target) {
	if slot := slices.Index(m.slots[:], nil); slot >= 0 {
		if m.slots[slot] = t; t.owner != nil {
			t.notices <- [3]byte{0, 0, byte(slot)}
		}
	}
}

func (m *machine) remove(serial uint32) {
	t := m.bySerial[serial]
	delete(m.bySerial, serial)
	close(t.gone)
	if slot := slices.Index(m.slots[:], t); slot >= 0 && m.linger == 0 {
		m.slots[slot] = nil
	} else if slot >= 0 {
		time.AfterFunc(m.linger, func() { m.with(func() { m.slots[slot] = nil }) })
	}
}

func (m *machine) rumble(player int, large, small byte) {
	m.with(func() { m.slots[player-1].notices <- [3]byte{large, small, byte(player - 1)} })
}

// seen is what a game has read from player 1.
func (m *machine) seen() (reports []sighting) {
	m.with(func() { reports = slices.Clone(m.slots[0].reports) })
	return reports
}

type fakeHandle struct{ *machine }

func (h *fakeHandle) Close() error {
	h.with(func() {
		h.handles--
		for serial, t := range h.bySerial {
			if t.owner == h {
				h.remove(serial)
			}
		}
	})
	return nil
}

func (h *fakeHandle) Control(ctx context.Context, code uint32, b []byte) error {
	order := binary.LittleEndian
	sizes := map[uint32]int{0x2aa00c: 8, 0x2aa004: 16, 0x2aa010: 8, 0x2aa808: 20, 0x2ae804: 12, 0x2aa008: 8}
	if len(b) != sizes[code] || int(order.Uint32(b)) != len(b) {
		return syscall.Errno(87)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	serial := order.Uint32(b[4:])
	t := h.bySerial[serial]
	switch {
	case code == 0x2aa00c && serial != h.version:
		return syscall.Errno(50)
	case code == 0x2aa00c:
		return nil
	case code == 0x2aa004:
		if t != nil || serial == 0 || string(b[8:]) != "\x00\x00\x00\x00\x5e\x04\x8e\x02" {
			return syscall.Errno(87)
		}
		h.bySerial[serial] = &target{owner: h, notices: make(chan [3]byte, 64), gone: make(chan struct{})}
		return nil
	case t == nil:
		return syscall.Errno(55)
	case t.owner != h:
		return syscall.Errno(5)
	case code == 0x2aa010:
		return h.waitReady(ctx, t)
	case code == 0x2aa808:
		return h.submit(t, b[8:])
	case code == 0x2aa008:
		h.remove(serial)
		return nil
	}
	h.mu.Unlock()
	defer h.mu.Lock()
	select {
	case notice := <-t.notices:
		copy(b[8:], notice[:])
		return nil
	case <-t.gone:
	case <-ctx.Done():
	}
	return syscall.Errno(995)
}

func (m *machine) waitReady(ctx context.Context, t *target) error {
	if m.noWaitRequest {
		m.arrive(t)
		return syscall.Errno(87)
	}
	wait, result := setUpTime, error(nil)
	if m.slowStarts > 0 {
		m.slowStarts--
		wait, result = time.Second, syscall.Errno(483)
	}
	if m.showsEarly {
		defer time.AfterFunc(wait/2, func() { m.with(func() { m.arrive(t) }) }).Stop()
	}
	m.mu.Unlock()
	select {
	case <-time.After(wait):
	case <-ctx.Done():
		result = syscall.Errno(995)
	}
	if m.mu.Lock(); result == nil && !m.showsEarly {
		m.arrive(t)
	}
	return result
}

func (m *machine) submit(t *target, b []byte) error {
	word := func(at int) int16 { return int16(binary.LittleEndian.Uint16(b[at:])) }
	state := gamepad.State{Buttons: gamepad.Buttons(word(0)), LT: b[2], RT: b[3], LX: word(4), LY: word(6), RX: word(8), RY: word(10)}
	var last gamepad.State
	if len(t.reports) > 0 {
		last = t.reports[len(t.reports)-1].State
	}
	if state == last {
		return nil
	}
	if time.Now().Before(m.deafUntil) {
		return syscall.Errno(259)
	}
	t.reports = append(t.reports, sighting{state, time.Now()})
	return nil
}
