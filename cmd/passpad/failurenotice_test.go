package main

import (
	"strings"
	"testing"
)

func TestAGamesArgumentsDoNotDecideOnAFailureNotice(t *testing.T) {
	for line, want := range map[string]bool{
		"host --open": true, "host --open --json": false, "host -- game --open": false, "host --open -- game --json": true,
	} {
		if got := startedFromMenu(strings.Fields(line)); got != want {
			t.Errorf("%s gives %t", line, got)
		}
	}
}
