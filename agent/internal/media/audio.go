package media

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/passpad/passpad/agent/internal/send"
	"github.com/passpad/passpad/encode"
)

func (p *Pipeline) captureAudio(ctx context.Context) {
	watch := &p.audioOutage
	defer watch.clear()
	watch.retry(ctx, func() error {
		ctx, fail := context.WithCancelCause(ctx)
		defer fail(nil)
		var high, low *encode.Opus
		defer func() {
			for _, encoder := range []*encode.Opus{high, low} {
				if encoder != nil {
					encoder.Close()
				}
			}
		}()
		// A host with no sound and no microphone never needs the encoders.
		open := sync.OnceValue(func() (err error) {
			if high, err = encode.NewOpus(send.HighAudioBitrate); err == nil {
				low, err = encode.NewOpus(send.LowAudioBitrate)
			}
			return err
		})
		clock, silence := audioClock{epoch: p.epoch}, new(dtx)
		emit := func(block []int16, position uint32) { p.sendAudio(high, low, silence, block, position) }
		err := p.cfg.Audio.StreamSound(ctx, func(samples []int16) {
			if err := open(); err != nil {
				fail(err)
				return
			}
			watch.end()
			clock.add(samples, time.Now(), emit)
		})
		return cmp.Or(err, context.Cause(ctx))
	})
}

// Warnings says what guests are not getting now, and why. It knows nothing while there are no subscribers, since
// capture is then off.
func (p *Pipeline) Warnings() []string {
	if cause := p.audioOutage.cause.Load(); cause != nil {
		return []string{fmt.Sprintf("Guests get no sound: %v.", *cause)}
	}
	return nil
}

// sendAudio encodes a frame at each bitrate that some subscriber needs.
func (p *Pipeline) sendAudio(high, low *encode.Opus, silence *dtx, block []int16, position uint32) {
	p.delivering.RLock()
	defer p.delivering.RUnlock()
	if p.blank.Load() {
		clear(block)
	}
	audio, subscribers := send.AudioFrame{Position: position}, p.subscribers()
	for _, sub := range subscribers {
		encoder, tier := high, &audio.High
		if sub.Report().Link.LowAudio {
			encoder, tier = low, &audio.Low
		}
		if *tier == nil {
			packet, err := encoder.Encode(block)
			if err != nil {
				return // the browser conceals it as a loss
			}
			*tier = slices.Clone(packet)
		}
	}
	silent, due := silence.add(block)
	silent = silent && p.latest.Load().still(time.Now())
	for _, sub := range subscribers {
		switch {
		case !silent || sub.dedicated: // an SFU may record or transcode, for which it needs every frame
			sub.consumer.WriteAudio(audio)
		case due:
			sub.consumer.WriteAudio(send.AudioFrame{High: encode.EmptyOpusPacket(), Position: position})
		}
	}
}
