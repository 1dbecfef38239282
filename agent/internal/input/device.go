package input

import (
	"github.com/passpad/passpad/agent/model"
	"github.com/passpad/passpad/driver"
	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/inputwire"
)

// device is one pad, keyboard or mouse of a guest. The wire protocol calls it a session.
type device struct {
	id    inputwire.Session
	guest *Guest

	isPad bool
	seat  *seat // nil while none is free
	// lostSeat says that the pad's seat was taken away.
	lostSeat bool
	pad      inputwire.PadReceiver
	withheld model.Controls
	state    gamepad.State
	// played is the state when the pad last counted as played.
	played gamepad.State
	// reported is the buttons in the last packet. It survives an input timeout, so that a button held through one is not a
	// new press.
	reported gamepad.Buttons

	keys        inputwire.KeyReceiver
	setLocks    bool // it has changed the lock keys, or may have
	heldKeys    []gamepad.Key
	mouse       inputwire.MouseReceiver
	heldButtons []gamepad.MouseButton
	keysPaused  bool // copied from the room at each [Router.Rearrange]

	sent              driver.Feedback
	rumble            rumbleSchedule
	ledSeq, rumbleSeq uint16
	receiptSeq        uint16
	buffer            [inputwire.MaxPacket]byte
}

func (d *device) send(seq *uint16, packet inputwire.Packet) {
	*seq++
	packet.Seq, packet.Session = *seq, d.id
	if data, err := packet.AppendBinary(d.buffer[:0]); err == nil {
		d.guest.link.Send(data)
	}
}
