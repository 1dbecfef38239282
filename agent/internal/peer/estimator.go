package peer

import (
	"strings"

	"github.com/pion/interceptor"
	"github.com/pion/rtcp"
)

// These methods make rtpWriter a cc.BandwidthEstimator, which is how it gets pion's writers for SRTP.

// AddStream keeps the writer below the interceptor. Nothing writes above it, since the sender builds every packet.
func (w *rtpWriter) AddStream(info *interceptor.StreamInfo, writer interceptor.RTPWriter) interceptor.RTPWriter {
	w.mu.Lock()
	defer w.mu.Unlock()
	if strings.HasPrefix(strings.ToLower(info.MimeType), "audio/") {
		w.audio = writer
	} else {
		w.video = writer
	}
	return writer
}

func (w *rtpWriter) WriteRTCP(packets []rtcp.Packet, _ interceptor.Attributes) error {
	w.feedback(packets)
	return nil
}

func (w *rtpWriter) GetTargetBitrate() int { return w.link().Usable }

// OnTargetBitrateChange is never called: the planner polls the link.
func (w *rtpWriter) OnTargetBitrateChange(func(bitrate int)) {}

func (w *rtpWriter) GetStats() map[string]any {
	link := w.link()
	return map[string]any{"estimate": link.Rate, "loss": link.Loss, "roundTrip": link.RoundTrip, "queue": link.Queue}
}

// Close has nothing to end: the peer waits for the rtpWriter's goroutine.
func (w *rtpWriter) Close() error { return nil }
