package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/passpad/passpad/agent/model"
	"github.com/passpad/passpad/internal/settings"
)

func (p *Parts) getMicrophone(*http.Request) (any, error) {
	return map[string]any{"level": p.Settings.MicrophoneLevel(), "problem": strings.Join(p.Settings.Warnings(), " ")}, nil
}

func (p *Parts) patchSettings(r *http.Request) error {
	var fields map[string]json.RawMessage
	if err := readBody(r, &fields, `{"max_height":720,"uplink":"6M"}`); err != nil {
		return err
	}
	change, err := parseSettings(fields)
	if err != nil {
		return err
	}
	return p.Settings.Change(change)
}

// parseSettings takes each value in its JSON form, or as the text of its flag. [model.Settings.Check] judges the ranges.
func parseSettings(fields map[string]json.RawMessage) (c model.SettingsChange, _ error) {
	readers := map[string]func(value any) error{
		"fps":         into(&c.FPS, count(settings.FPS, "fps")),
		"max_height":  into(&c.MaxHeight, count(settings.MaxHeight, "p")),
		"min_height":  into(&c.MinHeight, count(settings.MinHeight, "p")),
		"max_bitrate": into(&c.MaxBitrate, number(settings.MaxBitrate.ParseRate)),
		"uplink":      into(&c.Uplink, number(settings.Uplink.ParseRate)),
		"prefer":      into(&c.Prefer, readWord),
		"seats":       into(&c.Seats, count(settings.Seats, "")),
		"allow":       into(&c.Allow, readRights),
		"admit":       into(&c.Admit, readWord),
		"streamer":    into(&c.Streamer, readText),
		"mic":         into(&c.Mic, readSwitch),
		"mic_device":  into(&c.MicDevice, readText),
		"mic_muted":   into(&c.MicMuted, readSwitch),
		"pads":        into(&c.Pads, readWord),
		"key_maps":    into(&c.KeyMaps, readKeyMaps),
		"touch":       into(&c.Touch, readTouch),
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		read := readers[name]
		if read == nil {
			return c, fmt.Errorf("%q is not a setting that can change now: choose from %s", name, strings.Join(slices.Sorted(maps.Keys(readers)), ", "))
		}
		var value any
		if json.Unmarshal(fields[name], &value) != nil { // it is valid JSON, so only a number can fail
			return c, fmt.Errorf("%q is too large", name)
		}
		if err := read(value); err != nil {
			return c, fmt.Errorf("in %q, %w", name, err)
		}
	}
	return c, nil
}

func into[T any](field **T, read func(any) (T, error)) func(any) error {
	return func(value any) error {
		parsed, err := read(value)
		*field = &parsed
		return err
	}
}

func count(limits settings.Number, unit string) func(any) (int, error) {
	return number(func(text string) (int, error) { return limits.Parse(text, unit) })
}

func number(parse func(text string) (int, error)) func(any) (int, error) {
	return func(value any) (int, error) {
		if text, isText := value.(string); isText {
			return parse(text)
		}
		if whole, isNumber := value.(float64); isNumber && whole == math.Trunc(whole) && math.Abs(whole) <= math.MaxInt32 {
			return int(whole), nil
		}
		return 0, errors.New("the value must be a whole number within its range, or its flag's text in quotes")
	}
}

func readText(value any) (string, error) {
	text, isText := value.(string)
	if !isText {
		return "", errors.New("the value must be text in quotes")
	}
	return strings.TrimSpace(text), nil
}

func readWord(value any) (string, error) {
	text, err := readText(value)
	return strings.ToLower(text), err
}

func readSwitch(value any) (bool, error) {
	switch value {
	case true, "true":
		return true, nil
	case false, "false":
		return false, nil
	}
	return false, errors.New("the value must be true or false")
}

func readRights(value any) (rights model.Rights, _ error) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, entry := range list {
		text, isText := entry.(string)
		if !isText {
			return 0, errors.New(`the value must be a list such as ["pad","keyboard"]`)
		}
		named, err := model.ParseRights(text)
		if err != nil {
			return 0, err
		}
		rights |= named
	}
	return rights, nil
}
