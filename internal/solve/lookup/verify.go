package lookup

import (
	"math/rand/v2"
	"slices"

	"batch/internal/frontier"
	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/sys/simd"
)

// Plausible samples the invariants of a table's words: the goal alone is at 0, the
// distances of neighbours differ by one, and every other board has a closer one.
func (k Key) Plausible(words []uint64, samples int) bool {
	goal := k.Shape.Ordered(k.Blank)
	t := &Table{Key: k, dist: frontier.Distances{Bits: k.code().Bits, Words: words}}
	v := t.View(k.Shape, goal, simd.Portable)
	b, orders := slices.Clone(goal), rank.Factorial(len(goal)-1)
	for range samples {
		index := rand.IntN(len(goal))*int(v.ranker.Plane()) + rank.Slot(rand.IntN(orders))
		v.ranker.Board(b, uint32(index), goal)
		if !v.agreesWithNeighbours(b) {
			return false
		}
	}
	return v.Distance(goal) == 0
}

func (v *View) agreesWithNeighbours(b puzzle.Board) bool {
	blank, distance, hasCloser := b.Blank(), v.Distance(b), false
	for move := range puzzle.Moves {
		to, ok := v.shape.Step(blank, move)
		if !ok {
			continue
		}
		b.Slide(blank, to)
		other := v.Distance(b)
		if other == 0 && !slices.Equal(b, v.goal) {
			return false
		}
		b.Slide(to, blank)
		if other+1 == distance {
			hasCloser = true
		} else if other != distance+1 {
			return false
		}
	}
	return hasCloser || slices.Equal(b, v.goal)
}
