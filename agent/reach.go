package agent

// Reach says how guests get to the host from beyond its own network. With the zero value nothing calls out.
type Reach struct {
	// PublicIP is the address of a router that forwards the guests' port.
	PublicIP string `json:"publicIP,omitempty"`
	// STUN is a server, as "host:port", that tells the host and its guests their public addresses.
	STUN string `json:"stun,omitempty"`
	// UPnP asks the router to forward the guests' port.
	UPnP bool `json:"upnp,omitempty"`
	// PublicURL is the links' base: a reverse proxy or a tunnel that leads to the guests' port.
	PublicURL string `json:"publicURL,omitempty"`

	// Domain is the host's name in links. Unless TLSCert is given, a certificate is ordered for it.
	Domain string `json:"domain,omitempty"`
	// TLSCert and TLSKey are PEM files.
	TLSCert string `json:"tlsCert,omitempty"`
	TLSKey  string `json:"tlsKey,omitempty"`
	// ACMEDirectory (Let's Encrypt's) takes the order. ACMECA is a PEM file that its own certificate chains to.
	ACMEDirectory string `json:"acmeDirectory,omitempty"`
	ACMECA        string `json:"acmeCA,omitempty"`
	ACMEEmail     string `json:"acmeEmail,omitempty"`

	// TURN lists a relay's URLs, and TURNSecret is what it shares with the host for REST credentials.
	TURN       []string `json:"turn,omitempty"`
	TURNSecret string   `json:"turnSecret,omitempty"`
	// HideIP uses relays alone, so that guests never learn an address of the host's.
	HideIP bool `json:"hideIP,omitempty"`

	// Hub is the URL of a passpad hub, and HubKey what it asks of hosts, if anything.
	Hub    string `json:"hub,omitempty"`
	HubKey string `json:"hubKey,omitempty"`
}
