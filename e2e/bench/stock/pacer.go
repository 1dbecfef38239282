package main

import (
	"context"
	"log"
	"slices"
	"sync"

	"github.com/pion/interceptor"
	"github.com/pion/rtp"
	"golang.org/x/time/rate"
)

const (
	paceFactor = 2.5 // libwebrtc's
	burstBytes = 16_000
	maxWaiting = 1024
)

// pacer stands in for pion's own, which discards RTX packets because it knows only the media's SSRC.
type pacer struct {
	bytes    *rate.Limiter
	waiting  chan func()
	writers  sync.Map // by SSRC
	resendOf sync.Map // the media's SSRC, by that of its resends
}

func newPacer(bitrate int) *pacer {
	p := &pacer{bytes: rate.NewLimiter(0, burstBytes), waiting: make(chan func(), maxWaiting)}
	p.SetTargetBitrate(bitrate)
	go func() {
		for send := range p.waiting {
			send()
		}
	}()
	return p
}

func (p *pacer) SetTargetBitrate(bitrate int) {
	p.bytes.SetLimit(rate.Limit(paceFactor * float64(bitrate) / 8))
}

func (p *pacer) AddStream(ssrc uint32, writer interceptor.RTPWriter) { p.writers.Store(ssrc, writer) }

func (p *pacer) Write(header *rtp.Header, payload []byte, attributes interceptor.Attributes) (int, error) {
	media, _ := p.resendOf.LoadOrStore(header.SSRC, header.SSRC)
	known, _ := p.writers.Load(media)
	writer, ok := known.(interceptor.RTPWriter)
	if !ok {
		log.Fatalf("no stream has the SSRC %d", header.SSRC)
	}
	kept, body, size := header.Clone(), slices.Clone(payload), header.MarshalSize()+len(payload)
	p.waiting <- func() {
		check(p.bytes.WaitN(context.Background(), size))
		_, _ = writer.Write(&kept, body, attributes) // fails only for a guest who has left
	}
	return size, nil
}

func (p *pacer) Close() error { return nil }
