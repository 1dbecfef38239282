package share

import (
	"cmp"
	"crypto/rand"
	"fmt"

	"github.com/passpad/passpad/agent"
)

// pendingQuestion keeps a question's ID and text for as long as its subject stays the same.
type pendingQuestion[Subject comparable] struct {
	subject  Subject
	question agent.Question
}

// ask returns nothing for the zero subject.
func (a *pendingQuestion[Subject]) ask(subject Subject, q agent.Question) []agent.Question {
	var none Subject
	if subject == none {
		*a = pendingQuestion[Subject]{}
		return nil
	}
	if subject != a.subject {
		q.ID = rand.Text()
		a.subject, a.question = subject, q
	}
	return []agent.Question{a.question}
}

func (a *pendingQuestion[Subject]) is(id string) bool { return id != "" && id == a.question.ID }

// questions are those that a [decision] raises.
type questions struct {
	offer pendingQuestion[offer]
	audio pendingQuestion[windowKey]
}

// offer is the subject of a question about a window. It includes a browser's title, since a new title means other content.
type offer struct {
	window, instead windowKey
	title           string
}

func (q *questions) update(d decision, remembered bool) []agent.Question {
	var subject offer
	if d.offer.ID != 0 {
		subject = offer{window: d.offer.key(), instead: d.window.key()}
	}
	if d.offer.multipurpose {
		subject.title = d.offer.Title
	}
	return append(q.offer.ask(subject, offerQuestion(d, remembered)), q.audio.ask(d.unapprovedAudio.key(), audioQuestion(d.unapprovedAudio))...)
}

func offerQuestion(d decision, remembered bool) agent.Question {
	window := fmt.Sprintf("%q, a window of %s", windowTitle(d.offer.Window), cmp.Or(d.offer.name, "another program"))
	q := agent.Question{Text: "Guests see the waiting card. Share " + window + "?", Yes: "Share it", No: "Keep waiting"}
	if d.window.ID != 0 {
		q.Text, q.No = "The game has opened "+window+". Share it in place of the present one?", "Keep this one"
	}
	q.Text += " Guests who have the keyboard or the mouse can then use them there."
	if remembered {
		q.Text += " A yes is remembered for this game."
	}
	return q
}

func audioQuestion(w windowInfo) agent.Question {
	return agent.Question{
		Text: fmt.Sprintf("Guests get no sound, because %s has another window, %q, and all its windows are heard together. Share its sound all the same?",
			w.name, windowTitle(w.Window)),
		Yes: "Share the sound", No: "Stay muted",
	}
}
