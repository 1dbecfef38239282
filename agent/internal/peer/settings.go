package peer

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/pion/ice/v4"
	"github.com/pion/logging"
	"github.com/pion/webrtc/v4"

	"github.com/passpad/passpad/agent/internal/reach"
	"github.com/passpad/passpad/agent/internal/signal"
)

const (
	maxChannelMessage = 4 << 10
	maxChannelBacklog = 64 << 10
	// minCongestionWindow keeps a long message that the path always drops from holding up the short ones behind it.
	minCongestionWindow = 64 << 10
	// NAT traversal works only once the guest sends too, and pion's default of 7 checks can run out before then.
	maxChecks = 40
	// directHeadStart is how long a working relay waits for a direct path.
	directHeadStart = 500 * time.Millisecond
)

func newSettings(cfg Config) webrtc.SettingEngine {
	settings := webrtc.SettingEngine{LoggerFactory: Logs(cfg.Log)}
	settings.SetICEUDPMux(cfg.Route.UDP)
	settings.SetICETCPMux(cfg.Route.TCP)
	settings.SetNetworkTypes([]webrtc.NetworkType{webrtc.NetworkTypeUDP4, webrtc.NetworkTypeUDP6, webrtc.NetworkTypeTCP4, webrtc.NetworkTypeTCP6})
	// With active TCP, a guest could make the host open a connection to any address that they name.
	settings.DisableActiveTCP(true)
	settings.SetICEMaxBindingRequests(maxChecks)
	settings.SetSrflxAcceptanceMinWait(0)
	settings.SetRelayAcceptanceMinWait(directHeadStart)
	if cfg.Route.RelayOnly {
		settings.SetRelayAcceptanceMinWait(0)
	}
	settings.SetIncludeLoopbackCandidate(true)
	// No multicast goes out. A browser that hides its address is found by its own checks, so those must not wait.
	settings.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	settings.SetPrflxAcceptanceMinWait(0)
	settings.SetICETimeouts(5*time.Second, 10*time.Second, time.Second)
	if cfg.Upload { // notice sooner that an SFU has restarted
		settings.SetICETimeouts(3*time.Second, time.Second, 500*time.Millisecond)
	}
	// ICE has proved the guest's address already, so DTLS's cookie would only cost a round trip.
	settings.SetDTLSInsecureSkipHelloVerify(true)
	settings.SetDTLSRetransmissionInterval(200 * time.Millisecond)
	settings.SetSCTPRTOMax(300 * time.Millisecond)
	settings.SetSCTPMinCwnd(minCongestionWindow)
	settings.SetSCTPMaxMessageSize(maxChannelMessage)
	settings.SetSCTPMaxReceiveBufferSize(maxChannelBacklog)
	return settings
}

func newConfiguration(route reach.Route) webrtc.Configuration {
	cfg := webrtc.Configuration{BundlePolicy: webrtc.BundlePolicyMaxBundle}
	if route.RelayOnly {
		cfg.ICETransportPolicy = webrtc.ICETransportPolicyRelay
	}
	for _, server := range route.Relays {
		if slices.ContainsFunc(server.URLs, signal.CrashesPion) {
			continue
		}
		cfg.ICEServers = append(cfg.ICEServers, webrtc.ICEServer{URLs: server.URLs, Username: server.Username, Credential: server.Credential})
	}
	return cfg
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
