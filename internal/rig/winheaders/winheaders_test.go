package winheaders

import (
	"fmt"
	"strings"
	"testing"
)

type complaints struct {
	testing.TB
	said []string
}

func (c *complaints) Errorf(format string, args ...any) {
	c.said = append(c.said, fmt.Sprintf(format, args...))
}

func TestOnlyWrongFactsFail(t *testing.T) {
	right := []Fact{
		Size("INPUT", 40),
		Offset("INPUT", "ki.wScan", 10),
		Slot("IDXGIOutput1", "DuplicateOutput", 22),
		Const("DXGI_ERROR_ACCESS_LOST", uint32(0x887A0026)),
		Const("DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2", -4),
		Const("ERROR_SUCCESS", 0),
		GUID("IID_IDXGIOutput1", "{00CDDEA8-939B-4B83-A340-A685226666CC}"),
	}
	wrong := []Fact{
		Size("RECT", 8),
		Offset("RECT", "top", 0),
		Slot("IDXGIOutput1", "GetDesc", 8),
		Const("WM_CLOSE", uint64(1<<32|0x10)),
		GUID("IID_IDXGIFactory1", "770aae78-f26f-4dba-a829-253c83d1b388"),
		GUID("IID_INothing", ""),
	}
	c := &complaints{TB: t}
	Check(c, []string{"dxgi1_2.h"}, append(right, wrong...)...)
	if len(c.said) != len(wrong) {
		t.Fatalf("want %d complaints, got:\n%s", len(wrong), strings.Join(c.said, "\n"))
	}
	for i, fact := range wrong {
		if !strings.HasPrefix(c.said[i], fact.expression+": ") {
			t.Errorf("want a complaint about %s, got %q", fact.expression, c.said[i])
		}
	}
}
