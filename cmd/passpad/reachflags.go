package main

import "github.com/passpad/passpad/agent"

// reachFlags are checked by the agent.
type reachFlags struct {
	Internet bool `help:"Find a way by itself. This asks your router and Cloudflare's STUN server. With no hub, it opens a Cloudflare quick tunnel if cloudflared is installed, which accepts Cloudflare's terms."`

	PublicIP  string `name:"public-ip" placeholder:"IP" help:"The address of a router that forwards the guests' port, or auto to take it from --stun."`
	STUN      string `name:"stun" placeholder:"HOST[:PORT]" help:"Ask this STUN server for the public address. Guests' browsers ask it too."`
	UPnP      bool   `name:"upnp" help:"Ask the router to forward the guests' port."`
	PublicURL string `name:"public-url" placeholder:"URL" help:"The links' base: a reverse proxy or a tunnel that leads to the guests' port."`

	TLS tlsFlags `embed:""`

	TURN       []string `name:"turn" placeholder:"URL" help:"A relay: turn:HOST, turn:HOST?transport=tcp or turns:HOST. Repeat it for each."`
	TURNSecret string   `name:"turn-secret" env:"PASSPAD_TURN_SECRET" placeholder:"TEXT" help:"The relay's shared secret."`
	HideIP     bool     `name:"hide-ip" help:"Use relays alone, so that guests never learn this machine's address."`

	Hub    string `placeholder:"URL" help:"Be reachable through a passpad hub, with no open port. The links point at it."`
	HubKey string `env:"PASSPAD_HUB_KEY" placeholder:"TEXT" help:"The key that the hub asks of hosts."`
}

// tlsFlags are the same for a host and a hub.
type tlsFlags struct {
	Domain        string `placeholder:"NAME" help:"Serve HTTPS under this name, with an automatic certificate unless --tls-cert is given."`
	Cert          string `name:"tls-cert" type:"path" placeholder:"FILE" help:"Your own certificate chain, in PEM."`
	Key           string `name:"tls-key" type:"path" placeholder:"FILE" help:"Its private key, in PEM."`
	ACMEDirectory string `name:"acme-directory" placeholder:"URL" help:"Where to order the certificate (Let's Encrypt)."`
	ACMECA        string `name:"acme-ca" type:"path" placeholder:"FILE" help:"A root to trust for that directory, in PEM."`
	ACMEEmail     string `name:"acme-email" placeholder:"ADDRESS" help:"The contact for the certificate's account."`
}

func (f reachFlags) reach() agent.Reach {
	return agent.Reach{
		Internet: f.Internet, PublicIP: f.PublicIP, STUN: f.STUN, UPnP: f.UPnP, PublicURL: f.PublicURL,
		Domain: f.TLS.Domain, TLSCert: f.TLS.Cert, TLSKey: f.TLS.Key,
		ACMEDirectory: f.TLS.ACMEDirectory, ACMECA: f.TLS.ACMECA, ACMEEmail: f.TLS.ACMEEmail,
		TURN: f.TURN, TURNSecret: f.TURNSecret, HideIP: f.HideIP, Hub: f.Hub, HubKey: f.HubKey,
	}
}
