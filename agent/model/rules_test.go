package model

import (
	"encoding/json"
	"testing"
)

func FuzzRules(f *testing.F) {
	f.Add(`{"ask":true,"withhold":["start","Guide"],"turn_seconds":90.5,"per_address":2}`)
	f.Add(`{"idle_seconds":1e300,"ready_seconds":-1e300,"queue_withhold":null}`)
	f.Fuzz(func(t *testing.T, body string) {
		var rules, again Rules
		if json.Unmarshal([]byte(body), &rules) != nil {
			return
		}
		written, _ := json.Marshal(rules)
		if err := json.Unmarshal(written, &again); err != nil || again.Withhold != rules.Withhold || rules.Idle.Abs() > 2*MaxRuleTime {
			t.Errorf("%s was written as %s: %v", body, written, err)
		}
	})
}
