package frontier

import (
	"context"
	"errors"
	"slices"
	"testing"

	"batch/internal/reference"
)

// graph is a space with two words a block, whose blocks alternate between the sides.
type graph [][]int

const blockStates = 128

func (g graph) Blocks() (n, words int) { return len(g) / blockStates, 2 }
func (g graph) Side(block int) int     { return block % 2 }

func (g graph) Pull(dst []uint64, block int, prev *Level) (pulled bool) {
	for i := range blockStates {
		for _, other := range g[block*blockStates+i] {
			if prev.Live[other/blockStates] && prev.Words[other/64]>>(other%64)&1 != 0 {
				dst[i/64] |= 1 << (i % 64)
				pulled = true
			}
		}
	}
	return pulled
}

func randomGraph(seed uint64) graph {
	r, g := reference.Random(seed), make(graph, 64*blockStates)
	for range 2 * len(g) {
		if a, b := r.IntN(len(g)), r.IntN(len(g)); g.Side(a/blockStates) != g.Side(b/blockStates) {
			g[a], g[b] = append(g[a], b), append(g[b], a)
		}
	}
	return g
}

func (g graph) serial(start int) (distance map[int]int, counts []int64) {
	distance = map[int]int{start: 0}
	for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
		if distance[queue[0]] == len(counts) {
			counts = append(counts, 0)
		}
		counts[len(counts)-1]++
		for _, next := range g[queue[0]] {
			if _, seen := distance[next]; !seen {
				distance[next], queue = distance[queue[0]]+1, append(queue, next)
			}
		}
	}
	return distance, counts
}

func (g graph) busiest() (state int) {
	for s := range g {
		if len(g[s]) > len(g[state]) {
			state = s
		}
	}
	return state
}

func TestManyWorkersEqualASerialSearch(t *testing.T) {
	for seed, workers := range []int{1, 2, 3, 8, 64} {
		g := randomGraph(uint64(seed))
		want, wantCounts := g.serial(g.busiest())
		for _, code := range []Code{{Bits: 6}, {Bits: 1, Wrap: true}} {
			var heard []int64
			o := Options{Workers: workers, OnLevel: func(_ int, states int64) { heard = append(heard, states) }}
			result, err := Search(t.Context(), g, g.busiest(), code, o)
			dist, counts := Distances{code.Bits, result.Distances.Words}, result.Counts
			if err != nil || result.Workers != workers || !slices.Equal(counts, wantCounts) || !slices.Equal(heard, counts) || len(counts) < 10 {
				t.Fatalf("%d workers: levels %v, %v; want %v", workers, counts, err, wantCounts)
			}
			var unpacked [8]uint64
			for s := range g {
				half := want[s] / 2 % (1 << code.Bits)
				dist.Unpack(&unpacked, s/64)
				if int(dist.Half(uint32(s))) != half || int(uint8(unpacked[s%64/8]>>(s%8*8))) != half ||
					dist.Below(s/64, half)>>(s%64)&1 != 0 || dist.Below(s/64, half+1)>>(s%64)&1 != 1 {
					t.Fatalf("%d workers, %+v: state %d does not read as half of %d", workers, code, s, want[s])
				}
			}
		}
	}
}

func TestASearchTooDeepForItsCodeFails(t *testing.T) {
	g := randomGraph(1)
	if _, err := Search(t.Context(), g, g.busiest(), Code{Bits: 1}, Options{Workers: 1}); err == nil {
		t.Error("distances were cut without an error")
	}
}

func TestCancellingStopsTheSearch(t *testing.T) {
	g := randomGraph(1)
	ctx, cancel := context.WithCancel(t.Context())
	o := Options{Workers: 4, OnLevel: func(int, int64) { cancel() }}
	if _, err := Search(ctx, g, g.busiest(), Code{Bits: 6}, o); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
