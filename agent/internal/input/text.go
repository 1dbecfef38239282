package input

import (
	"errors"
	"fmt"
	"time"
	"unicode"

	"github.com/passpad/passpad/agent/internal/signal"
	"github.com/passpad/passpad/agent/model"
	"github.com/passpad/passpad/internal/typing"
	"github.com/passpad/passpad/internal/wake"
)

const (
	// maxTextLength is in characters. A line of chat fits, and is typed within a quarter of a minute.
	maxTextLength = 200
	// textStep is how long each key is down, and then up: longer than a frame of a game that polls at 30 Hz.
	textStep = 35 * time.Millisecond
	// pressTimeout is how long the desktop may take over one character.
	pressTimeout = 5 * time.Second
)

const (
	errTextLost      typing.RefusalError = "the connection dropped, and the host has no record of it; look at the game before you send it again"
	errNoRight       typing.RefusalError = "you do not have the keyboard; ask the streamer for it"
	errKeysStopped   typing.RefusalError = "the streamer has paused the controls; send it again when they are back"
	errKeysPaused    typing.RefusalError = "your keys are paused until your next turn"
	errSourceChanged typing.RefusalError = "the streamer has changed what is shared; look at the game before you send it again"
	errTypistBusy    typing.RefusalError = "another text is being typed; send it again in a moment"
	errDesktopFails  typing.RefusalError = "the streamer's desktop is not taking keys; tell them"
)

// textJob is the text that is being typed. There is one at a time, since two would mix.
type textJob struct {
	guest  *Guest
	rest   []rune
	length int
	// pressed brings the outcome of a press, and is nil unless one is awaited.
	pressed chan error
	down    bool
	// due is when the next step is, or when the wait for a press ends.
	due time.Time
	// stopped is why no further character may be pressed.
	stopped error
}

// Type starts typing a text, whose outcome [Guest.Typed] gives. A page numbers its texts, and no number is taken twice.
// An empty text only makes sure that its number has an outcome, and so can never be typed later.
func (g *Guest) Type(order int, text string, now time.Time) {
	r := g.router
	r.mu.Lock()
	defer r.mu.Unlock()
	if order <= g.typed.Order {
		return
	}
	r.followSource(now)
	chars := []rune(text)
	err := errors.Join(checkText(chars), r.mayType(g))
	if r.text != nil && r.text.guest == g {
		r.endText(nil) // its page has given up on it
	}
	if err == nil && r.text != nil {
		err = errTypistBusy
	}
	g.typed = signal.Typed{Order: order}
	if err != nil {
		g.endText(0, err)
		return
	}
	r.text = &textJob{guest: g, rest: chars, length: len(chars), due: wake.Later(now, r.nextTextAt)}
	r.nudge()
}

// Typed is what became of the guest's last text.
func (g *Guest) Typed() signal.Typed {
	g.router.mu.Lock()
	defer g.router.mu.Unlock()
	return g.typed
}

func checkText(chars []rune) error {
	switch {
	case len(chars) == 0:
		return errTextLost
	case len(chars) > maxTextLength:
		return typing.RefusalError(fmt.Sprintf("it has %d characters, and the most is %d; send it in parts", len(chars), maxTextLength))
	}
	for _, char := range chars {
		if _, isKey := typing.ControlKey(char); !isKey && (unicode.IsControl(char) || char == unicode.ReplacementChar) {
			return typing.RefusalError(fmt.Sprintf("%U is not a character that can be typed; leave it out", char))
		}
	}
	return nil
}

func (r *Router) mayType(g *Guest) error {
	switch {
	case !r.cfg.Room.Rights(g.id).Has(model.RightKeyboard):
		return errNoRight
	case r.keysStopped:
		return errKeysStopped
	case r.cfg.Room.Guest(g.id).KeysPaused:
		return errKeysPaused
	case r.keyboardMouse.typist == nil:
		return typing.ErrNoKeyboard
	}
	return nil
}

// checkTextRights stops a text for good as soon as its guest may not type, and lets go of its key.
func (r *Router) checkTextRights() {
	if r.text != nil {
		r.stopText(r.mayType(r.text.guest))
	}
}

func (r *Router) stopText(cause error) {
	if job := r.text; job != nil && job.stopped == nil && cause != nil {
		job.stopped = cause
		r.releaseChar()
	}
}

// typeText takes the text's next step if that is due, and returns when it must be called again.
func (r *Router) typeText(now time.Time) time.Time {
	job := r.text
	if job == nil {
		return time.Time{}
	}
	r.checkTextRights()
	// Even a stopped text waits for its last press, so that the guest learns exactly how much was typed.
	if job.pressed != nil {
		if waits, err := job.awaitPress(now); waits {
			return job.due
		} else if err != nil {
			r.endText(err)
			return time.Time{}
		}
		r.cfg.Room.MarkActive(job.guest.id)
		r.lastPlayed.set(now)
	}
	switch {
	case job.stopped != nil:
	case now.Before(job.due):
		return job.due
	case job.down:
		r.releaseChar()
		if job.due, r.nextTextAt = now.Add(textStep), now.Add(textStep); len(job.rest) > 0 {
			return job.due
		}
	default:
		pressed := make(chan error, 1)
		job.pressed, job.down, job.due = pressed, true, now.Add(pressTimeout)
		r.keyboardMouse.typist.PressChar(job.rest, func(err error) {
			pressed <- err
			r.nudge()
		})
		return job.due
	}
	r.endText(job.stopped)
	return time.Time{}
}

// awaitPress counts the key's time down from the press itself, which a busy desktop makes late.
func (j *textJob) awaitPress(now time.Time) (waits bool, err error) {
	select {
	case err = <-j.pressed:
	default:
		if now.Before(j.due) {
			return true, nil
		}
		err = errDesktopFails
	}
	if err == nil {
		j.pressed, j.rest, j.due = nil, j.rest[1:], now.Add(textStep)
	}
	return false, err
}

func (r *Router) releaseChar() {
	if r.text.down {
		r.text.down = false
		r.keyboardMouse.keys.note(r.keyboardMouse.typist.ReleaseChar())
	}
}

func (r *Router) endText(err error) {
	r.releaseChar()
	r.restoreLocks()
	job := r.text
	r.text = nil
	if len(job.rest) == 0 {
		err = nil
	}
	job.guest.endText(job.length-len(job.rest), err)
}

func (g *Guest) endText(count int, err error) {
	g.typed.Done, g.typed.Count = true, count
	if err != nil {
		refusal, forGuests := errors.AsType[typing.RefusalError](err)
		if !forGuests {
			g.router.keyboardMouse.keys.note(err)
			refusal = errDesktopFails
		}
		g.typed.Refusal = string(refusal)
	}
	g.link.Changed()
}

// forgetText is for a page that has gone. The next one numbers its texts afresh.
func (g *Guest) forgetText() {
	if r := g.router; r.text != nil && r.text.guest == g {
		r.endText(nil)
	}
	g.typed = signal.Typed{}
}
