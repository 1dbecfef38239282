package send

import (
	"math"
	"math/bits"
	"slices"
	"sync"
	"time"
)

const (
	maxBlock, maxRepairs = 24, 8
	// Below either of these a resend does as well: the link is clean, or answers within a frame.
	minRepairLoss = 0.002
	minRepairTrip = 8 * time.Millisecond
	// frameBudget is the share of frames that may wait for resends.
	frameBudget = 0.02
	frameTime   = time.Second / 60
)

// repairsFor returns the fewest repair packets that keep the frames held up by loss within budget.
// A frame that cannot be mended also holds up those that follow it for a round trip.
func repairsFor(packets, blocks int, loss float64, roundTrip time.Duration) int {
	if loss < minRepairLoss || roundTrip < minRepairTrip {
		return 0
	}
	allowed := frameBudget / (1 + float64(roundTrip)/float64(frameTime)) / float64(blocks)
	most := min((packets+1)/2, maxRepairs)
	for repairs := range most {
		if failure(block{packets, repairs}, loss) <= allowed {
			return repairs
		}
	}
	return most
}

// coverage says which repair packets cover a block's nth packet, one bit each. As in a Hamming code, packets get
// different sets of two or more, so that a browser mends any two losses by mending one and then the other.
// Plain interleaving, at the same cost, fails whenever both fall in one group.
func coverage(repairs, nth int) uint8 {
	sets := coverSets()[repairs]
	return sets[nth%len(sets)]
}

var coverSets = sync.OnceValue(func() (all [maxRepairs + 1][]uint8) {
	all[0] = []uint8{0}
	for repairs := 1; repairs <= maxRepairs; repairs++ {
		for set := 1; set < 1<<repairs; set++ {
			all[repairs] = append(all[repairs], uint8(set))
		}
		// Pairs first and single ones last. Among equals, near bits first, so that every repair packet is used early.
		rank := func(set uint8) int {
			return (bits.OnesCount8(set)+maxRepairs-2)%maxRepairs*maxRepairs + bits.Len8(set>>bits.TrailingZeros8(set))
		}
		slices.SortStableFunc(all[repairs], func(a, b uint8) int { return rank(a) - rank(b) })
	}
	return all
})

// failure is the chance that a block cannot be mended, from how many patterns of up to three losses defeat it.
func failure(b block, loss float64) float64 {
	total := b.packets + b.repairs
	chance, patterns := 1.0, 1.0
	for lost, fatal := range fatalPatterns[b.packets][b.repairs]() {
		chance -= (patterns - float64(fatal)) * math.Pow(loss, float64(lost)) * math.Pow(1-loss, float64(total-lost))
		patterns *= float64(total-lost) / float64(lost+1)
	}
	return chance
}

var fatalPatterns = func() (table [maxBlock + 1][maxRepairs + 1]func() [4]int) {
	for packets := range table {
		for repairs := range table[packets] {
			table[packets][repairs] = sync.OnceValue(func() (fatal [4]int) {
				countFatal(block{packets, repairs}, make([]int, 0, len(fatal)), &fatal)
				return fatal
			})
		}
	}
	return table
}()

func countFatal(b block, lost []int, fatal *[4]int) {
	if !mends(b, lost) {
		fatal[len(lost)]++
	}
	from := 0
	if len(lost) > 0 {
		from = lost[len(lost)-1] + 1
	}
	for next := from; next < b.packets+b.repairs && len(lost) < len(fatal)-1; next++ {
		countFatal(b, append(lost, next), fatal)
	}
}

// mends does as a browser does: a repair packet that lacks just one of its packets restores it.
// Repair packets are numbered after the block's own.
func mends(b block, lost []int) bool {
	missing, arrived := make([]uint8, 0, 4), uint8(0xff)
	for _, n := range lost {
		if n < b.packets {
			missing = append(missing, coverage(b.repairs, n))
		} else {
			arrived &^= 1 << (n - b.packets)
		}
	}
	for len(missing) > 0 {
		var once, twice uint8
		for _, set := range missing {
			once, twice = once|set, twice|once&set
		}
		useful := once &^ twice & arrived
		if useful == 0 {
			return false
		}
		missing = slices.DeleteFunc(missing, func(set uint8) bool { return set&useful != 0 })
	}
	return true
}
