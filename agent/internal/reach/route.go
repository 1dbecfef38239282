package reach

import (
	"time"

	"github.com/pion/ice/v4"

	"github.com/passpad/passpad/agent/internal/signal"
)

// Route is the ways by which one generation of a peer connection may be made.
type Route struct {
	Media ice.UDPMux
	// Servers are for the guest's browser.
	Servers []signal.ICEServer
}

// Route is asked for each generation of a room member's connection.
func (p *Port) Route(_ string, _ time.Time) Route { return Route{Media: p.Media} }
