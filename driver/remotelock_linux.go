package driver

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/prometheus/procfs"
)

const (
	// lockPollInterval is for lockers that send no signal.
	lockPollInterval = time.Second
	// lockAnswerTimeout is how long a bus or a service has to answer.
	lockAnswerTimeout = 10 * time.Second

	logindSession = "org.freedesktop.login1.Session"
)

// lockerPrograms run only while the screen is locked, and tell no bus.
var lockerPrograms = []string{"swaylock", "hyprlock", "gtklock", "waylock"}

// sessionLock follows whether a Wayland session is locked. It is if any of its sources says so.
type sessionLock struct {
	verdicts []*atomic.Bool
	answered sync.WaitGroup
	running  sync.WaitGroup
	cancel   context.CancelFunc
}

// lockQuestion is a method that tells whether the session is locked, and the signal that announces a change.
type lockQuestion struct {
	service     string
	path        dbus.ObjectPath
	method      string
	arguments   []any
	whileLocked bool // its answer
	change      []dbus.MatchOption
}

func logindLock(property string, whileLocked bool) lockQuestion {
	return lockQuestion{
		// "auto" is the caller's session, or else its user's graphical one.
		service: "org.freedesktop.login1", path: "/org/freedesktop/login1/session/auto",
		method: "org.freedesktop.DBus.Properties.Get", arguments: []any{logindSession, property}, whileLocked: whileLocked,
		change: []dbus.MatchOption{dbus.WithMatchMember("PropertiesChanged"), dbus.WithMatchArg(0, logindSession)},
	}
}

func screenSaverLock(service, iface string, path dbus.ObjectPath) lockQuestion {
	return lockQuestion{
		service: service, path: path, method: iface + ".GetActive", whileLocked: true,
		change: []dbus.MatchOption{dbus.WithMatchInterface(iface), dbus.WithMatchMember("ActiveChanged")},
	}
}

func watchSessionLock() *sessionLock {
	ctx, cancel := context.WithCancel(context.Background())
	l := &sessionLock{cancel: cancel}
	follow := func(source func(ctx context.Context, report func(locked bool))) {
		verdict := &atomic.Bool{}
		l.verdicts = append(l.verdicts, verdict)
		l.answered.Add(1)
		answered := sync.OnceFunc(l.answered.Done)
		l.running.Go(func() {
			defer answered()
			source(ctx, func(locked bool) {
				verdict.Store(locked)
				answered()
			})
		})
	}
	follow(followLockerPrograms)
	// A uinput keyboard types into whichever session is active, even a text console's login prompt.
	follow(busLock{dbus.SystemBusPrivate, []lockQuestion{logindLock("LockedHint", true), logindLock("Active", false)}}.follow)
	follow(busLock{dbus.SessionBusPrivateNoAutoStartup, []lockQuestion{
		screenSaverLock("org.freedesktop.ScreenSaver", "org.freedesktop.ScreenSaver", "/org/freedesktop/ScreenSaver"),
		screenSaverLock("org.gnome.ScreenSaver", "org.gnome.ScreenSaver", "/org/gnome/ScreenSaver"),
		// GNOME's name above belongs to a relay, which runs only on demand. This one is the shell's own.
		screenSaverLock("org.gnome.Shell.ScreenShield", "org.gnome.ScreenSaver", "/org/gnome/ScreenSaver"),
	}}.follow)
	return l
}

func (l *sessionLock) awaitFirstAnswer() { l.answered.Wait() }

func (l *sessionLock) locked() bool { return slices.ContainsFunc(l.verdicts, (*atomic.Bool).Load) }

func (l *sessionLock) close() {
	l.cancel()
	l.running.Wait()
}

// busLock is what one bus knows about the lock.
type busLock struct {
	dial      func(...dbus.ConnOption) (*dbus.Conn, error)
	questions []lockQuestion
}

// follow returns at once where there is no such bus. If the bus ends, its last verdict stands.
func (b busLock) follow(ctx context.Context, report func(locked bool)) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	conn, err := b.dial(dbus.WithContext(ctx))
	if err != nil {
		return
	}
	defer func() { _ = conn.Close() }()
	stalled := time.AfterFunc(lockAnswerTimeout, cancel)
	err = b.subscribe(conn)
	if stalled.Stop(); err != nil {
		return
	}
	// Any program can send a signal, so one only prompts the questions.
	signals := make(chan *dbus.Signal, 16)
	conn.Signal(signals)
	answers := make([]bool, len(b.questions))
	for conn.Connected() {
		for i, question := range b.questions {
			if locked, known := question.ask(ctx, conn); known {
				answers[i] = locked
			}
		}
		report(slices.Contains(answers, true))
		select {
		case <-ctx.Done():
			return
		case <-signals:
		case <-time.After(lockPollInterval):
		}
	}
}

func (b busLock) subscribe(conn *dbus.Conn) error {
	if err := conn.Auth(nil); err != nil {
		return err
	}
	err := conn.Hello()
	for _, question := range b.questions {
		err = errors.Join(err, conn.AddMatchSignal(question.change...))
	}
	return err
}

// ask takes a service that is absent, or lacks the method, for one that locks nothing. One that is silent leaves it unknown.
func (q lockQuestion) ask(ctx context.Context, conn *dbus.Conn) (locked, known bool) {
	ctx, cancel := context.WithTimeout(ctx, lockAnswerTimeout)
	defer cancel()
	var answer bool
	err := conn.Object(q.service, q.path).CallWithContext(ctx, q.method, dbus.FlagNoAutoStart, q.arguments...).Store(&answer)
	return err == nil && answer == q.whileLocked, err == nil || errors.As(err, &dbus.Error{})
}

func followLockerPrograms(ctx context.Context, report func(locked bool)) {
	for {
		report(userRuns(lockerPrograms))
		select {
		case <-ctx.Done():
			return
		case <-time.After(lockPollInterval):
		}
	}
}

// userRuns reports whether this user has a process of one of these names.
func userRuns(programs []string) bool {
	processes, _ := procfs.AllProcs() // without /proc, the buses decide
	return slices.ContainsFunc(processes, func(p procfs.Proc) bool {
		if name, err := p.Comm(); err != nil || !slices.Contains(programs, name) {
			return false
		}
		status, unowned := p.NewStatus()
		stat, ended := p.Stat()
		return unowned == nil && ended == nil && status.UIDs[0] == uint64(os.Getuid()) && stat.State != "Z" //nolint:gosec // an ID is not negative
	})
}
