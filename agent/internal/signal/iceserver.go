package signal

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"regexp"
)

// ICEServer is a STUN or TURN server, as a browser takes it.
type ICEServer struct {
	URLs       []string `json:"urls"`
	Username   string   `json:"username,omitempty"`
	Credential string   `json:"credential,omitempty"`
}

// TURNPassword is the password of a TURN REST username, at a server that has this secret.
func TURNPassword(secret, username string) string {
	mac := hmac.New(sha1.New, []byte(secret))
	mac.Write([]byte(username))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

var textAfterBracket = regexp.MustCompile(`\][^:?]`)

// CrashesPion reports a STUN or TURN URL that pion must not be given: it takes text after an IPv6 address for
// a missing port, and adds one again and again until the stack is gone.
func CrashesPion(url string) bool { return textAfterBracket.MatchString(url) }
