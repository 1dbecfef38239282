package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"strings"

	"github.com/passpad/passpad/agent/hub"
	"github.com/passpad/passpad/cmd/passpad/internal/system"
	"github.com/passpad/passpad/internal/backlog"
	"github.com/passpad/passpad/internal/settings"
)

// hubGCPercent trades a little CPU for memory. A hub's memory is mostly its sockets' buffers and stacks, and Go's
// default would allow as much garbage again.
const hubGCPercent = 33

type hubCommand struct {
	Listen      hubAddress `default:":47810" placeholder:"ADDR" help:"The one port for pages, hosts, STUN and TURN, on TCP and UDP (${default})."`
	PublicURL   string     `name:"public-url" placeholder:"URL" help:"Where a reverse proxy on this machine serves the hub."`
	HostKey     []string   `env:"PASSPAD_HOST_KEY" sep:"none" placeholder:"TEXT" help:"Only hosts that give this passphrase as --hub-key may host. Repeat it for several. Without it, a hub that others can reach makes one."`
	OpenHosting bool       `help:"Let anyone who can reach the hub host here and use its relay, with no key."`
	MaxRooms    hubCount   `default:"${max_rooms}" placeholder:"N" help:"Most rooms at once (${default})."`
	Redis       string     `env:"PASSPAD_REDIS" placeholder:"URL" help:"Share rooms with the other hubs that use this Redis or Valkey: redis://HOST."`

	AllowOrigin []string `placeholder:"URL" help:"Let pages on this site join rooms here with the client SDK. Repeat it for each."`

	PublicIP         publicIP   `name:"public-ip" placeholder:"IP" help:"Where others reach the relay, if that is no address of this machine's."`
	RelayPorts       portRange  `placeholder:"LOW-HIGH" help:"The UDP ports that the relay may use (any)."`
	RelayAllocations hubCount   `default:"${relay_allocations}" placeholder:"N" help:"Most TURN allocations for each room (${default})."`
	RelayBitrate     uplinkRate `default:"${relay_bitrate}" placeholder:"R" help:"Most bits a second relayed for each room (${default})."`
	RelayPrivate     bool       `help:"Also relay to private and loopback addresses, as a hub inside one network must."`

	TLS      tlsFlags `embed:""`
	StateDir string   `type:"path" placeholder:"DIR" help:"Keeps the key that the hub makes, and the automatic certificate (hub, in ${state_dir})."`
}

func (*hubCommand) Help() string {
	return `Run it on a server that everyone can reach. A streamer then needs no open port: passpad host --hub URL.

Examples:

	passpad hub --listen 127.0.0.1:47810
	passpad hub --listen 443 --domain hub.example.org`
}

func (c *hubCommand) Run(ctx context.Context) error {
	if c.StateDir == "" && (c.makesKey() || c.TLS.Domain != "" && c.TLS.Cert == "") {
		dir, err := system.StateDir()
		if err != nil {
			return fmt.Errorf("there is no folder for the hub's key and certificate: %w; name one with --state-dir", err)
		}
		c.StateDir = filepath.Join(dir, "hub")
	}
	keyFlag, err := c.resolveKeys()
	if err != nil {
		return err
	}
	log, stopLog := backlog.Log(slog.New(slog.NewTextHandler(os.Stderr, nil)))
	defer stopLog()
	setGCPercent(hubGCPercent)
	server, err := hub.Listen(hub.Config{
		Listen: string(c.Listen), PublicURL: c.PublicURL, HostKeys: c.HostKey, MaxRooms: int(c.MaxRooms), Redis: c.Redis,
		PublicIP: netip.Addr(c.PublicIP), FirstRelayPort: uint16(c.RelayPorts.first), LastRelayPort: uint16(c.RelayPorts.last),
		RelayAllocations: int(c.RelayAllocations), RelayBitrate: int(c.RelayBitrate), RelayPrivate: c.RelayPrivate,
		Domain: c.TLS.Domain, TLSCert: c.TLS.Cert, TLSKey: c.TLS.Key, StateDir: c.StateDir,
		ACMEDirectory: c.TLS.ACMEDirectory, ACMECA: c.TLS.ACMECA, ACMEEmail: c.TLS.ACMEEmail,
		AllowOrigins: c.AllowOrigin, Log: log,
	})
	if err != nil {
		return err
	}
	fmt.Printf("The hub is up. Share through it with: passpad host --hub %s%s\n", server.URL(), keyFlag)
	if c.OpenHosting {
		fmt.Println("Anyone who can reach it may host here and use its relay, as --open-hosting allows.")
	}
	if ip := server.RelayIP(); ip.IsPrivate() {
		fmt.Printf("The relay is at %s, a private address. For guests on the internet, give --public-ip.\n", ip)
	}
	return server.Run(ctx)
}

// Validate is called by kong.
func (c *hubCommand) Validate() error {
	if c.OpenHosting && len(c.HostKey) > 0 {
		return errors.New("--open-hosting lets anyone host, but --host-key or PASSPAD_HOST_KEY limits who may. Give one of them")
	}
	return nil
}

type (
	hubAddress string
	hubCount   int
	publicIP   netip.Addr
	portRange  struct{ first, last int }
)

func (a *hubAddress) UnmarshalText(raw []byte) error { return parseListen(a, raw, 47810) }

func (n *hubCount) UnmarshalText(raw []byte) error {
	return parseSetting(n, raw, "", settings.HubRooms)
}

func (p *publicIP) UnmarshalText(raw []byte) error {
	ip, err := netip.ParseAddr(strings.Trim(tidy(raw), "[]"))
	if err != nil || !ip.IsGlobalUnicast() && !ip.IsLoopback() {
		return fmt.Errorf("%q is not an IP that others can reach. Write one such as 203.0.113.7, with no port", raw)
	}
	*p = publicIP(ip)
	return nil
}

func (r *portRange) UnmarshalText(raw []byte) error {
	first, last, _ := strings.Cut(string(raw), "-")
	if parseNumber(&r.first, []byte(first), "", 1, 65535) != nil || parseNumber(&r.last, []byte(last), "", r.first, 65535) != nil {
		return fmt.Errorf("%q is not a range of ports. Write the lowest and the highest, as in 50000-59999", raw)
	}
	return nil
}
