package gen

import (
	"context"
	"fmt"
	"math"
	"slices"

	"batch/internal/fault"
	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/solve/cache"
	"batch/internal/sys/mem"
	"batch/internal/sys/quote"
)

// Different boards are picked before any is written, so that asking for too many
// fails with no output. Where the selected boards are numbered, different numbers
// are drawn. Elsewhere boards are drawn as usual, and those seen before are passed
// over. Both ways are uniform, and like random.go they are frozen.

// pickMemory is about what each different board takes.
const pickMemory = 32

// wordSet is a set of numbers, by open addressing.
type wordSet struct {
	slots []uint64 // a number plus one, or 0
	len   int
}

// add reports whether a number is new.
func (s *wordSet) add(number uint64) bool {
	if 2*s.len >= len(s.slots) {
		s.grow(max(s.len+1, 512))
	}
	mask := uint64(len(s.slots) - 1)
	for at := mix(number) & mask; ; at = (at + 1) & mask {
		switch s.slots[at] {
		case number + 1:
			return false
		case 0:
			s.slots[at] = number + 1
			s.len++
			return true
		}
	}
}

// grow makes room for so many numbers.
func (s *wordSet) grow(room int) {
	size := 1
	for size < 2*room {
		size *= 2
	}
	old := s.slots
	s.slots, s.len = mem.MakeHuge[uint64](size), 0
	for _, stored := range old {
		if stored != 0 {
			s.add(stored - 1)
		}
	}
}

// appendDifferent appends n different numbers from first up to first+total, in random order.
func (r *random) appendDifferent(picks []int64, n, first, total int64) []int64 {
	picks = slices.Grow(picks, int(n))
	if n < total/4 {
		var seen wordSet
		seen.grow(int(n))
		for end := len(picks) + int(n); len(picks) < end; {
			if number := r.below(uint64(total)); seen.add(number) {
				picks = append(picks, first+int64(number))
			}
		}
		return picks
	}
	// The first steps of a Fisher-Yates shuffle.
	all := make([]uint32, total)
	for i := range all {
		all[i] = uint32(i)
	}
	for i := range n {
		j := i + int64(r.below(uint64(total-i)))
		picks = append(picks, first+int64(all[j]))
		all[j] = all[i]
	}
	return picks
}

func admit(keeper *cache.Keeper, boards int64) error {
	if need := mem.Size(min(boards, 1<<50) * pickMemory); !keeper.Allow(need) {
		return fault.Message{Text: fmt.Sprintf("%d different boards need %v of memory, but only %v may be used", boards, need, keeper.Spare()), Lacks: fault.MoreMemory}
	}
	return nil
}

// isNumbered reports whether nth can make every selected board.
func (g *Generator) isNumbered() bool {
	return g.Shape.Cells() <= rank.MaxCells && g.Goal != nil && g.Selection != Scrambled
}

// selected returns the number of boards that the selection has, or at most has.
func (g *Generator) selected() int64 {
	all := int64(1)
	for cells := range int64(g.Shape.Cells()) {
		if all > math.MaxInt64/(cells+1) {
			return math.MaxInt64
		}
		all *= cells + 1
	}
	switch {
	case g.Goal == nil || g.Selection == Any:
		return all
	case g.Selection == AtDistance:
		return int64(g.inBands)
	}
	return all / 2
}

func (g *Generator) pickDifferent(ctx context.Context, keeper *cache.Keeper) error {
	total := g.selected()
	if g.Count > total {
		return fault.Usagef("there are only %d such boards, not %d", total, g.Count)
	}
	if g.Selection != Scrambled {
		if err := admit(keeper, g.Count); err != nil {
			return err
		}
	}
	if !g.isNumbered() {
		return g.pickDraws(ctx, keeper)
	}
	r := streamOf(g.Seed, -1)
	g.picks, g.numbered = r.appendDifferent(nil, g.Count, 0, total), true
	return nil
}

// pickDraws lists the draws that give a new board.
func (g *Generator) pickDraws(ctx context.Context, keeper *cache.Keeper) error {
	// Past so many draws in a row with nothing new, there is likely nothing left.
	patience := func() int64 { return 100_000 + 50*int64(len(g.picks)) }
	b, goal := make(puzzle.Board, g.Shape.Cells()), make(puzzle.Board, g.Shape.Cells())
	copy(goal, g.Goal)
	var seen wordSet
	admitted := g.Count
	if g.Selection == Scrambled {
		admitted = 0 // there may be far fewer than are asked for
	}
	seen.grow(int(admitted))
	g.picks = make([]int64, 0, admitted)
	for k, lastNew := int64(0), int64(0); int64(len(g.picks)) < g.Count && ctx.Err() == nil; k++ {
		if k-lastNew > patience() {
			return fault.Usagef("the selection gave only %s, not %d", quote.Count(int64(len(g.picks)), "different board"), g.Count)
		}
		if int64(len(g.picks)) == admitted {
			more := min(max(admitted, 1<<16), g.Count-admitted)
			if err := admit(keeper, more); err != nil {
				return err
			}
			admitted += more
		}
		g.draw(k, b, goal)
		if seen.add(fingerprint(b)) {
			g.picks, lastNew = append(g.picks, k), k
		}
	}
	return ctx.Err()
}

// fingerprint is equal for equal boards. For others it is so rarely equal that passing them over biases nothing.
func fingerprint(b puzzle.Board) (hash uint64) {
	for eight := range slices.Chunk(b, 8) {
		word := uint64(0)
		for _, tile := range eight {
			word = word<<8 | uint64(tile)
		}
		hash = mix(hash+golden) ^ word
	}
	return mix(hash) >> 1
}

// pickPerDistance picks from each band in turn, and lists the distances that have too few boards.
func (g *Generator) pickPerDistance(keeper *cache.Keeper, distances []int) error {
	g.Count, g.numbered = 0, true
	for _, band := range g.bands {
		g.Count += min(g.PerDistance, int64(band.Len()))
	}
	if err := admit(keeper, g.Count); err != nil {
		return err
	}
	first := int64(0)
	for i, band := range g.bands {
		// Each distance has a stream of its own, so its boards do not depend on the others chosen.
		r, total := streamOf(g.Seed, -2-int64(distances[i])), int64(band.Len())
		if total < g.PerDistance {
			g.Short = append(g.Short, distances[i])
		}
		g.picks = r.appendDifferent(g.picks, min(g.PerDistance, total), first, total)
		first += total
	}
	return nil
}
