package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/passpad/passpad/internal/hotkeys"
)

// keyFlags are the combinations that work with the game in front.
type keyFlags struct {
	FreezeKey hotkey `default:"Ctrl+Alt+P" placeholder:"KEYS" help:"Stops all guests' input (${default})."`
	ResumeKey hotkey `default:"Ctrl+Alt+R" placeholder:"KEYS" help:"Ends a freeze (${default})."`
	BlankKey  hotkey `default:"Ctrl+Alt+B" placeholder:"KEYS" help:"Hides picture and sound, or brings them back (${default})."`
	AdmitKey  hotkey `default:"Ctrl+Alt+A" placeholder:"KEYS" help:"Admits whoever has knocked longest (${default})."`
	SkipKey   hotkey `default:"Ctrl+Alt+N" placeholder:"KEYS" help:"Skips a turn (${default})."`
	MuteKey   hotkey `default:"Ctrl+Alt+M" placeholder:"KEYS" help:"Mutes your microphone, or unmutes it (${default})."`
}

// hotkey is the key that goes with Ctrl and Alt, or empty for none.
type hotkey string

var (
	keySeparators = strings.NewReplacer("+", " ", "-", " ", "control", "ctrl", "page ", "page", "page_", "page")
	letterOrDigit = regexp.MustCompile(`^[a-z0-9]$`)
)

func (k *hotkey) UnmarshalText(raw []byte) error {
	if *k = ""; slices.Contains([]string{"off", "none", "false"}, tidy(raw)) {
		return nil
	}
	words := strings.Fields(keySeparators.Replace(tidy(raw)))
	if len(words) != 3 || !slices.Contains(words[:2], "ctrl") || !slices.Contains(words[:2], "alt") {
		return fmt.Errorf("%q is not Ctrl+Alt and one key, which is what guests cannot send. Write Ctrl+Alt+K, or off", raw)
	}
	if !letterOrDigit.MatchString(words[2]) && !slices.Contains(hotkeys.Names(), words[2]) {
		return fmt.Errorf("%q cannot be used. After Ctrl+Alt, choose A to Z, 0 to 9 or one of %s", raw, strings.Join(hotkeys.Names(), ", "))
	}
	*k = hotkey(words[2])
	return nil
}

func (k hotkey) String() string { return "Ctrl+Alt+" + strings.ToUpper(string(k)) }

type keyBinding struct {
	// name is that of the command that does the same.
	name, description string
	key               hotkey
	// action says what the key asks of the room as it is now.
	action func(keyHost) keyAction
}

// bindings leaves out the keys that are off.
func (f keyFlags) bindings() []keyBinding {
	// The mute key's default gives way, so that a config file which has given M to another action still starts.
	if f.MuteKey == "m" && slices.Contains([]hotkey{f.FreezeKey, f.ResumeKey, f.BlankKey, f.AdmitKey, f.SkipKey}, "m") {
		f.MuteKey = ""
	}
	return slices.DeleteFunc([]keyBinding{
		{"freeze", "Stop all guests' input", f.FreezeKey, func(h keyHost) keyAction { return freezeAction(h, true) }},
		{"resume", "End a freeze", f.ResumeKey, func(h keyHost) keyAction { return freezeAction(h, false) }},
		{"blank", "Hide or show picture and sound", f.BlankKey, blankAction},
		{"admit", "Admit whoever has knocked longest", f.AdmitKey, func(h keyHost) keyAction { return keyAction{do: func() error { return h.Admit("") }} }},
		{"skip", "Skip a turn", f.SkipKey, func(h keyHost) keyAction { return keyAction{do: func() error { return h.Skip(0) }} }},
		{"mute", "Mute or unmute the microphone", f.MuteKey, muteAction},
	}, func(b keyBinding) bool { return b.key == "" })
}

// byAction is what the console shows and takes.
func (f keyFlags) byAction() map[string]string {
	keys := map[string]string{}
	for _, binding := range f.bindings() {
		keys[binding.name] = string(binding.key)
	}
	return keys
}

// Validate is called by kong.
func (f keyFlags) Validate() error {
	flags := map[hotkey]string{}
	for _, binding := range f.bindings() {
		if other, taken := flags[binding.key]; taken {
			return fmt.Errorf("--%s-key and --%s-key are both %s. Change one, or set it to off", other, binding.name, binding.key)
		}
		flags[binding.key] = binding.name
	}
	return nil
}
