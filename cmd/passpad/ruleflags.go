package main

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/passpad/passpad/agent"
)

// ruleFlags are the room's rules at the start. The console and the API can change each.
type ruleFlags struct {
	Admit          admitMode `default:"auto" placeholder:"auto|ask" help:"Whether the play link admits a guest at once, or you decide (${default})."`
	Withhold       controls  `default:"guide" placeholder:"LIST" help:"Buttons that never reach the game, or none (${default})."`
	BackgroundPads bool      `help:"Let pads through while the shared game is not in front."`
	TurnLength     span      `default:"0" placeholder:"T" help:"Rotate seats among those who raise a hand: 5m, 90s (no rotation)."`
	QueueWithhold  controls  `default:"start,back,guide" placeholder:"LIST" help:"Buttons also withheld from watchers who get a seat (${default})."`
	IdleTime       span      `default:"1m" placeholder:"T" help:"A player who rests this long gives way to one who waits; 0 for never (${default})."`
	ReadyTime      span      `default:"10s" placeholder:"T" help:"How long the next in line has to answer (${default})."`
	Cooldown       span      `default:"30s" placeholder:"T" help:"How long a watcher who left or was skipped must wait to queue again (${default})."`
	PerAddress     headcount `default:"3" placeholder:"N" help:"Most watchers in the queue from one address (${default})."`
	InviteOnly     bool      `help:"Only watchers who came by a single-use invite may queue."`
}

func (f ruleFlags) rules() agent.Rules {
	return agent.Rules{
		Ask: f.Admit == "ask", Withhold: agent.Controls(f.Withhold), QueueWithhold: agent.Controls(f.QueueWithhold), BackgroundPads: f.BackgroundPads,
		Turn: time.Duration(f.TurnLength), Idle: time.Duration(f.IdleTime), Ready: time.Duration(f.ReadyTime), Cooldown: time.Duration(f.Cooldown),
		PerAddress: int(f.PerAddress), InviteOnly: f.InviteOnly,
	}
}

type (
	admitMode string
	controls  agent.Controls
	headcount int
	span      time.Duration
)

func (m *admitMode) UnmarshalText(raw []byte) error {
	return parseChoice(m, raw, []string{"auto", "ask"})
}
func (n *headcount) UnmarshalText(raw []byte) error { return parseNumber(n, raw, "", 1, 1000) }

func (c *controls) UnmarshalText(raw []byte) error {
	set, err := agent.ParseControls(string(raw))
	*c = controls(set)
	return err
}

var longUnit = regexp.MustCompile(`(h)(?:ours?|rs?)|(m)in(?:ute)?s?|(s)ec(?:ond)?s?`)

// UnmarshalText refuses a bare number, which could be seconds or minutes.
func (s *span) UnmarshalText(raw []byte) error {
	length, err := time.ParseDuration(longUnit.ReplaceAllString(strings.Join(strings.Fields(tidy(raw)), ""), "$1$2$3"))
	if err != nil || length < 0 {
		return fmt.Errorf("%q is not a length of time. Give a unit, as in 90s, 5m or 1h", raw)
	}
	*s = span(length)
	return nil
}
