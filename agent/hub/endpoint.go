package hub

import (
	"github.com/passpad/passpad/agent/internal/hubwire"
	"github.com/passpad/passpad/agent/internal/signal"
)

// endpoint is one side of a guest's socket: the guest, the host's connection, or another hub that leads to either.
type endpoint interface {
	// send takes a Data or Close frame, and never blocks. For a guest, a Close's body is their last message.
	send(hubwire.Frame)
}

func closeFrame(guest uint64, why *signal.Refusal) hubwire.Frame {
	return hubwire.Frame{Kind: hubwire.KindClose, Guest: guest, Body: signal.Marshal(why)}
}
