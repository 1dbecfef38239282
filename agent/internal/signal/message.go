// Package signal is the JSON that a guest's page and the host exchange, and the WebSocket that carries it until
// the peer connection is up. docs/protocol.md describes each message.
package signal

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/passpad/passpad/agent/internal/room"
)

// Protocol is the version that this host speaks.
const Protocol = 1

// The types of message that a page sends.
const (
	Join      = "join"
	Answer    = "answer"
	Candidate = "candidate"
	Ping      = "ping"
	Ceiling   = "ceiling"
)

// Message is anything that a page sends. Type says which fields count.
type Message struct {
	Type       string  `json:"type"`
	Protocol   int     `json:"protocol"`
	Code       string  `json:"code"`
	Name       string  `json:"name"`
	Generation int     `json:"generation"`
	SDP        string  `json:"sdp"`
	Candidate  string  `json:"candidate"`
	Sent       float64 `json:"sent"`
	Height     int     `json:"height"`
	Bitrate    int     `json:"bitrate"`
}

// Parse reads one message. Its error is a [*Refusal].
func Parse(data []byte) (Message, error) {
	var message Message
	err := json.Unmarshal(data, &message)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return Message{}, Malformed(fmt.Sprintf("its field %q has the wrong type", wrong.Field))
	}
	if err != nil {
		return Message{}, Malformed("it is not a JSON object")
	}
	return message, nil
}

// Outgoing is a message from the host.
type Outgoing interface{ kind() string }

// Marshal writes a message with its type.
func Marshal(message Outgoing) []byte {
	fields, _ := json.Marshal(message) // each is a struct of plain values, with at least one field
	return fmt.Appendf(nil, `{"type":%q,%s`, message.kind(), fields[1:])
}

// Welcome admits a guest.
type Welcome struct {
	Guest  string      `json:"guest"`
	Name   string      `json:"name"`
	Rights room.Rights `json:"rights"`
}

// Offer starts a generation.
type Offer struct {
	Generation int    `json:"generation"`
	SDP        string `json:"sdp"`
}

// Pong answers a ping with the picture's clock.
type Pong struct {
	Sent  float64 `json:"sent"`
	Clock uint32  `json:"clock"`
}

// Status is all that a guest's page shows of the room.
type Status struct {
	Rights room.Rights `json:"rights"`
	Pads   []Pad       `json:"pads"`
	Limit  string      `json:"limit"`
	Notice string      `json:"notice,omitempty"`
}

// Pad says where one of a guest's pads sits.
type Pad struct {
	Session uint32 `json:"session"`
	Seat    int    `json:"seat"`
	Player  int    `json:"player"`
}

func (Welcome) kind() string  { return "welcome" }
func (Offer) kind() string    { return "offer" }
func (Pong) kind() string     { return "pong" }
func (Status) kind() string   { return "status" }
func (*Refusal) kind() string { return "error" }
