package choices

import (
	"cmp"
	"slices"
	"strings"

	"github.com/passpad/passpad/agent/internal/fifo"
	"github.com/passpad/passpad/agent/model"
)

// maxGames is how many games' settings are kept. Those that were played longest ago go first.
const maxGames = 200

// GameSettings are what one installed game remembers.
type GameSettings struct {
	// Game is its source's Identity, which changes with its command.
	Game  string       `json:"game"`
	Seats int          `json:"seats"`
	Allow model.Rights `json:"allow"`
	// Chosen says that the streamer set Allow for this game. If not, it has the pad at most: a keyboard that came
	// along from a flag or another source is not remembered.
	Chosen bool `json:"chosen,omitempty"`
}

// IsInstalledGame reports whether a source is one from [model.Launcher.Games].
func (s Source) IsInstalledGame() bool { return strings.HasPrefix(s.ID, model.GamePrefix) }

// SettingsOf returns what a game remembers, or for a new one what it takes over from the settings in force.
func (c *Choices) SettingsOf(game Source, inForce model.Settings) GameSettings {
	key := cmp.Or(game.Identity, game.ID)
	if at := slices.IndexFunc(c.Games, func(g GameSettings) bool { return g.Game == key }); at >= 0 {
		return c.Games[at]
	}
	return GameSettings{Game: key, Seats: inForce.Seats, Allow: inForce.Allow & model.RightPad}
}

// RememberFor notes the seats and rights that a change names, if the source is an installed game.
func (c *Choices) RememberFor(source Source, inForce model.Settings, change model.SettingsChange) {
	if !source.IsInstalledGame() {
		return
	}
	game := c.SettingsOf(source, inForce)
	if change.Seats != nil {
		game.Seats = *change.Seats
	}
	if change.Allow != nil {
		game.Allow, game.Chosen = *change.Allow, true
	}
	// Readers may hold the old list.
	others := slices.DeleteFunc(slices.Clone(c.Games), func(g GameSettings) bool { return g.Game == game.Game })
	c.Games = fifo.Append(others, game, maxGames)
}
