package lookup

import (
	"math/bits"
	"sort"

	"batch/internal/puzzle"
	"batch/internal/rank"
)

// Band numbers the boards whose distance lies in some ranges, in the order of their indexes.
type Band struct {
	view   *View
	ranges []Range
	orders uint64   // the bits of a word that stand for a board
	before []uint32 // boards before each stride of words, and their total
}

// Range is the distances from Low to High.
type Range struct{ Low, High int }

const bandStride = 8

// Band selects the boards whose distance lies in any of some ranges.
func (v *View) Band(ranges ...Range) *Band {
	orders := min(rank.WordOrders, rank.Factorial(v.shape.Cells()-1)/2)
	b := &Band{view: v, ranges: ranges, orders: 1<<orders - 1}
	total := uint32(0)
	for word := range v.table.bitmapWords() {
		if word%bandStride == 0 {
			b.before = append(b.before, total)
		}
		total += uint32(bits.OnesCount64(b.selected(word)))
	}
	b.before = append(b.before, total)
	return b
}

func (b *Band) selected(word int) uint64 {
	odd := int(b.view.odd[uint32(word)*64/b.view.ranker.Plane()])
	nearerThan := func(distance int) uint64 { return b.view.table.dist.Below(word, (distance+1-odd)/2) }
	selected := uint64(0)
	for _, r := range b.ranges {
		selected |= nearerThan(min(r.High, Unsolvable)+1) &^ nearerThan(min(r.Low, Unsolvable))
	}
	return b.orders & selected
}

// Len returns the number of boards in the band.
func (b *Band) Len() int { return int(b.before[len(b.before)-1]) }

// Board writes the band's nth board to dst.
func (b *Band) Board(dst puzzle.Board, n int) {
	stride := sort.Search(len(b.before), func(i int) bool { return int(b.before[i]) > n }) - 1
	n -= int(b.before[stride])
	for word := stride * bandStride; ; word++ {
		selected := b.selected(word)
		if count := bits.OnesCount64(selected); n >= count {
			n -= count
			continue
		}
		for range n {
			selected &= selected - 1
		}
		b.view.ranker.Board(dst, uint32(word*64+bits.TrailingZeros64(selected)), b.view.goal)
		return
	}
}
