// Package portal talks to the desktop portals: the D-Bus services through which a Wayland desktop lets a program see the
// screen or send input, once the user has agreed.
//
// A [Conn] makes requests, whose answers come as signals, perhaps after a dialog. [Conn.StartCast] makes the few that give a [Cast]:
// a [Session] with a PipeWire node for the picture, and perhaps input through an [Injector]. Its caller closes it.
package portal

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"
)

// Service and Path are where all the portals are on the bus. Prefix starts each one's interface name.
const (
	Service                 = "org.freedesktop.portal.Desktop"
	Path    dbus.ObjectPath = "/org/freedesktop/portal/desktop"
	Prefix                  = "org.freedesktop.portal."

	// callTimeout bounds a call that shows no dialog. The first one may have to start the service.
	callTimeout = 10 * time.Second
)

// ErrMissing means that a portal does not run, or has nothing behind it.
var ErrMissing = errors.New("the portal does not answer")

// Conn is a connection of its own to the session bus. The desktop ends a connection's sessions when it closes.
// It is safe for concurrent use.
type Conn struct {
	bus *dbus.Conn
}

// Dial connects to the session bus. It never starts one.
func Dial(ctx context.Context) (*Conn, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithSignalHandler(dbus.NewSequentialSignalHandler()))
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, callTimeout)
		defer cancel()
		defer context.AfterFunc(ctx, func() { _ = bus.Close() })()
		if err = bus.Auth(nil); err == nil {
			err = bus.Hello()
		}
		if err == nil {
			return &Conn{bus}, nil
		}
		_ = bus.Close()
	}
	return nil, fmt.Errorf("%w, because there is no D-Bus session bus (%w)", ErrMissing, err)
}

// Kept is a connection that is made at its first use, and again if it breaks, and is never closed. GNOME 43's portal crashes
// when a program disconnects after leaving a dialog unanswered. It is safe for concurrent use.
type Kept struct {
	mu   sync.Mutex
	conn *Conn
}

// Conn returns the connection, which the caller does not close.
func (k *Kept) Conn(ctx context.Context) (_ *Conn, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.conn == nil || !k.conn.bus.Connected() {
		k.conn, err = Dial(ctx)
	}
	return k.conn, err
}

// Close ends the connection, and with it every session and request.
func (c *Conn) Close() { _ = c.bus.Close() }

// Bus is the connection itself, for signals and for services that are not portals.
func (c *Conn) Bus() *dbus.Conn { return c.bus }

// Call makes a call that shows no dialog. The method is named without [Prefix], as in "ScreenCast.OpenPipeWireRemote".
func (c *Conn) Call(ctx context.Context, method string, args ...any) *dbus.Call {
	return c.call(ctx, Path, Prefix+method, args...)
}

// Number reads a portal's numeric property, such as "ScreenCast" and "version".
func (c *Conn) Number(ctx context.Context, portal, property string) (value uint32, err error) {
	if err = c.call(ctx, Path, "org.freedesktop.DBus.Properties.Get", Prefix+portal, property).Store(&value); err != nil {
		return 0, fmt.Errorf("%w (%w)", ErrMissing, err)
	}
	return value, nil
}

func (c *Conn) call(ctx context.Context, path dbus.ObjectPath, method string, args ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return c.bus.Object(Service, path).CallWithContext(ctx, method, 0, args...)
}
