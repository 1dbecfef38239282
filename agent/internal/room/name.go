package room

import (
	"strings"
	"unicode"
)

const maxNameRunes = 32

// cleanName makes a stranger's name one short line. Control and direction marks go, since a terminal would obey them.
func cleanName(name string) string {
	const nonJoiner, joiner = '\u200c', '\u200d' // Persian and emoji need them
	visible := strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || unicode.IsSpace(r) || r == nonJoiner || r == joiner {
			return r
		}
		return -1
	}, name)
	runes := []rune(strings.Join(strings.Fields(visible), " "))
	return strings.Trim(string(runes[:min(len(runes), maxNameRunes)]), " "+string(nonJoiner)+string(joiner))
}

var (
	moods = strings.Fields(`Amber Bold Brave Bright Calm Clever Cosmic Daring Eager Fuzzy Gentle Golden Happy Jolly Keen Lively
		Lucky Mellow Merry Mighty Nimble Noble Plucky Proud Quick Quiet Rapid Silver Snowy Sunny Swift Witty`)
	animals = strings.Fields(`Badger Bison Comet Crane Dolphin Falcon Ferret Finch Fox Gecko Heron Ibis Koala Lemur Llama Lynx
		Marmot Moose Newt Otter Owl Panda Penguin Puffin Quokka Raven Robin Seal Tapir Tiger Walrus Yak`)
)

// PublicName is safe to show on a stream: a generated one, until the streamer or an invite approves the guest's own.
func (g Guest) PublicName() string {
	if g.Approved || g.ID == "" {
		return g.Name
	}
	sum := hash(g.ID)
	return moods[int(sum[0])%len(moods)] + " " + animals[int(sum[1])%len(animals)]
}
