package room

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"net/netip"
	"strings"
	"time"

	"github.com/passpad/passpad/agent/internal/netlimit"
	"github.com/passpad/passpad/agent/model"
)

// TicketLife is how long a guest has to open their one-time link in another browser.
const TicketLife = 5 * time.Minute

// Digest is the SHA-256 of a guest's secret, which is all that the host keeps of it.
type Digest [sha256.Size]byte

func hash(secret string) Digest { return sha256.Sum256([]byte(secret)) }

func (d Digest) equals(other Digest) bool   { return subtle.ConstantTimeCompare(d[:], other[:]) == 1 }
func (d Digest) matches(secret string) bool { return d.equals(hash(secret)) }

// MarshalText writes hex.
func (d Digest) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, d[:]), nil }

// UnmarshalText reads hex.
func (d *Digest) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(d)) {
		return errors.New("a digest has 64 hex digits")
	}
	_, err := hex.Decode(d[:], text)
	return err
}

func newID() string { return strings.ToLower(rand.Text()[:10]) }

// A secret starts with its guest's ID, so that it is compared with one digest alone.
func newSecret(id string) string { return id + "." + rand.Text() }

func (r *Room) ownerOf(secret string) *Guest {
	id, _, _ := strings.Cut(secret, ".")
	return r.known(id)
}

// NewGuest makes up a guest for a browser, and the token by which that browser is known again.
func NewGuest(client, name string, from netip.Addr, link Link, rights model.Rights) (_ Guest, token string) {
	id := newID()
	token = newSecret(id)
	return Guest{ID: id, Name: name, Rights: rights, Link: link, Client: hash(client), Token: hash(token), Network: netlimit.Network(from)}, token
}

// Recognise returns the ID of the guest, present or departed, whose browser and token these are.
func (r *Room) Recognise(client, token string) (id string, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if guest := r.ownerOf(token); guest != nil && guest.Token.matches(token) && guest.Client.matches(client) {
		return guest.ID, true
	}
	return "", false
}

type ticket struct {
	digest Digest
	ends   time.Time
}

// Ticket returns a secret with which another browser can once become this guest. It voids their last one.
func (r *Room) Ticket(id string, now time.Time) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	secret := newSecret(id)
	if guest := r.byID[id]; guest != nil {
		guest.ticket = ticket{hash(secret), now.Add(TicketLife)}
	}
	return secret
}

// Redeem moves a ticket's guest to a browser, under a new token. The old browser's no longer works.
// A banned browser cannot come in as someone else.
func (r *Room) Redeem(secret, client string, now time.Time) (id, token string, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	guest := r.ownerOf(secret)
	if guest == nil || !guest.ticket.digest.matches(secret) || now.After(guest.ticket.ends) || r.banned(&Guest{Client: hash(client)}, false) {
		return "", "", false
	}
	r.changed()
	return guest.ID, guest.moveTo(client), true
}

func (g *Guest) moveTo(client string) (token string) {
	token = newSecret(g.ID)
	g.Client, g.Token, g.ticket = hash(client), hash(token), ticket{}
	return token
}
