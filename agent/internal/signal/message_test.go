package signal

import (
	"encoding/json"
	"errors"
	"testing"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"type":"join","protocol":1,"code":"x"}`, `{"type":"ping","sent":1e999}`, `[]`, `null`, "\xff"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		message, err := Parse(data)
		var reply Outgoing = Pong{Sent: message.Sent}
		if err != nil {
			refusal, ok := errors.AsType[*Refusal](err)
			if !ok {
				t.Fatalf("%v cannot be told to a guest", err)
			}
			reply = refusal
		}
		if !json.Valid(Marshal(reply)) {
			t.Errorf("replied %s", Marshal(reply))
		}
	})
}
