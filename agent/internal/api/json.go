package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strings"

	"github.com/passpad/passpad/agent/model"
)

const maxCallBytes = 4 << 10

// call answers 200 only for a change that is saved. One that merely holds gets 202.
func call(answer func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch body, err := answer(r); {
		case errors.Is(err, model.ErrNotSaved):
			w.Header().Set("Passpad-Unsaved", url.PathEscape(err.Error()))
			reply(w, http.StatusAccepted, withUnsaved(body, err))
		case err != nil:
			refuse(w, err)
		default:
			reply(w, http.StatusOK, body)
		}
	}
}

// withUnsaved leaves a list as it is.
func withUnsaved(body any, cause error) any {
	var fields map[string]json.RawMessage
	if data, _ := json.Marshal(body); json.Unmarshal(data, &fields) != nil {
		return body
	}
	fields["unsaved"], _ = json.Marshal(cause.Error())
	return fields
}

func refuse(w http.ResponseWriter, err error) {
	status := http.StatusBadRequest
	if errors.Is(err, model.ErrNoGuest) || errors.Is(err, model.ErrNoSeat) || errors.Is(err, model.ErrNoLink) || errors.Is(err, model.ErrNoQuestion) ||
		errors.Is(err, model.ErrNoFriend) {
		status = http.StatusNotFound
	}
	fail(w, status, err.Error())
}

// readBody refuses unknown fields, so that a misspelt one is not silently without effect.
func readBody(r *http.Request, into any, example string) error {
	data, err := io.ReadAll(r.Body)
	if err == nil {
		err = decodeObject(data, into)
	}
	if err != nil {
		return fmt.Errorf("%s: send JSON such as %s", plainCause(err), example)
	}
	return nil
}

func decodeObject(data []byte, into any) error {
	// Unlike a decoder, Unmarshal refuses text after the value.
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil || fields == nil {
		return errors.New("the body is not one JSON object with nothing after it")
	}
	// One at a time, so that an error can name its field.
	for name, value := range fields {
		field, _ := json.Marshal(map[string]json.RawMessage{name: value}) // it has just been read
		decoder := json.NewDecoder(bytes.NewReader(field))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(into); err != nil {
			return fieldError(name, err)
		}
	}
	return nil
}

func fieldError(name string, err error) error {
	mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case isMismatch && strings.HasPrefix(mismatch.Value, "number ") && mismatch.Type.Kind() == reflect.Float64:
		return fmt.Errorf("%q is too large", name)
	case isMismatch:
		return fmt.Errorf("%q must be %s", name, kindName(mismatch.Type))
	case strings.HasPrefix(err.Error(), "json: unknown field"):
		return fmt.Errorf("%q is an unknown field", name)
	}
	return fmt.Errorf("in %q, %w", name, err)
}

func kindName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "text in quotes"
	case reflect.Slice:
		return "a list of names in quotes"
	case reflect.Float64:
		return "a number"
	}
	return "a whole number within its range"
}

func plainCause(err error) string {
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return fmt.Sprintf("the body is over %d bytes", maxCallBytes)
	}
	return err.Error()
}

// reply answers a call with JSON.
func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the caller has gone
}

// fail answers a call with the cause of its failure.
func fail(w http.ResponseWriter, status int, message string) {
	reply(w, status, map[string]string{"error": message})
}
