package reach

import (
	"fmt"
	"strings"
	"time"

	"github.com/passpad/passpad/agent/internal/signal"
)

// A hub checks a credential's expiry only when an allocation is requested. Other servers, such as pion's, also check it at
// each refresh, and an allocation cannot change its credential. There a connection lasts only as long as that does.
const (
	hubCredentialTTL = 10 * time.Minute
	// hostCredentialTTL can outlast a game, since no guest sees that credential.
	hostCredentialTTL = 24 * time.Hour
	// guestCredentialTTL is also how long a guest who is sent away can go on using the relay.
	guestCredentialTTL = time.Hour
	// renewalMargin allows for a relay whose clock is ahead.
	renewalMargin = 5 * time.Minute
)

// Relay is a TURN server that takes REST credentials.
type Relay struct {
	// URLs may include STUN ones.
	URLs   []string
	Secret string
	// Prefix goes before the guest's ID in the TURN username.
	Prefix string
	// Hub says that the server is a hub's.
	Hub bool
}

// Usable reports whether the server offers TURN, and not only STUN.
func (r Relay) Usable() bool {
	_, turn := r.byScheme()
	return turn != nil
}

func (r Relay) byScheme() (stun, turn []string) {
	for _, url := range r.URLs {
		if !strings.HasPrefix(url, "turn") {
			stun = append(stun, url)
		} else if r.Secret != "" {
			turn = append(turn, url)
		}
	}
	return stun, turn
}

// expiry is that of a credential made at now, which is to last for ttl unless the server is a hub's.
func (r Relay) expiry(now time.Time, ttl time.Duration) time.Time {
	if r.Hub {
		return now.Add(hubCredentialTTL)
	}
	return now.Add(ttl)
}

func (r Relay) iceServers(member string, expiry time.Time) (servers []signal.ICEServer) {
	stun, turn := r.byScheme()
	if stun != nil {
		servers = append(servers, signal.ICEServer{URLs: stun})
	}
	if turn != nil {
		name := fmt.Sprintf("%d:%s%s", expiry.Unix(), r.Prefix, member)
		servers = append(servers, signal.ICEServer{URLs: turn, Username: name, Credential: signal.TURNPassword(r.Secret, name)})
	}
	return servers
}
