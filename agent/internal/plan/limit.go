package plan

// Limit names what keeps a guest from getting better video.
type Limit string

// The limits, as the page and the metrics spell them.
const (
	LimitNone    Limit = "none"
	LimitNetwork Limit = "network"
	LimitHost    Limit = "host"
	LimitUplink  Limit = "uplink"
	LimitDevice  Limit = "device"
	LimitSaver   Limit = "saver"
)

func (p *Planner) limit(guest *Guest) Limit {
	rung, nearly := guest.Feed.ladder.rung, guest.sustained+guest.sustained/10
	switch {
	case rung > 0 && rung == p.topRung(guest):
		return LimitDevice
	case rung > 0 && rung == p.cpuFor(guest.Feed.quickest).top, guest.cpuLimited && (rung > 0 && guest.Feed.fallback || guest.sustained > guest.Feed.sustained*5/4):
		return LimitHost
	case guest.capped:
		return LimitUplink
	case nearly < p.ceiling(guest) && guest.Link.Proven:
		return LimitNetwork
	case p.ceiling(guest) < p.levelBitrate(guest):
		return LimitSaver
	case p.levelBitrate(guest) < p.cfg.MaxBitrate:
		return LimitDevice
	}
	return LimitNone
}
