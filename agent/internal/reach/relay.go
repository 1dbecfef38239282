package reach

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/passpad/passpad/agent/internal/signal"
)

// credentialLife limits only when a relay can be asked for: one that was granted lasts while it is used.
const credentialLife = 10 * time.Minute

// Relay is a TURN server that takes REST credentials.
type Relay struct {
	// URLs may include STUN ones.
	URLs   []string
	Secret string
	// Prefix goes before a member's name.
	Prefix string
}

// Usable is false for a server that offers STUN at most.
func (r Relay) Usable() bool {
	_, turn := r.sorted()
	return turn != nil
}

func (r Relay) sorted() (stun, turn []string) {
	for _, url := range r.URLs {
		if !strings.HasPrefix(url, "turn") {
			stun = append(stun, url)
		} else if r.Secret != "" {
			turn = append(turn, url)
		}
	}
	return stun, turn
}

func (r Relay) grant(member string, now time.Time) (servers []signal.ICEServer) {
	stun, turn := r.sorted()
	if stun != nil {
		servers = append(servers, signal.ICEServer{URLs: stun})
	}
	if turn != nil {
		name := fmt.Sprintf("%d:%s%s", now.Add(credentialLife).Unix(), r.Prefix, member)
		mac := hmac.New(sha1.New, []byte(r.Secret))
		mac.Write([]byte(name))
		servers = append(servers, signal.ICEServer{URLs: turn, Username: name, Credential: base64.StdEncoding.EncodeToString(mac.Sum(nil))})
	}
	return servers
}
