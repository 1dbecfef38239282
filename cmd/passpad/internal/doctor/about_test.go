package doctor

import "testing"

func TestAnonymous(t *testing.T) {
	for text, want := range map[string]string{
		`open c:\users\ZOË\AppData\x: denied`: `open ~\AppData\x: denied`,
		`Zoë's headset, on D:\zoë`:            `USER's headset, on D:\USER`,
		`zoëtrope`:                            `zoëtrope`,
	} {
		if got := anonymous(text, `C:\Users\Zoë`, `DESK\Zoë`); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
