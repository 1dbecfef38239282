package pcp

import (
	"encoding/hex"
	"errors"
	"net/netip"
	"strings"
	"testing"
)

var example = request{netip.MustParseAddrPort("192.168.1.2:47800"), [12]byte{11: 9}, UDP, 47801, 600}

func unhex(text string) []byte {
	b, _ := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	return b
}

const granted = "02810000 00000258 00000001 000000000000000000000000 000000000000000000000009 11000000 bab8 baba 00000000000000000000ffffcb007101"

// A real router answers in portmap's tests. These are the answers that it does not give.
func TestOnlyTheAnswerToThisRequestCounts(t *testing.T) {
	if outside, err := example.readPCP(unhex(granted)); err != nil || outside.String() != "203.0.113.1:47802" {
		t.Errorf("got %v, %v", outside, err)
	}
	for name, c := range map[string]struct {
		answer string
		want   error
	}{
		"another nonce":         {strings.Replace(granted, "09 11", "08 11", 1), errUnrelated},
		"another protocol":      {strings.Replace(granted, "09 11", "09 06", 1), errUnrelated},
		"cut short":             {granted[:len(granted)-2], errUnrelated},
		"offline":               {strings.Replace(granted, "02810000", "02810007", 1), ErrOffline},
		"a router with NAT-PMP": {"00800001 00000001", errOtherVersion},
	} {
		if _, err := example.readPCP(unhex(c.answer)); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := example.readNATPMP(unhex("00810000 00000001 0050 baba 00000258")); !errors.Is(err, errUnrelated) {
		t.Errorf("another port's forward gave %v", err)
	}
}

func FuzzAnswers(f *testing.F) {
	f.Add(unhex(granted))
	f.Add(unhex("00810000 00000001 bab8 baba 00000258"))
	f.Fuzz(func(t *testing.T, answer []byte) {
		_, asPCP := example.readPCP(answer)
		_, asNATPMP := example.readNATPMP(answer)
		if _, asAddress := readNATPMPAddress(answer); asPCP == nil && asNATPMP == nil || asNATPMP == nil && asAddress == nil {
			t.Error("one datagram answers two requests")
		}
	})
}
