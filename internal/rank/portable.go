package rank

import (
	"encoding/binary"

	"batch/internal/puzzle"
)

// eight is one small number for each of eight boards, a byte each, so that one
// instruction works on all of them. Lanes that hold no board come last, and carries
// only go that way, so they disturb no other.
type eight uint64

const (
	ones eight = 0x0101010101010101
	// guards is a bit above any tile. Subtracting a smaller tile leaves it standing.
	guards     = ones << guardShift
	guardShift = 4
)

func cellOf(lanes []uint8, cell int) eight {
	return eight(binary.LittleEndian.Uint64(lanes[cell*puzzle.Lanes:]))
}

// above has the guard bit wherever a is at least b.
func above(a, b eight) eight { return ((a | guards) - b) & guards }

// count turns a sum of guard bits into a number.
func count(guardBits eight) eight { return guardBits >> guardShift }

// closeGap returns the tile at a cell's place once the blank is left out. A lane
// of passed is 15 from the blank on.
func closeGap(cell, next, passed eight) (tile, nowPassed eight) {
	isBlank := (guards - cell) & guards
	passed |= isBlank - count(isBlank)
	return cell ^ (cell^next)&passed, passed
}

// two is the numbers of boards i and i+4, in 32 bits each.
type two uint64

func (e eight) widen(i int) two { return two(e>>(8*i)) & (0xff<<32 | 0xff) }

func (t two) store(dst *[8]uint32, i int) { dst[i], dst[i+4] = uint32(t), uint32(t>>32) }

// slotWeights[k] is Slot(k!): the worth of a digit with k tiles after it.
var slotWeights = [MaxCells]two{0, 0, 1, 3, 12, 64, 6 * 64, 42 * 64, 336 * 64, 3024 * 64, 30240 * 64}

// indexEight ranks eight boards of any size.
func (r *Ranker) indexEight(dst *[8]uint32, lanes []uint8) {
	var space [MaxCells]eight
	tiles := space[:len(r.Source)-1]
	var passed, blank, odd eight
	for i := range tiles {
		tiles[i], passed = closeGap(cellOf(lanes, i), cellOf(lanes, i+1), passed)
		blank += ^passed & ones
	}
	for lane := range 8 {
		odd |= eight(r.Odd(int(blank>>(8*lane)&15))) << (8 * lane)
	}

	plane := two(r.plane)
	s0, s1, s2, s3 := blank.widen(0)*plane, blank.widen(1)*plane, blank.widen(2)*plane, blank.widen(3)*plane
	for i, tile := range tiles[:len(tiles)-1] {
		var smaller eight
		for _, later := range tiles[i+1:] {
			smaller += above(tile, later)
		}
		digit, weight := count(smaller), slotWeights[len(tiles)-1-i]
		odd ^= digit
		s0 += digit.widen(0) * weight
		s1 += digit.widen(1) * weight
		s2 += digit.widen(2) * weight
		s3 += digit.widen(3) * weight
	}
	unsolvable := two(r.Unsolvable())<<32 | two(r.Unsolvable())
	for i, sum := range [...]two{s0, s1, s2, s3} {
		isOdd := (odd & ones).widen(i) * (1<<32 - 1)
		(sum&^isOdd | unsolvable&isOdd).store(dst, i)
	}
}

// indexEightNines is indexEight written out for 3x3, whose solvable orders are all even.
func indexEightNines(dst *[8]uint32, lanes *[8*puzzle.Lanes + 8]uint8) {
	var passed, fifteens eight
	this := cellOf(lanes[:], 0)
	tile := func(cell int) (t eight) {
		next := cellOf(lanes[:], cell+1)
		t, passed = closeGap(this, next, passed)
		this, fifteens = next, fifteens+passed
		return t
	}
	// An early digit is quicker to find as the smaller tiles, less those that came before.
	t0, t1 := tile(0), tile(1)
	d0 := t0 - ones
	d1 := t1 - ones - count(above(t1, t0))
	t2 := tile(2)
	d2 := t2 - ones - count(above(t2, t0)+above(t2, t1))
	t3 := tile(3)
	d3 := t3 - ones - count(above(t3, t0)+above(t3, t1)+above(t3, t2))
	middle, odd := d1*6+d2, d0^d1^d2^d3

	t4, t5, t6, t7 := tile(4), tile(5), tile(6), tile(7)
	d4 := count(above(t4, t5) + above(t4, t6) + above(t4, t7))
	d5 := count(above(t5, t6) + above(t5, t7))
	odd = (odd ^ d4 ^ d5 ^ count(above(t6, t7))) & ones

	// Each cell from the blank on has added 15, which is -1 modulo 16.
	blank := (fifteens + 8*ones) & (15 * ones)
	// The index is ((blank*8 + d0)*42 + d1*6 + d2)*64 + d3*12 + d4*3 + d5, in three parts that fit a byte.
	const pastLastBlank, wordsEach, wordBits = 9 * 8, 7 * 6, 64
	isOdd := odd * 0xff
	high := (blank*8+d0)&^isOdd | odd*pastLastBlank
	middle &^= isOdd
	bit := (d3*12 + d4*3 + d5) &^ isOdd
	join := func(i int) { ((high.widen(i)*wordsEach+middle.widen(i))*wordBits + bit.widen(i)).store(dst, i) }
	join(0)
	join(1)
	join(2)
	join(3)
}
