package platform

import (
	"errors"
	"strings"

	"github.com/passpad/passpad/internal/portal"
)

// PortalCure says how to get a ScreenCast portal.
const PortalCure = "Install xdg-desktop-portal, PipeWire and your desktop's part of the portal, which is " +
	"xdg-desktop-portal-gnome, -kde, -wlr or -hyprland. Then log in again"

const (
	staleToken      = "The desktop does not accept the saved permission (its restore token), so it asks again. "
	switchedOff     = "Guests' keyboard and mouse are switched off. "
	inputNotAllowed = switchedOff + "Remote interaction was not switched on in the desktop's dialog."
	// portalMayHang is because sway's portal never answers again once it has lost PipeWire.
	portalMayHang = " If no dialog shows, the portal hangs since PipeWire restarted: run `systemctl --user restart 'xdg-desktop-portal-*'`."
)

var errInputNotAllowed = errors.New("remote interaction is off")

// sentence makes an error's text one.
func sentence(err error) string {
	text := err.Error()
	if !strings.HasPrefix(text, "passpad") && text != "" {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return strings.TrimSuffix(text, ".") + "."
}

func (r castRequest) explainDialog() string {
	switch {
	case r.inputFor != nil:
		return "Guests' keyboard and mouse wait for the desktop's dialog. In it, pick the shared screen and allow remote interaction."
	case r.input:
		return "In the desktop's dialog, pick the screen to share. Allow remote interaction there too, for guests' keyboard and mouse."
	case r.kind == portal.Window:
		return "In the desktop's dialog, pick the window to share."
	}
	return "In the desktop's dialog, pick the screen to share."
}

func explainStop(kind portal.SourceType) string {
	if kind == portal.Window {
		return "The shared window has closed, or sharing was stopped from the desktop."
	}
	return "Sharing was stopped from the desktop, or the screen was locked or unplugged."
}

// explainVideoEnd takes what [castRequest.hold] returned.
func explainVideoEnd(kind portal.SourceType, err error) string {
	switch {
	case err == nil:
		return explainStop(kind)
	case errors.Is(err, errPipeWireLost):
		return "PipeWire has stopped or restarted, which ended the sharing."
	case errors.Is(err, portal.ErrRefused):
		return "The desktop's dialog was cancelled, so nothing is shared."
	case errors.Is(err, portal.ErrGone):
		return "The desktop's portal has stopped. Restart it with `systemctl --user restart xdg-desktop-portal`."
	case errors.Is(err, portal.ErrMissing):
		return "This Wayland desktop cannot be shared without its ScreenCast portal. " + sentence(err) + " " + PortalCure + "."
	case errors.Is(err, portal.ErrNoSuchSource) && kind == portal.Window:
		return "This desktop's portal cannot share a single window. Share the whole screen, or a game that runs on XWayland."
	case errors.Is(err, portal.ErrWrongSource) && kind == portal.Window:
		return "Something other than one window was picked in the desktop's dialog, so nothing is shared."
	case errors.Is(err, portal.ErrWrongSource):
		return "Something other than one screen was picked in the desktop's dialog, so nothing is shared."
	}
	return "The desktop's portal has failed. " + sentence(err) + " Check that PipeWire runs, with `passpad doctor`."
}

func explainInputEnd(err error) string {
	switch {
	case err == nil:
		return switchedOff + "Remote control was stopped from the desktop."
	case errors.Is(err, errInputNotAllowed):
		return inputNotAllowed
	case errors.Is(err, portal.ErrWrongSource):
		return switchedOff + "The monitor that the desktop gave for them is not the shared one, or cannot be told from another."
	}
	return switchedOff + sentence(err)
}
