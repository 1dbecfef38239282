package choices

import (
	"cmp"
	"maps"
	"slices"

	"github.com/passpad/passpad/agent/internal/fifo"
	"github.com/passpad/passpad/agent/model"
)

const padsField = "pads"

// profileFields are the settings that belong to what is shared. No source takes them over from another.
var profileFields = []string{padsField, "key_maps", "touch"}

// Profile is what the console has set for one source.
type Profile struct {
	// Game is its source's Profile or Identity, a screen's Place, or else its ID.
	Game string `json:"game"`
	Record
}

func (s Source) profileKey() string { return cmp.Or(s.Profile, s.Identity, s.Place, s.ID) }

// Profile returns that of the source that is shared.
func (c *Choices) Profile() Record {
	if at := slices.IndexFunc(c.Profiles, func(p Profile) bool { return p.Game == c.playing.profileKey() }); at >= 0 {
		return c.Profiles[at].Record
	}
	return Record{}
}

func (c *Choices) setProfile(record Record) {
	key := c.playing.profileKey()
	// Readers may hold the old list.
	c.Profiles = slices.DeleteFunc(slices.Clone(c.Profiles), func(p Profile) bool { return p.Game == key })
	if len(record.Set) > 0 {
		c.Profiles = fifo.Append(c.Profiles, Profile{key, record}, maxGames)
	}
}

// Set records what the console has set: a profile's fields for the source that is shared, and the rest for all.
func (f Flags) Set(c *Choices, named Fields) {
	general, own := maps.Clone(named), Fields{}
	for _, name := range profileFields {
		if value, isNamed := named[name]; isNamed {
			own[name] = value
			delete(general, name)
		}
	}
	c.Settings = c.Settings.With(general)
	c.setProfile(c.Profile().Start(f.givenPads(*c)).With(own))
}

// StartProfile puts in force the profile of the source that a start has opened or resumed.
func (f Flags) StartProfile(c *Choices, source Source) {
	if f.Settings.Pads != model.PadsKeys {
		c.Sharing.KeysFlagFor = ""
	}
	// The console may have picked the flag's own source again, if only to mute it.
	f.play(c, source, !c.Sharing.Picked || c.Sharing.KeysFlagFor == "" && f.Source.ID == source.ID)
}

// SwitchProfile puts in force the profile of another source that the streamer has picked. A whole screen never gets
// pads as keys by being picked, since they would reach the desktop.
func (f Flags) SwitchProfile(c *Choices, source Source) {
	if source.WholeScreen && c.Sharing.KeysFlagFor == source.profileKey() {
		c.Sharing.KeysFlagFor = model.NoSource
	}
	f.play(c, source, false)
	if source.WholeScreen && f.SettingsChosen(*c).Pads == model.PadsKeys {
		f.Set(c, Fields{padsField: marshal(model.PadsAuto)})
	}
}

// play takes whether the start itself names the source.
func (f Flags) play(c *Choices, source Source, named bool) {
	if f.Settings.Pads == model.PadsKeys && source.IsPrivate() && (named || c.Sharing.KeysFlagFor == "" && !source.WholeScreen) {
		c.Sharing.KeysFlagFor = source.profileKey()
	}
	c.playing = source
	c.setProfile(c.Profile().Start(f.givenPads(*c)))
}

// KeysFlagMisses reports whether the start's pads as keys are for another source than the one that is shared.
func (f Flags) KeysFlagMisses(c Choices) bool {
	return f.Settings.Pads == model.PadsKeys && c.playing.IsPrivate() && c.Sharing.KeysFlagFor != c.playing.profileKey()
}

// givenPads has the flag, if it was given and holds for the source that is shared.
func (f Flags) givenPads(c Choices) Fields {
	if f.KeysFlagMisses(c) || f.Settings.Pads == model.PadsAuto && !slices.Contains(f.Given, padsField) {
		return nil
	}
	return Fields{padsField: marshal(f.Settings.Pads)}
}
