package fastpath

import (
	"encoding/binary"
	"sync"
	"sync/atomic"

	"batch/internal/puzzle"
)

// The scalar kernel converts and validates with one look-up for each cell. A pass
// takes nine cells of each record, and joins their entries into one word: their
// tiles, four bits each, and above them a bit for each tile. A record is a board
// if it has all of those bits. The packed tiles are then transposed word-wide.
//
// Each loop is a function of its own, so that its values fit in registers.

const (
	cellsInPass     = 9
	maxScalarCells  = 16
	maxScalarStride = 64
	groupSpan       = puzzle.Lanes * maxScalarStride
	seenShift       = 48
)

// groupWindow holds a group's records, and is so long that offsets modulo groupSpan need no bounds checks.
type groupWindow [groupSpan + 256 + 8]byte

// scalarGroup keeps all that a pass reads and writes behind one register.
type scalarGroup struct {
	entries [cellsInPass][256]uint64 // by a cell's place in the pass, and its byte
	starts  [puzzle.Lanes]uint16     // of the records
	packed  [puzzle.Lanes]uint64
	ninth   [puzzle.Lanes]uint8
	earlier [puzzle.Lanes]uint64 // packed by the first of two passes
}

func newScalarGroup(t *digitTemplate) *scalarGroup {
	g := new(scalarGroup)
	for c, tile := range t.tileOf {
		for place := 0; place < cellsInPass && tile != noTile; place++ {
			g.entries[place][c] = uint64(tile)<<(4*place) | 1<<(seenShift+tile)
		}
	}
	return g
}

func newScalarKernel(t *digitTemplate, l layout) groupKernel {
	cells := len(t.cells)
	pool := sync.Pool{New: func() any { return newScalarGroup(t) }}
	makePairs := sync.OnceValue(func() *twoByteTables { return newTwoByteTables(t, l, newScalarGroup(t)) })
	var converted atomic.Int64 // groups
	return func(dst, src []byte, stride, groups int) (done int) {
		if cells < cellsInPass || stride > maxScalarStride || groups == 0 {
			return 0
		}
		g, _ := pool.Get().(*scalarGroup)
		defer pool.Put(g)
		for lane := range g.starts {
			g.starts[lane] = uint16(lane * stride)
		}
		var pairs *twoByteTables
		if converted.Load() >= pairsRepaid {
			pairs = makePairs()
		}
		for ; done < groups; done++ {
			window, group := (*groupWindow)(src[done*stride*puzzle.Lanes:][:len(groupWindow{})]), dst[done*cells*puzzle.Lanes:]
			if pairs != nil && !pairs.convert(group, window, g) {
				break
			}
			if pairs == nil && (!window.hasFixedBytes(t.words, uint(stride)) || !g.convert(group, window, t.cells)) {
				break
			}
		}
		if pairs == nil {
			converted.Add(int64(done))
		}
		return done
	}
}

// convert reports whether every record of a group is a board.
func (g *scalarGroup) convert(dst []byte, w *groupWindow, offsets []uint8) bool {
	g.pack(w, (*[cellsInPass]uint8)(offsets))
	common := g.unpack((*[cellsInPass * puzzle.Lanes]uint8)(dst))
	if rest := len(offsets) - cellsInPass; rest > 0 {
		// The second pass repeats some cells.
		g.earlier = g.packed
		g.pack(w, (*[cellsInPass]uint8)(offsets[rest:]))
		g.unpack((*[cellsInPass * puzzle.Lanes]uint8)(dst[rest*puzzle.Lanes:]))
		common = ^uint64(0)
		for lane := range puzzle.Lanes {
			common &= g.earlier[lane] | g.packed[lane]
		}
	}
	// As many cells as there are tiles cannot set a bit beside all of theirs.
	return common>>seenShift == 1<<len(offsets)-1
}

func (g *scalarGroup) pack(w *groupWindow, at *[cellsInPass]uint8) {
	a0, a1, a2 := uint(at[0]), uint(at[1]), uint(at[2])
	b0, b1, b2 := uint(at[3]), uint(at[4]), uint(at[5])
	c0, c1, c2 := uint(at[6]), uint(at[7]), uint(at[8])
	_, _ = g.ninth[0], w[0] // checks for nil once
	for lane := range puzzle.Lanes {
		start := uint(g.starts[lane]) % groupSpan
		r, e := (*[256]byte)(w[start:start+256:start+256]), &g.entries
		eight := e[0][r[a0]] | e[1][r[a1]] | e[2][r[a2]] | e[3][r[b0]] | e[4][r[b1]] | e[5][r[b2]] | e[6][r[c0]] | e[7][r[c1]]
		ninth := e[8][r[c2]]
		g.packed[lane], g.ninth[lane] = eight|ninth, uint8(ninth>>32)
	}
}

// unpack writes the cells of a pass, eight boards at a time, and returns the bits that all of them have.
func (g *scalarGroup) unpack(dst *[cellsInPass * puzzle.Lanes]uint8) (common uint64) {
	const lowPairs, lowBytes, lowNibbles = 0x0000ffff0000ffff, 0x00ff00ff00ff00ff, 0x0f * eachByte
	common = ^uint64(0)
	for lane := 0; lane < puzzle.Lanes; lane += 8 {
		boards := (*[8]uint64)(g.packed[lane : lane+8])
		// Each half of these words is a 4x4 matrix of bytes.
		two := func(i int) uint64 {
			common &= boards[i] & boards[i+4]
			return uint64(uint32(boards[i])) | boards[i+4]<<32
		}
		w0, w2 := exchange(two(0), two(2), 16, lowPairs)
		w1, w3 := exchange(two(1), two(3), 16, lowPairs)
		w0, w1 = exchange(w0, w1, 8, lowBytes)
		w2, w3 = exchange(w2, w3, 8, lowBytes)

		out := (*[7*puzzle.Lanes + 8]uint8)(dst[lane:])
		put := func(cell int, twoCells uint64) {
			binary.LittleEndian.PutUint64(out[cell*puzzle.Lanes:], twoCells&lowNibbles)
			binary.LittleEndian.PutUint64(out[(cell+1)*puzzle.Lanes:], twoCells>>4&lowNibbles)
		}
		put(0, w0)
		put(2, w1)
		put(4, w2)
		put(6, w3)
	}
	copy(dst[8*puzzle.Lanes:], g.ninth[:])
	return common
}

// exchange swaps the upper fields of a with the lower fields of b, which a mask gives.
func exchange(a, b uint64, width uint, lower uint64) (_, _ uint64) {
	differing := (a>>width ^ b) & lower
	return a ^ differing<<width, b ^ differing
}

func (w *groupWindow) hasFixedBytes(words []fixedWord, stride uint) bool {
	for i, word := range words {
		if w.differences(uint(8*i), uint8(stride), word.literal)&word.fixed != 0 {
			return false
		}
	}
	return true
}

// differences returns the bits in which any of a group's words, stride bytes apart, differ from literal.
//
//go:noinline
func (w *groupWindow) differences(at uint, stride uint8, literal uint64) (bits uint64) {
	one, two, three := uint(stride), uint(2*stride), uint(3*stride)
	for range puzzle.Lanes / 4 {
		four := (*[256 + 8]byte)(w[at%groupSpan:][: 256+8 : 256+8])
		word := func(offset uint) uint64 { return binary.LittleEndian.Uint64(four[offset : offset+8 : offset+8]) }
		bits |= (word(0) ^ literal) | (word(one) ^ literal) | (word(two) ^ literal) | (word(three) ^ literal)
		at += 4 * one
	}
	return bits
}
