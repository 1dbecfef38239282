package send

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/pion/rtp"
)

func protect(t *testing.T, b block) (media, repairs [][]byte) {
	t.Helper()
	w, random := newWire(Terms{Picture: Stream{1, 102}, PlayoutDelayID: 1, PictureTransportID: 2}), rand.NewChaCha8([32]byte{})
	w.pictures.next = 65530
	var p protector
	for i, opens := 0, b; i < b.packets; i, opens = i+1, (block{}) {
		payload := make([]byte, 50+37*i%200)
		_, _ = random.Read(payload)
		packet := w.picture(waiting{payload: payload, timestamp: 99, last: i == b.packets-1})
		p.add(packet, opens)
		data, err := (&rtp.Packet{Header: packet.Header, Payload: packet.Payload}).Marshal()
		if err != nil {
			t.Fatal(err)
		}
		media = append(media, data)
	}
	for p.ready > 0 {
		repairs = append(repairs, slices.Clone(p.next()))
	}
	return media, repairs
}

// restore follows the draft's recovery procedure, for a repair packet that lacks just one of its packets.
func restore(repair []byte, media [][]byte) bool {
	be := binary.BigEndian
	mask := uint64(be.Uint16(repair[18:]))<<31 | uint64(be.Uint32(repair[20:])&^(1<<31))
	head, body, lacking := slices.Clone(repair[:8]), slices.Clone(repair[24:]), -1
	for i, packet := range media {
		switch {
		case mask>>(45-i)&1 == 0:
		case packet == nil && lacking >= 0:
			return false
		case packet == nil:
			lacking = i
		default:
			for j, b := range slices.Concat(packet[:2], be.AppendUint16(nil, uint16(len(packet)-12)), packet[4:8]) {
				head[j] ^= b
			}
			for j, b := range packet[12:] {
				body[j] ^= b
			}
		}
	}
	if lacking >= 0 {
		seq := be.AppendUint16(nil, be.Uint16(repair[16:])+uint16(lacking))
		media[lacking] = slices.Concat([]byte{head[0]&0x3f | 0x80, head[1]}, seq, head[4:], repair[12:16], body[:be.Uint16(head[2:])])
	}
	return lacking >= 0
}

func TestAnyTwoLossesAreRestoredByteForByte(t *testing.T) {
	for _, b := range []block{{11, 4}, {maxBlock, 5}, {4, 3}} {
		media, repairs := protect(t, b)
		all := slices.Concat(media, repairs)
		for first := range all {
			for second := range first {
				got := slices.Clone(all)
				got[first], got[second] = nil, nil
				for slices.ContainsFunc(got[b.packets:], func(r []byte) bool { return r != nil && restore(r, got[:b.packets]) }) {
					continue
				}
				if !slices.EqualFunc(got[:b.packets], media, bytes.Equal) {
					t.Fatalf("%+v: packets %d and %d were not restored", b, second, first)
				}
			}
		}
	}
}

func TestRepairsGrowWithLossAndRoundTrip(t *testing.T) {
	const ms = time.Millisecond
	got := []int{
		repairsFor(11, 1, 0, 50*ms), repairsFor(11, 1, 0.03, 2*ms), repairsFor(11, 1, 0.01, 20*ms),
		repairsFor(11, 1, 0.03, 50*ms), repairsFor(11, 1, 0.03, 300*ms), repairsFor(11, 1, 0.5, 50*ms),
	}
	if got[0] != 0 || got[1] != 0 || !slices.IsSorted(got) || got[2] == 0 || got[3] >= got[4] || got[5] != 6 {
		t.Errorf("repairs: %v", got)
	}
}

func TestSoundRepeatsEarlierFramesOnlyUnderLoss(t *testing.T) {
	q := soundQueue{payloadType: 111}
	next := func(n byte) []byte {
		q.add(Sound{Full: []byte{n, n}, Thin: []byte{n}, Position: 480 * uint32(n)}, start)
		payload, _, _ := q.next()
		return payload
	}
	for n, step := range []struct {
		rate     int
		loss     float64
		takesRED bool
		want     []byte
	}{
		{5e6, 0, true, []byte{0, 0}},
		{5e6, 0.03, false, []byte{1, 1}},
		{5e6, 0.03, true, []byte{0x80 | 111, 480 >> 6, 480 << 2 & 0xff, 2, 111, 1, 1, 2, 2}},
		{400e3, 0, true, []byte{3}},
		{1.2e6, 0, true, []byte{4}},
		{2e6, 0, true, []byte{5, 5}},
	} {
		q.adapt(step.rate, step.loss, step.takesRED)
		if got := next(byte(n)); !bytes.Equal(got, step.want) {
			t.Errorf("%+v: sent %v", step, got)
		}
	}
}
