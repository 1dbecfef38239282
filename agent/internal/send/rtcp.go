package send

import (
	"time"

	"github.com/pion/rtcp"
)

// Feedback acts on what the guest reports.
func (s *Sender) Feedback(packet rtcp.Packet, now time.Time) {
	switch report := packet.(type) {
	case *rtcp.PictureLossIndication, *rtcp.FullIntraRequest:
		s.asksKeyframe = true
	case *rtcp.TransportLayerNack:
		if report.MediaSSRC != s.terms.Picture.SSRC {
			return
		}
		for _, pair := range report.Nacks {
			pair.Range(func(seq uint16) bool {
				s.history.ask(seq, now)
				return true
			})
		}
	}
}

// soundMark ties the sound's clock to the host's.
type soundMark struct {
	position uint32
	at       time.Time
}

// Reports returns a sender report for each stream that has begun.
func (s *Sender) Reports(now time.Time) []rtcp.Packet {
	const soundClock = 48_000
	var reports []rtcp.Packet
	add := func(stream Stream, totals counter, timestamp uint32) {
		if totals.packets > 0 {
			reports = append(reports, &rtcp.SenderReport{
				SSRC: stream.SSRC, NTPTime: ntpTime(now), RTPTime: timestamp, PacketCount: totals.packets, OctetCount: totals.bytes,
			})
		}
	}
	add(s.terms.Picture, s.picture, s.Timestamp(now))
	add(s.terms.Sound, s.sound, s.soundMark.position+uint32(now.Sub(s.soundMark.at).Milliseconds()*soundClock/1000))
	return reports
}

func ntpTime(t time.Time) uint64 {
	const secondsFrom1900 = 2_208_988_800
	return uint64(t.Unix()+secondsFrom1900)<<32 | uint64(t.Nanosecond())<<32/1e9
}
