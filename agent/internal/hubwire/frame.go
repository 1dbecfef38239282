// Package hubwire is what a host and a hub say to each other on their one WebSocket, the line.
// docs/protocol.md describes each frame.
package hubwire

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/passpad/passpad/agent/internal/signal"
)

const (
	// Version is the version of this protocol.
	Version = 1
	// MaxGuests bounds the sockets on one line. It leaves a full room space to redial.
	MaxGuests = 256
	// MaxFrameBytes fits a guest's largest message.
	MaxFrameBytes = headerBytes + signal.MaxMessageBytes
	// DeadAfter is the silence after which either end gives a line up.
	DeadAfter = 30 * time.Second

	headerBytes = 9
)

// Kind says what a frame's body is.
type Kind byte

// The kinds of frame. Open, Data and Close name a guest's socket.
const (
	KindChallenge Kind = iota + 1
	KindClaim
	KindWelcome
	KindRefusal
	KindRenewal
	KindBeat
	KindOpen
	KindData
	KindClose
)

// Frame is one binary WebSocket message.
type Frame struct {
	Kind  Kind
	Guest uint64
	Body  []byte
}

// Parse reads a frame. Its body is a part of data.
func Parse(data []byte) (Frame, error) {
	if len(data) < headerBytes || len(data) > MaxFrameBytes {
		return Frame{}, fmt.Errorf("a frame has %d bytes; it must have from %d to %d", len(data), headerBytes, MaxFrameBytes)
	}
	return Frame{Kind(data[0]), binary.LittleEndian.Uint64(data[1:]), data[headerBytes:]}, nil
}

// Bytes writes a frame.
func (f Frame) Bytes() []byte {
	data := append(make([]byte, 0, headerBytes+len(f.Body)), byte(f.Kind))
	return append(binary.LittleEndian.AppendUint64(data, f.Guest), f.Body...)
}

// Message is a body in JSON.
type Message interface{ kind() Kind }

// Encode writes the frame that holds a message.
func Encode(message Message) []byte {
	body, _ := json.Marshal(message) // each is a struct of plain values
	return Frame{Kind: message.kind(), Body: body}.Bytes()
}

// Decode reads the message that is due. If a [*Refusal] came in its place, that is the error.
func Decode[M Message](f Frame) (message M, _ error) {
	if f.Kind == KindRefusal {
		if refusal := new(Refusal); json.Unmarshal(f.Body, refusal) == nil {
			return message, refusal
		}
	}
	if f.Kind != message.kind() {
		return message, fmt.Errorf("a frame of kind %d came where kind %d was due", f.Kind, message.kind())
	}
	if json.Unmarshal(f.Body, &message) != nil {
		return message, errors.New("a frame's JSON is malformed")
	}
	return message, nil
}
