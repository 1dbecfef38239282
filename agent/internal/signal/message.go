// Package signal is the JSON that a guest's page and the host exchange, and the socket and the rules by which
// they set up a peer connection. docs/protocol.md describes each message.
package signal

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/passpad/passpad/agent/model"
	"github.com/passpad/passpad/gamepad"
	"github.com/passpad/passpad/internal/codec"
)

// Protocol is the version that this host speaks.
const Protocol = 1

const (
	maxGeneration = 1 << 30
	maxIDBytes    = 128
)

// The types of message that a page sends.
const (
	Join      = "join"
	Ready     = "ready"
	Offered   = "offer"
	Answer    = "answer"
	Candidate = "candidate"
	Ping      = "ping"
	Ceiling   = "ceiling"
	Decoders  = "decoders"
	Greeting  = "hello"
	Move      = "move"
	Raise     = "raise"
	Lower     = "lower"
	Confirm   = "confirm"
	Text      = "text"
	Press     = "press"
	Leave     = "leave"
	Rename    = "rename"
	Pass      = "pass"
	Stand     = "stand"
	PadOnly   = "pad-only"
	beat      = "beat"
)

// Message is anything that a page sends. Type says which fields count.
type Message struct {
	Type       string          `json:"type"`
	Protocol   int             `json:"protocol"`
	Code       string          `json:"code"`
	Name       string          `json:"name"`
	Role       string          `json:"role"`
	Guest      string          `json:"guest"`
	Seat       int             `json:"seat"`
	Client     string          `json:"client"`
	Token      string          `json:"token"`
	Ticket     string          `json:"ticket"`
	Page       string          `json:"page"`
	Attempt    int             `json:"attempt"`
	Keep       bool            `json:"keep"`
	PadOnly    bool            `json:"pad_only"`
	Game       string          `json:"game"`
	Generation int             `json:"generation"`
	TCP        bool            `json:"tcp"`
	SDP        string          `json:"sdp"`
	Candidate  string          `json:"candidate"`
	Sent       float64         `json:"sent"`
	Height     int             `json:"height"`
	Bitrate    int             `json:"bitrate"`
	Text       string          `json:"text"`
	Order      int             `json:"order"`
	Buttons    gamepad.Buttons `json:"buttons"`
	Uplink     *int            `json:"uplink"`
	Decoders   *codec.Decoders `json:"decoders"`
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
	if message.Generation < 0 || message.Generation > maxGeneration {
		return Message{}, Malformed("its generation is out of range")
	}
	if max(len(message.Client), len(message.Token), len(message.Ticket), len(message.Page)) > maxIDBytes {
		return Message{}, Malformed(fmt.Sprintf("an ID in it is over %d bytes", maxIDBytes))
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
	Guest  string       `json:"guest"`
	Name   string       `json:"name"`
	Rights model.Rights `json:"rights"`
	Token  string       `json:"token"`
	// ClickPositions says that a mouse packet may tell where each click was made. A hub's page may meet an older host.
	ClickPositions bool `json:"click_positions,omitempty"`
	Hello
}

// Hello names the room's game and protocol.
type Hello struct {
	Protocol int    `json:"protocol"`
	Game     string `json:"game"`
}

// Offer starts a generation.
type Offer struct {
	Generation int         `json:"generation"`
	SDP        string      `json:"sdp"`
	Servers    []ICEServer `json:"servers,omitempty"`
	// TCP says that this generation keeps off UDP, as the page asked.
	TCP bool `json:"tcp,omitempty"`
}

// LateCandidate is an address that the host found after its offer had left.
type LateCandidate struct {
	Generation int    `json:"generation"`
	Candidate  string `json:"candidate"`
}

// Restart asks a page to get ready for a generation, since the host has given up on the last.
type Restart struct {
	Generation int `json:"generation"`
}

// Ticket lets another browser take over a guest, once and for so long.
type Ticket struct {
	Ticket  string `json:"ticket"`
	Seconds int    `json:"seconds"`
}

type heartbeat struct {
	Seconds int `json:"seconds"`
}

// Pong answers a ping with the video's RTP clock.
type Pong struct {
	Sent  float64 `json:"sent"`
	Clock uint32  `json:"clock"`
}

// Declined says why a request was not carried out. The session goes on.
type Declined struct {
	Message string `json:"message"`
	// Order is the number of the command, if it had one.
	Order int `json:"order,omitempty"`
}

func (Welcome) kind() string       { return "welcome" }
func (Offer) kind() string         { return "offer" }
func (Hello) kind() string         { return Greeting }
func (LateCandidate) kind() string { return Candidate }
func (Restart) kind() string       { return "restart" }
func (Ticket) kind() string        { return "ticket" }
func (heartbeat) kind() string     { return beat }
func (Declined) kind() string      { return "declined" }
func (Done) kind() string          { return "done" }
func (Overview) kind() string      { return "overview" }
func (Pong) kind() string          { return "pong" }
func (Status) kind() string        { return "status" }
func (*Refusal) kind() string      { return "error" }
