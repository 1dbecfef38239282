package driver

import (
	"errors"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/godbus/dbus/v5"

	"github.com/passpad/passpad/internal/rig"
)

// A locker starts a source of the lock, and returns its switch.
type locker func(t *testing.T) (set func(locked bool))

func screenSaver(service, iface string, path dbus.ObjectPath) locker {
	return func(t *testing.T) func(bool) {
		var active atomic.Bool
		conn := rig.Serve(t, service, path, map[string]map[string]any{
			iface: {"GetActive": func() (bool, *dbus.Error) { return active.Load(), nil }},
		})
		return func(locked bool) {
			active.Store(locked)
			must(t, conn.Emit(path, iface+".ActiveChanged", locked))
		}
	}
}

// logind changes one of its two properties.
func logind(changing string) locker {
	return func(t *testing.T) func(bool) {
		var changed atomic.Bool
		get := func(_, property string) (dbus.Variant, *dbus.Error) {
			return dbus.MakeVariant((property == "Active") != (property == changing && changed.Load())), nil
		}
		conn := rig.Serve(t, "org.freedesktop.login1", "/org/freedesktop/login1/session/auto", map[string]map[string]any{
			"org.freedesktop.DBus.Properties": {"Get": get},
		})
		return func(locked bool) {
			changed.Store(locked)
			must(t, conn.Emit("/org/freedesktop/login1/session/_32", "org.freedesktop.DBus.Properties.PropertiesChanged",
				"org.freedesktop.login1.Session", map[string]dbus.Variant{}, []string{changing}))
		}
	}
}

func TestSessionLockFollowsEachService(t *testing.T) {
	for name, start := range map[string]locker{
		"LockedHint":      logind("LockedHint"),
		"another session": logind("Active"),
		"KDE":             screenSaver("org.freedesktop.ScreenSaver", "org.freedesktop.ScreenSaver", "/org/freedesktop/ScreenSaver"),
		"GNOME's relay":   screenSaver("org.gnome.ScreenSaver", "org.gnome.ScreenSaver", "/org/gnome/ScreenSaver"),
		"GNOME's shell":   screenSaver("org.gnome.Shell.ScreenShield", "org.gnome.ScreenSaver", "/org/gnome/ScreenSaver"),
	} {
		t.Run(name, func(t *testing.T) {
			rig.Bus(t)
			set := start(t)
			lock := watchSessionLock()
			defer lock.close()
			lock.awaitFirstAnswer()
			for _, want := range []bool{true, false, true} {
				set(want)
				rig.Await(t, "the lock to be followed", func() bool { return lock.locked() == want })
			}
		})
	}
}

func TestRemoteOpenedOnALockedSessionSendsNothing(t *testing.T) {
	rig.Bus(t)
	set := logind("LockedHint")(t)
	set(true)
	var events eventLog
	r := OpenRemote(&events, everywhere, func() bool { return false })
	defer r.Close()
	rig.Await(t, "the lock to be reported", func() bool { return errors.Is(r.SetKey(aKey, true), errSessionLocked) })
	_ = r.MoveTo(image.Point{})
	_ = r.Close()
	<-r.done
	events.expect(t)
}

func TestLockerProgramIsFoundByItsName(t *testing.T) {
	// A real locker's name would lock out the guests of other tests that run meanwhile.
	names := []string{"passpad-locker"}
	sleep, err := exec.LookPath("sleep")
	must(t, err)
	link := filepath.Join(t.TempDir(), names[0])
	must(t, os.Symlink(sleep, link))
	program := rig.Start(t, exec.Command(link, "600"))
	rig.Await(t, "the locker to be seen", func() bool { return userRuns(names) })
	program.Stop()
	rig.Await(t, "its end to be seen", func() bool { return !userRuns(names) })
}
