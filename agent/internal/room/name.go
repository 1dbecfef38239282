package room

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"github.com/passpad/passpad/agent/model"
)

const maxNameRunes = 32

const (
	nonJoiner, joiner = '\u200c', '\u200d' // Persian and emoji need them
	blankBraille      = '\u2800'
)

// cleanName makes a stranger's name one short line. Control and direction marks go, since a terminal would obey them.
// A name that would show nothing becomes empty.
func cleanName(name string) string {
	visible := strings.Map(func(r rune) rune {
		switch {
		case r == blankBraille, unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r):
			return -1
		case unicode.IsGraphic(r), unicode.IsSpace(r), r == nonJoiner, r == joiner:
			return r
		}
		return -1
	}, name)
	name = cutName(strings.Join(strings.Fields(visible), " "), maxNameRunes)
	if !strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.P, unicode.S) }) {
		return ""
	}
	return name
}

// cutName keeps the whole characters that fit in so many runes. A flag, or a letter with its accents, is one character.
func cutName(name string, runes int) string {
	end := 0
	for characters := uniseg.NewGraphemes(name); characters.Next(); {
		if runes -= utf8.RuneCountInString(characters.Str()); runes < 0 {
			break
		}
		_, end = characters.Positions()
	}
	return strings.Trim(name[:end], " "+string(nonJoiner)+string(joiner))
}

// lookAlikes maps Cyrillic and Greek letters, and digits, to the Latin letters that they are mistaken for.
var lookAlikes = func() map[rune]rune {
	from, to := []rune("авекмнорстухіјѕαβεζηικμνορτυχ01i"), []rune("abekmhopctyxljsabezhlkmnoptyxoll")
	all := map[rune]rune{}
	for i, r := range from {
		all[r] = to[i]
	}
	return all
}()

// lookOf is the same for names that a hurried reader takes for one: it drops case, accents, spaces and punctuation.
func lookOf(name string) string {
	return strings.Map(func(r rune) rune {
		r = unicode.ToLower(r)
		switch latin, alike := lookAlikes[r]; {
		case alike:
			return latin
		case unicode.In(r, unicode.Mn, unicode.P, unicode.Z, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point):
			return -1
		}
		return r
	}, norm.NFKD.String(name))
}

var (
	moods = strings.Fields(`Amber Bold Brave Bright Calm Clever Cosmic Daring Eager Fuzzy Gentle Golden Happy Jolly Keen Lively
		Lucky Mellow Merry Mighty Nimble Noble Plucky Proud Quick Quiet Rapid Silver Snowy Sunny Swift Witty`)
	animals = strings.Fields(`Badger Bison Comet Crane Dolphin Falcon Ferret Finch Fox Gecko Heron Ibis Koala Lemur Llama Lynx
		Marmot Moose Newt Otter Owl Panda Penguin Puffin Quokka Raven Robin Seal Tapir Tiger Walrus Yak`)
)

// hostNameLook matches the look of each name that the host makes up.
var hostNameLook = func() *regexp.Regexp {
	anyOf := func(words []string) string { return "(" + lookOf(strings.Join(words, "|")) + ")" }
	return regexp.MustCompile("^(guest[2-9lo]+|" + anyOf(moods) + anyOf(animals) + ")$")
}()

func defaultName(number int) string { return "Guest " + strconv.Itoa(number) }

// Unnamed reports whether the guest goes by the name that the host gave them.
func (g Guest) Unnamed() bool { return g.Name == defaultName(g.Number) }

// NameFixed reports whether the streamer has named the guest, who then cannot change that.
func (g Guest) NameFixed() bool { return g.Friend != "" || g.Link == InviteLink && g.Approved }

// PublicName is safe to show on a stream. A generated one stands in for a name that the guest typed, until the streamer
// or an invite approves that.
func (g Guest) PublicName() string {
	if g.Approved || g.ID == "" || g.Unnamed() {
		return g.Name
	}
	sum := hash(g.ID)
	return moods[int(sum[0])%len(moods)] + " " + animals[int(sum[1])%len(animals)]
}

// ShownName is what other guests are told. The streamer chose who gets a link for players, so those keep their own.
func (g Guest) ShownName() string {
	if g.Link.forPlayers() {
		return g.Name
	}
	return g.PublicName()
}

var errNameFixed = errors.New("the streamer chose your name: ask them to change it")

// Rename takes the name that a guest now gives, or for an empty one, their default name. A new one is not approved.
func (r *Room) Rename(id, name string) error {
	name = cleanName(name)
	r.mu.Lock()
	defer r.mu.Unlock()
	guest := r.byID[id]
	switch {
	case guest == nil:
		return model.ErrNoGuest
	case name == guest.Name:
		return nil
	case guest.NameFixed():
		return errNameFixed
	}
	if name = r.nameFor(guest, name); name != guest.Name {
		guest.Name, guest.Approved = name, false
		r.changed()
	}
	return nil
}

// nameFor is what a stranger who gives a clean name, or none, is called.
func (r *Room) nameFor(guest *Guest, name string) string {
	switch {
	case name == "":
		if guest.Number == 0 {
			guest.Number = r.nextNumber()
		}
		name = defaultName(guest.Number)
	case hostNameLook.MatchString(lookOf(name)) && !guest.NameFixed():
		return markName(name, " (own name)")
	}
	return r.strangerName(name)
}

func markName(name, mark string) string { return cutName(name, maxNameRunes-len(mark)) + mark }

// nextNumber numbers a guest by their arrival, but passes over the names that were given before a restart.
func (r *Room) nextNumber() int {
	if r.earlierNames == nil {
		r.earlierNames = map[string]bool{}
		for _, guest := range slices.Concat(r.guests, r.departed) {
			r.earlierNames[guest.Name], r.earlierNames[defaultName(guest.Number)] = true, true
		}
		for _, ban := range r.bans {
			r.earlierNames[ban.Name] = true
		}
	}
	for {
		if r.arrived++; !r.earlierNames[defaultName(r.arrived)] {
			return r.arrived
		}
	}
}
