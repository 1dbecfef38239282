package publish

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/passpad/passpad/agent/internal/room"
	"github.com/passpad/passpad/agent/model"
	"github.com/passpad/passpad/internal/settings"
)

// roomField marks the place of the stream's name in a WHIP or WHEP address.
const roomField = "{room}"

// Check returns the settings as they will be used. Its errors name the flags of passpad host.
func Check(a model.Audience) (model.Audience, error) {
	problems := []error{checkURL("--whip", &a.WHIP), checkURL("--whep", &a.WHEP), checkURL("--livekit", &a.LiveKit)}
	a.WHIPToken, a.LiveKitKey, a.LiveKitSecret = strings.TrimSpace(a.WHIPToken), strings.TrimSpace(a.LiveKitKey), strings.TrimSpace(a.LiveKitSecret)
	a.Bitrate, a.Direct = settings.AudienceBitrate.OrDefault(a.Bitrate), max(0, settings.DirectWatchers.OrDefault(a.Direct))
	if a.KeyframeInterval == 0 && a.WHIP != "" && a.WHEP == "" {
		a.KeyframeInterval = time.Duration(settings.KeyframeInterval.Default) * time.Millisecond
	}
	if a.KeyframeInterval != 0 {
		problems = append(problems, settings.KeyframeInterval.Check("--audience-keyframe-interval, in milliseconds,", int(a.KeyframeInterval.Milliseconds())))
	}
	problems = append(problems, settings.MaxHeight.Check("--audience-max-height", a.MaxHeight))
	switch {
	case a.LiveKit != "" && a.WHIP+a.WHEP != "":
		problems = append(problems, errors.New("--livekit takes the place of --whip and --whep. Give one kind of SFU"))
	case a.LiveKit != "" && (a.LiveKitKey == "" || a.LiveKitSecret == ""):
		problems = append(problems, errors.New("--livekit needs --livekit-key and --livekit-secret, from the server's settings"))
	case a.WHEP != "" && a.WHIP == "":
		problems = append(problems, errors.New("--whep would have nothing to show. Give --whip too"))
	case strings.Contains(a.WHIP, roomField) != strings.Contains(a.WHEP, roomField):
		problems = append(problems, errors.New("--whip and --whep would name different streams. Put {room} in both, or in neither"))
	case a.Direct > room.MaxGuests:
		problems = append(problems, fmt.Errorf("--direct-watchers can be %d at most. For more, use an SFU", room.MaxGuests))
	}
	return a, errors.Join(problems...)
}

// checkURL also rewrites an address as it will be used. No error quotes it: it may hold a password.
func checkURL(flag string, address *string) error {
	if *address = strings.TrimSpace(*address); *address == "" {
		return nil
	}
	parsed, err := url.Parse(*address)
	if err == nil && flag == "--livekit" {
		parsed.Scheme, parsed.Path = strings.Replace(parsed.Scheme, "ws", "http", 1), strings.TrimRight(parsed.Path, "/")
	}
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return fmt.Errorf("%s needs a URL that starts with http:// or https://", flag)
	}
	*address = strings.ReplaceAll(parsed.String(), url.PathEscape(roomField), roomField)
	if flag != "--whip" && parsed.User != nil {
		return fmt.Errorf("%s goes to every viewer, so it cannot hold a name or password. Take that out", flag)
	}
	return nil
}

func liveKitOf(a model.Audience, stream string) liveKit {
	return liveKit{URL: a.LiveKit, Key: a.LiveKitKey, Secret: a.LiveKitSecret, Room: stream}
}

// targetOf is where the host publishes a stream.
func targetOf(a model.Audience, stream string) target {
	if a.LiveKit != "" {
		return liveKitOf(a, stream).target()
	}
	return target{
		URL: strings.ReplaceAll(a.WHIP, roomField, stream), Token: func(time.Time) string { return a.WHIPToken },
		URLFlag: "--whip", TokenFlags: "--whip-token",
	}
}
