package fifo

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/passpad/passpad/internal/rig/seeded"
)

func TestQueueBehavesAsASlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var q Queue[int]
		var want []int
		for n, push := range rapid.SliceOfN(rapid.IntRange(0, 2), 0, 300).Draw(t, "steps") {
			if push > 0 || len(want) == 0 {
				q.Push(n)
				want = append(want, n)
			} else if q.Pop() == want[0] {
				want = want[1:]
			}
			for i := range max(q.Len(), len(want)) {
				if q.Len() != len(want) || *q.At(i) != want[i] {
					t.Fatalf("item %d of %d differs from %v", i, q.Len(), want)
				}
			}
		}
	})
}

func TestAppendKeepsTheNewest(t *testing.T) {
	var list []int
	for item, want := range [][]int{{0}, {0, 1}, {1, 2}, {2, 3}} {
		if list = Append(list, item, 2); !slices.Equal(list, want) {
			t.Fatalf("got %v, want %v", list, want)
		}
	}
}
