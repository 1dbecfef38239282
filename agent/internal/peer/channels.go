package peer

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/pion/webrtc/v4"

	"github.com/passpad/passpad/agent/internal/signal"
)

// addChannels agrees on the channels in advance, which saves the round trip of opening them.
func (p *Peer) addChannels(cfg Config) (err error) {
	if cfg.Upload {
		return nil
	}
	p.control, err = p.conn.CreateDataChannel("control", &webrtc.DataChannelInit{Negotiated: new(true), ID: new(uint16(0))})
	if err != nil {
		return err
	}
	p.input, err = p.conn.CreateDataChannel("input", &webrtc.DataChannelInit{
		Negotiated: new(true), ID: new(uint16(1)), Ordered: new(false), MaxRetransmits: new(uint16(0)),
	})
	if err != nil {
		return err
	}
	var open atomic.Int32
	opened := func() {
		if open.Add(1) == 2 {
			p.onEvent(Event{Kind: Opened})
			p.heartbeat.start()
		}
	}
	p.control.OnOpen(opened)
	p.input.OnOpen(opened)
	p.control.OnClose(func() { p.fail(signal.ErrGone) })
	p.input.OnClose(func() { p.fail(signal.ErrGone) })
	p.control.OnMessage(func(m webrtc.DataChannelMessage) { p.onEvent(Event{Kind: Control, Data: m.Data}) })
	p.input.OnMessage(func(m webrtc.DataChannelMessage) {
		if !p.heartbeat.receive(m.Data) {
			cfg.OnInput(m.Data)
		}
	})
	p.control.OnError(p.channelFailed)
	p.input.OnError(p.channelFailed)
	// pion would close a further channel, but keep its memory.
	p.conn.OnDataChannel(func(*webrtc.DataChannel) { p.fail(signal.Malformed("it opens a data channel of its own")) })
	return p.addProbeChannel()
}

func (p *Peer) channelFailed(err error) {
	if errors.Is(err, io.ErrShortBuffer) {
		p.fail(signal.Malformed(fmt.Sprintf("it is over %d KB", maxChannelMessage>>10)))
	}
}

// SendControl sends a message on the reliable channel, if that is open. A guest who reads none is dropped.
func (p *Peer) SendControl(message signal.Outgoing) {
	if p.control.BufferedAmount() > maxChannelBacklog {
		p.fail(signal.ErrUnreachable)
		return
	}
	_ = p.control.SendText(string(signal.Marshal(message))) // fails only while the channel is not open
}

// SendInput sends a packet on the lossy channel. Behind a backlog it would only arrive stale, so it is dropped.
func (p *Peer) SendInput(packet []byte) {
	const backlog = 1 << 10
	if p.input.BufferedAmount() < backlog {
		_ = p.input.Send(packet) // fails only while the channel is not open
	}
}
