package publish

import (
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/passpad/passpad/agent/internal/signal"
)

// A token is checked only on joining. Its expiry moves in steps, so that a viewer's is not new in each status.
const tokenLife, tokenStep = 24 * time.Hour, 6 * time.Hour

// LiveKit is one room on a LiveKit server or cluster.
type LiveKit struct {
	// URL is http or https, with no last slash.
	URL, Key, Secret, Room string
}

// Target is where the host publishes.
func (l LiveKit) Target() Target {
	return Target{
		URL: l.URL + "/whip/v1", URLFlag: "--livekit", TokenFlags: "--livekit-key and --livekit-secret",
		Token: func(now time.Time) string { return l.token("host", true, now) },
	}
}

// Viewer lets a guest subscribe, unseen by the others, and do nothing else.
func (l LiveKit) Viewer(guest string, now time.Time) signal.SFU {
	return signal.SFU{Kind: "livekit", URL: "ws" + strings.TrimPrefix(l.URL, "http"), Token: l.token("guest-"+guest, false, now)}
}

func (l LiveKit) token(identity string, publishes bool, now time.Time) string {
	token, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{ // plain values and a byte key cannot fail
		"iss": l.Key, "sub": identity, "exp": now.Truncate(tokenStep).Add(tokenLife).Unix(),
		// Whoever joins first makes the room. A cap below the extension's 10 ms step has browsers show each frame at once.
		"roomConfig": map[string]any{"maxPlayoutDelay": 1},
		"video": map[string]any{
			"room": l.Room, "roomJoin": true,
			"canPublish": publishes, "canSubscribe": !publishes, "canPublishData": false, "hidden": !publishes,
		},
	}).SignedString([]byte(l.Secret))
	return token
}
