package rank

import (
	"encoding/binary"

	"batch/internal/puzzle"
	"batch/internal/simd"
)

// groupKernel writes the indexes of whole groups of boards.
type groupKernel func(r *Ranker, dst []uint32, groups []uint8)

// kernelSet has a kernel for 3x3, and one for any size.
type kernelSet struct{ nine, general groupKernel }

var kernels = simd.Table[kernelSet]{simd.Portable: {indexNines, indexAny}}

func (k kernelSet) forCells(cells int) groupKernel {
	if cells == 9 {
		return k.nine
	}
	return k.general
}

// Indexes writes the index of every board. dst needs room for whole groups.
func (r *Ranker) Indexes(dst []uint32, boards *puzzle.Boards) {
	lanes := puzzle.GroupBytes(boards.Len, 1)
	r.indexGroups(r, dst[:lanes], boards.Data[:lanes*boards.Cells])
}

func indexNines(r *Ranker, dst []uint32, groups []uint8) {
	var turned [MaxCells * puzzle.Lanes]uint8
	for ; len(dst) > 0; dst, groups = dst[puzzle.Lanes:], groups[9*puzzle.Lanes:] {
		group := r.inFrame(groups, &turned)
		for lane := 0; lane < puzzle.Lanes; lane += 8 {
			indexEightNines((*[8]uint32)(dst[lane:]), (*[8*puzzle.Lanes + 8]uint8)(group[lane:]))
		}
	}
}

func indexAny(r *Ranker, dst []uint32, groups []uint8) {
	var turned [MaxCells * puzzle.Lanes]uint8
	for ; len(dst) > 0; dst, groups = dst[puzzle.Lanes:], groups[len(r.Source)*puzzle.Lanes:] {
		group := r.inFrame(groups, &turned)
		for lane := 0; lane < puzzle.Lanes; lane += 8 {
			r.indexEight((*[8]uint32)(dst[lane:]), group[lane:])
		}
	}
}

// inFrame returns a group as the frame sees it, in scratch if it had to be turned.
func (r *Ranker) inFrame(group []uint8, scratch *[MaxCells * puzzle.Lanes]uint8) []uint8 {
	if !r.turns {
		return group
	}
	r.turnGroup(scratch[:], group)
	return scratch[:]
}

// turnGroup is Frame.Turn for a group.
func (r *Ranker) turnGroup(dst, src []uint8) {
	for cell, source := range r.Source {
		to, from := (*[puzzle.Lanes]uint8)(dst[cell*puzzle.Lanes:]), (*[puzzle.Lanes]uint8)(src[int(source)*puzzle.Lanes:])
		for lane := 0; lane < puzzle.Lanes; lane += 4 {
			to[lane], to[lane+1] = r.names[from[lane]&15], r.names[from[lane+1]&15]
			to[lane+2], to[lane+3] = r.names[from[lane+2]&15], r.names[from[lane+3]&15]
		}
	}
}

// The portable kernels hold one cell of eight boards in a word, a byte each.
// Subtracting a smaller tile from one with the guard bit leaves that bit standing.
const (
	eachByte = 0x0101010101010101
	guard    = 0x10 * eachByte
	pair     = 0xff000000ff // two bytes that widen to two indexes
)

// eight loads a cell. Its mask keeps lanes that hold no board from disturbing the others.
func eight(lanes []uint8) uint64 { return binary.LittleEndian.Uint64(lanes) & (15 * eachByte) }

// closeGap returns the tile at a cell's place once the blank is left out. A lane
// of passed is 15 from the blank on.
func closeGap(cell, next, passed uint64) (tile, nowPassed uint64) {
	isBlank := (guard - cell) & guard
	passed |= isBlank - isBlank>>4
	return cell ^ (cell^next)&passed, passed
}

