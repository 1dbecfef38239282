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
