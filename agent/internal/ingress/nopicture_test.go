package ingress

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheCureForNoPictureFitsTheWaysThatWereTried(t *testing.T) {
	for ways, want := range map[videoPaths]string{
		{}:                         "Press Invite over the internet",
		{sought: true}:             "cannot find its public address",
		{sought: true, stun: true}: "allow no direct connection",
		{sought: true, stun: true, forwarded: true}: "Your router forwards the game",
		{sought: true, stun: true, nearby: true}:    "They are on your network",
		{stun: true, relay: true}:                   "Not even the relay",
	} {
		if !strings.Contains(ways.cure(), want) {
			t.Errorf("%+v gets %q", ways, ways.cure())
		}
	}
}

func TestAPlayerWithNoPictureIsListedUntilItComesOrTimePasses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var list pictureless
		expired := make(chan time.Time, 1)
		note := func(name string, missing bool) bool {
			return list.note(picturelessPlayer{name: name}, missing, func() { expired <- time.Now() })
		}
		if note("Ann", false) || !note("Ann", true) || note("Ann", true) || !note("Ann", false) || len(list.all()) > 0 {
			t.Errorf("the list is %v", list.all())
		}
		home := netip.MustParseAddr("203.0.113.7")
		list.note(picturelessPlayer{"Guest 1", home}, true, func() {})
		if note("Ben", false) || !list.note(picturelessPlayer{"Guest 2", home}, false, nil) {
			t.Errorf("after a picture at the same address, the list is %v", list.all())
		}
		time.Sleep(time.Minute)
		for i := range 100 {
			note(fmt.Sprint(i), true)
		}
		if len(list.all()) != maxPictureless || list.all()[maxPictureless-1].name != "99" {
			t.Errorf("the list is %v", list.all())
		}
		if last := time.Now(); (<-expired).Sub(last) != picturelessLife || len(list.all()) > 0 {
			t.Errorf("after %v the list is %v", time.Since(last), list.all())
		}
	})
}