// indexEightNines is indexEight written out for 3x3, whose solvable orders are all even.
func indexEightNines(dst *[8]uint32, lanes *[8*puzzle.Lanes + 8]uint8) {
	var passed, after uint64
	this := eight(lanes[:])
	tile := func(cell int) (t uint64) {
		next := eight(lanes[(cell+1)*puzzle.Lanes:])
		t, passed = closeGap(this, next, passed)
		this, after = next, after+passed
		return t
	}
	t0, t1, t2, t3, t4, t5, t6, t7 := tile(0), tile(1), tile(2), tile(3), tile(4), tile(5), tile(6), tile(7)
	g := t0 | guard
	d0 := ((g-t1)&guard + (g-t2)&guard + (g-t3)&guard + (g-t4)&guard + (g-t5)&guard + (g-t6)&guard + (g-t7)&guard) >> 4
	// after is 15 times the cells past the blank, which is the blank's cell less 8, modulo 16.
	high := (after+8*eachByte)&(15*eachByte)*8 + d0
	g = t1 | guard
	d1 := ((g-t2)&guard + (g-t3)&guard + (g-t4)&guard + (g-t5)&guard + (g-t6)&guard + (g-t7)&guard) >> 4
	g = t2 | guard
	d2 := ((g-t3)&guard + (g-t4)&guard + (g-t5)&guard + (g-t6)&guard + (g-t7)&guard) >> 4
	middle, odd := d1*6+d2, d0^d1^d2
	g = t3 | guard
	d3 := ((g-t4)&guard + (g-t5)&guard + (g-t6)&guard + (g-t7)&guard) >> 4
	g = t4 | guard
	d4 := ((g-t5)&guard + (g-t6)&guard + (g-t7)&guard) >> 4
	g = t5 | guard
	d5 := ((g-t6)&guard + (g-t7)&guard) >> 4
	bit := d3*12 + d4*3 + d5
	odd = (odd ^ d3 ^ d4 ^ d5 ^ (t6|guard-t7)>>4) & eachByte

	solvable := ^(odd * 255)
	high, middle, bit = high&solvable|odd*(9*8), middle&solvable, bit&solvable
	join := func(i int) {
		two := high>>(8*i)&pair*(42*64) + middle>>(8*i)&pair*64 + bit>>(8*i)&pair
		dst[i], dst[i+4] = uint32(two), uint32(two>>32)
	}
	join(0)
	join(1)
	join(2)
	join(3)
}

// indexEight ranks eight boards of any size.
func (r *Ranker) indexEight(dst *[8]uint32, lanes []uint8) {
	var space [MaxCells]uint64
	tiles := space[:len(r.Source)-1]
	var passed, blank, odd uint64
	for i := range tiles {
		tiles[i], passed = closeGap(eight(lanes[i*puzzle.Lanes:]), eight(lanes[(i+1)*puzzle.Lanes:]), passed)
		blank += ^passed & eachByte
	}
	for i := range 8 {
		odd |= uint64(r.oddAt>>(blank>>(8*i)&15)&1) << (8 * i)
	}

	// Sum the digits in four words of two 32-bit lanes each.
	plane := uint64(r.plane)
	s0, s1, s2, s3 := blank&pair*plane, blank>>8&pair*plane, blank>>16&pair*plane, blank>>24&pair*plane
	for i, tile := range tiles[:len(tiles)-1] {
		tile |= guard
		digit := uint64(0)
		for _, later := range tiles[i+1:] {
			digit += (tile - later) & guard
		}
		digit >>= 4
		odd ^= digit
		weight := slotWeights[len(tiles)-1-i]
		s0 += digit & pair * weight
		s1 += digit >> 8 & pair * weight
		s2 += digit >> 16 & pair * weight
		s3 += digit >> 24 & pair * weight
	}
	unsolvable := uint64(r.Unsolvable()) * (1<<32 + 1)
	for i, sum := range [...]uint64{s0, s1, s2, s3} {
		sum ^= (sum ^ unsolvable) & (odd & (1<<32 + 1) * (1<<32 - 1))
		dst[i], dst[i+4] = uint32(sum), uint32(sum>>32)
		odd >>= 8
	}
}

// slotWeights[k] is Slot(k!): the worth of a digit with k tiles after it.
var slotWeights = [MaxCells]uint64{0, 0, 1, 3, 12, 64, 6 * 64, 42 * 64, 336 * 64, 3024 * 64, 30240 * 64}
