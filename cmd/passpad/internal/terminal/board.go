package terminal

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/passpad/passpad/agent"
)

const maxNotes = 50

// board is what the full-screen view knows, and how it is laid out. It does no I/O.
type board struct {
	share    Share
	links    agent.Links
	console  string          // its link, which controls this PC
	findings []agent.Finding // hidden with the links, since they hold addresses
	qr       picture
	guests   []agent.Guest
	news     []string       // a freeze, knocks and the queue
	pads     map[int]string // the latest state of each seat, under --pads log
	notes    []string       // oldest first

	revealed bool // a key has shown the links to the guests now present
	qrFirst  bool // a key has given the QR code the room that other things need
}

func (b *board) setLinks(links agent.Links) {
	b.links, b.qr = links, qrPicture(links.Play)
}

func (b *board) setFinding(finding agent.Finding) {
	b.findings = slices.DeleteFunc(b.findings, func(old agent.Finding) bool { return old.Step == finding.Step })
	if finding.Text != "" {
		b.findings = append(b.findings, finding)
	}
}

func (b *board) setSource(source agent.Source) {
	if share := shareOf(source); share != b.share {
		b.share, b.revealed = share, false
	}
}

func (b *board) setRoom(room agent.Room) {
	b.setGuests(room.Guests)
	b.news = roomNews(room)
}

func (b *board) setGuests(guests []agent.Guest) {
	// Guests are in order of arrival, so any newcomer is the last.
	if len(guests) > 0 && !slices.ContainsFunc(b.guests, func(known agent.Guest) bool { return known.ID == guests[len(guests)-1].ID }) {
		b.revealed = false
	}
	b.guests = guests
}

// addNote moves a repeated note to the end, so that a fault that is retried cannot crowd out the others.
func (b *board) addNote(note string) {
	b.notes = append(slices.DeleteFunc(b.notes, func(old string) bool { return old == note }), note)
	b.notes = b.notes[max(0, len(b.notes)-maxNotes):]
}

func (b *board) watched() bool { return b.share.WholeScreen && len(b.guests) > 0 }
func (b *board) hidden() bool  { return b.watched() && !b.revealed }

func (b *board) press(key byte) {
	if !b.hidden() && (key == 'c' || key == 'C') {
		b.qrFirst = !b.qrFirst
		return
	}
	b.revealed = !b.revealed
}

// rows lays the board out in at most height rows. The links come first, then news, notes, guests and the QR code.
func (b *board) rows(width, height int) []string {
	width = max(width, 1)
	head := wrap(b.share.heading(), width)
	keys := "Ctrl-C: stop"
	switch {
	case b.hidden():
		head = append(head, wrap("The links are hidden while guests see this screen. Press any key to show them.", width)...)
	case b.links.Play != "":
		head = append(head, wrap(linkText(b.links)+consoleText(b.console), width)...)
		for _, finding := range b.findings {
			head = append(head, wrap(findingText(finding), width)...)
		}
		if b.watched() {
			keys += "   Space: hide the links"
		}
	}
	head = append(head, b.news...)
	room := max(0, height-len(head)-1)
	notes := b.noteRows(width, max(room-3, room/2))
	body := append(b.guestRows(room-len(notes)), notes...)

	if !b.hidden() && len(b.qr.rows) > 0 {
		beside, caption := b.besideQR(width), wrap(b.links.Play, width)
		switch {
		case b.qr.width > width || len(caption)+len(beside) >= height:
			keys += "   (enlarge for a QR code)"
		case len(beside)+len(notes) <= room && width >= b.qr.width+minGuestWidth:
			body = slices.Concat(beside, notes)
		case b.qrFirst:
			if body, keys = beside, keys+"   C: back"; len(beside) > room {
				head = caption
			}
		default:
			keys += "   C: QR code"
		}
	}
	rows := slices.Concat(head, body, []string{keys})
	return rows[:min(len(rows), height)]
}

const minGuestWidth = 30

func (b *board) besideQR(width int) []string {
	rows := slices.Clone(b.qr.rows)
	if width >= b.qr.width+minGuestWidth {
		for i, guest := range b.guestRows(len(rows)) {
			rows[i] += "  " + guest
		}
	}
	return rows
}

func (b *board) guestRows(room int) []string {
	rows := []string{"", fmt.Sprintf("Connected: %d", len(b.guests))}
	if len(b.guests) == 0 {
		rows[1] = "Nobody is connected yet."
	}
	roomForStreams := len(rows)+2*len(b.guests)+len(b.pads) <= room
	for _, guest := range b.guests {
		// The name is last, so that it can neither shift nor pass for anything else.
		rows = append(rows, fmt.Sprintf("  %-10s %s", role(guest), displayName(guest.Name)))
		if roomForStreams && guest.Stream.Height > 0 {
			rows = append(rows, "    "+streamText(guest.Stream))
		}
	}
	for _, seat := range slices.Sorted(maps.Keys(b.pads)) {
		rows = append(rows, b.pads[seat])
	}
	if len(rows) > room && room > 2 {
		rows[room-1] = fmt.Sprintf("  and %d more", len(rows)-room+1)
	}
	return rows[:min(len(rows), room)]
}

func role(guest agent.Guest) string {
	switch {
	case guest.Away:
		return "away"
	case len(guest.Seats) > 0:
		return "seat " + strings.ReplaceAll(strings.Trim(fmt.Sprint(guest.Seats), "[]"), " ", ",")
	case guest.Rights == 0:
		return "watching"
	}
	return "may play"
}

// noteRows gives the newest notes that fit whole, or else the start of the newest.
func (b *board) noteRows(width, room int) []string {
	var rows []string
	for _, note := range slices.Backward(b.notes) {
		more := wrap(note, width)
		if len(rows) > 0 && len(rows)+len(more) > room {
			break
		}
		rows = append(more, rows...)
	}
	return rows[:min(len(rows), room)]
}
