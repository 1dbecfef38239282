package peer

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/pion/ice/v4"
	"github.com/pion/logging"
	"github.com/pion/webrtc/v4"
)

const (
	maxChannelMessage = 4 << 10
	maxChannelBacklog = 64 << 10
)

func newSettings(cfg Config) webrtc.SettingEngine {
	settings := webrtc.SettingEngine{LoggerFactory: Logs(cfg.Log)}
	settings.SetICEUDPMux(cfg.Route.Media)
	settings.SetNetworkTypes([]webrtc.NetworkType{webrtc.NetworkTypeUDP4, webrtc.NetworkTypeUDP6})
	settings.SetIncludeLoopbackCandidate(true)
	// No multicast goes out. A browser that hides its address is found by its own checks, so those must not wait.
	settings.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	settings.SetPrflxAcceptanceMinWait(0)
	settings.SetICETimeouts(5*time.Second, 10*time.Second, time.Second)
	// ICE has proved the guest's address already, so DTLS's cookie would only cost a round trip.
	settings.SetDTLSInsecureSkipHelloVerify(true)
	settings.SetDTLSRetransmissionInterval(200 * time.Millisecond)
	settings.SetSCTPRTOMax(300 * time.Millisecond)
	settings.SetSCTPMaxMessageSize(maxChannelMessage)
	settings.SetSCTPMaxReceiveBufferSize(maxChannelBacklog)
	return settings
}

// Logs passes pion's warnings and errors to log at debug level: they describe strangers' packets, not the host.
func Logs(log *slog.Logger) logging.LoggerFactory { return pionLog{log} }

type pionLog struct{ log *slog.Logger }

func (l pionLog) NewLogger(scope string) logging.LeveledLogger {
	level := logging.LogLevelDisabled
	if l.log.Enabled(context.Background(), slog.LevelDebug) {
		level = logging.LogLevelWarn
	}
	return logging.NewDefaultLeveledLoggerForScope(scope, level, l)
}

func (l pionLog) Write(line []byte) (int, error) {
	l.log.Debug("webrtc", "detail", fmt.Sprintf("%q", line))
	return len(line), nil
}
