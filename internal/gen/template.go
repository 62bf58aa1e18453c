package gen

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"batch/internal/puzzle"
)

// template is the fast path of appendCases for 3x3. A board is a word with a
// nibble for each cell, and each of its rows is one look-up and one store.
type template struct {
	*Generator
	sample []byte // one board's text, and then the same again
	rowAt  [3]int
	rows   [3][1 << 12]uint64 // the eight bytes from a row's first cell on
	// sevens holds a shuffle's first seven cells for each of its first six choices.
	sevens [5040]uint64
}

// minTemplate is how many boards repay making the tables.
const minTemplate = 1000

// newTemplate returns nil if the boards have no template.
func (g *Generator) newTemplate() *template {
	if g.Shape != puzzle.Square(3) || g.Format.Paired || g.Count < minTemplate {
		return nil
	}
	layout := &g.Format.Layout
	one := layout.Append(nil, g.Shape, g.Shape.Ordered(0))
	s := &template{Generator: g, sample: bytes.Repeat(one, 2)}
	var cellAt [9]int
	for cell, at := 0, 0; cell < len(cellAt); cell, at = cell+1, at+1 {
		at += len(layout.Before(g.Shape, cell))
		cellAt[cell] = at
	}
	for row := range s.rows {
		s.rowAt[row] = cellAt[3*row]
		for tiles := range s.rows[row] {
			word := [8]byte(s.sample[s.rowAt[row]:])
			for col := range 3 {
				word[cellAt[3*row+col]-s.rowAt[row]] = one[cellAt[tiles>>(4*col)&15%9]]
			}
			s.rows[row][tiles] = binary.LittleEndian.Uint64(word[:])
		}
	}
	for choices := range s.sevens {
		packed, rest, weight := uint64(0), choices, len(s.sevens)
		for i := 1; i < 7; i++ {
			weight /= i + 1
			packed, rest = insert(packed, uint64(i), uint64(rest/weight)), rest%weight
		}
		s.sevens[choices] = packed
	}
	return s
}

// oddSwaps is the bit of a packed board that keeps the parity of its shuffle's swaps.
const oddSwaps = 1 << 63

func tileAt(packed, cell uint64) uint64 { return packed >> (4 * cell % 64) & 15 }

func atCell(tile, cell uint64) uint64 { return tile << (4 * cell % 64) }

// insert is one step of random.shuffle: the tile at cell j goes to cell i, and tile i takes its place.
func insert(packed, i, j uint64) uint64 {
	moved := tileAt(packed, j)
	swapped := (j - i) & oddSwaps // unless j is i
	return (packed | atCell(moved, i)) ^ atCell(moved^i, j) ^ swapped
}

func blankOf(packed uint64) uint64 {
	const lowBits = 0x111111111 // of nine cells
	hasTile := packed | packed>>1 | packed>>2 | packed>>3
	return uint64(bits.TrailingZeros64(^hasTile&lowBits)) / 4
}

// fixParity is Board.SwapTiles for each shuffle that does not meet the selection.
func (s *template) fixParity(packed []uint64) {
	if s.Selection == Any {
		return
	}
	wanted := uint64(s.parity)
	if s.Selection == Unsolvable {
		wanted ^= 1
	}
	for k, board := range packed {
		blank := blankOf(board)
		i, j := uint64(0), uint64(1)
		if blank == 0 {
			i = 2
		}
		if blank == 1 {
			j = 2
		}
		// At 3x3 a cell's colour is the parity of its number.
		isWrong := (board/oddSwaps ^ blank ^ wanted) & 1
		swap := (tileAt(board, i) ^ tileAt(board, j)) * isWrong
		packed[k] = board ^ atCell(swap, i) ^ atCell(swap, j)
	}
}

// shuffles fills packed with what random.shuffle makes for successive boards.
func (s *template) shuffles(packed []uint64, first int64) {
	start := streamOf(s.Seed, first)
	for i := range packed {
		r := start + random(uint64(i)*golden)
		packed[i] = r.next()
	}
	const all = 9 * 8 * 5040
	for i, x := range packed {
		if x*all < all { // the rare number that may be unfair
			r := streamOf(s.Seed, first+int64(i))
			x = r.fair(all)
		}
		six, x := bits.Mul64(x, 5040)
		seventh, x := bits.Mul64(x, 8)
		eighth, _ := bits.Mul64(x, 9)
		packed[i] = insert(insert(s.sevens[six], 7, seventh), 8, eighth)
	}
}

// fill returns the text of n boards. text is empty, or what it returned last.
func (s *template) fill(text []byte, first, n int64) []byte {
	size := len(s.sample) / 2
	if cap(text) < int(n+1)*size {
		text = bytes.Repeat(s.sample[:size], int(n+1))
	}
	var room [256]uint64
	b, goal := make(puzzle.Board, 9), bytes.Clone(s.Goal)
	for done := 0; done < int(n); done += len(room) {
		packed := room[:min(len(room), int(n)-done)]
		if s.Selection != AtDistance && s.Selection != Scrambled && !s.numbered && s.picks == nil {
			s.shuffles(packed, first+int64(done))
			s.fixParity(packed)
		} else {
			for i := range packed {
				s.board(first+int64(done+i), b, goal)
				packed[i] = 0
				for cell, tile := range b {
					packed[i] |= uint64(tile) << (4 * cell)
				}
			}
		}
		s.write(text[done*size:cap(text)], size, packed)
	}
	return text[:int(n)*size]
}

// write stores rows in order, so that each mends what the one before ran into.
func (s *template) write(text []byte, size int, packed []uint64) {
	first, second, third := s.rowAt[0], s.rowAt[1], s.rowAt[2]
	for _, board := range packed {
		binary.LittleEndian.PutUint64(text[first:first+8:first+8], s.rows[0][board&0xfff])
		binary.LittleEndian.PutUint64(text[second:second+8:second+8], s.rows[1][board>>12&0xfff])
		binary.LittleEndian.PutUint64(text[third:third+8:third+8], s.rows[2][board>>24&0xfff])
		first, second, third = first+size, second+size, third+size
	}
}
