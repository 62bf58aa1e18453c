package format

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"
	"sync"

	"batch/internal/simd"
)

// Speller is the fast path of Wording.Append for answers that are only a number
// of moves below 100. It is safe for concurrent use.
type Speller struct {
	words  [256][16]byte // each line, with its length in the last byte
	widest int
	quads  func() *quadTable // nil without the AVX2 kernel
}

// Unsolved stands, among numbers of moves, for a board that has none.
const Unsolved = 255

// quadTable spells four answers at once. A row is indexed by two bits for each:
// 0 for two digits, 1 for Unsolved, 3 for one digit. It holds a shuffle that
// places their digits, the rest of their text, and its length.
type quadTable = [256][128]byte

const (
	quadText    = 48 // bytes at most
	quadShuffle = 0
	quadLiteral = 64
	quadLength  = 48
	// minQuads is how many answers repay making the table.
	minQuads = 2048
)

// Speller returns nil if the wording needs more than the number.
func (w *Wording) Speller(kernel simd.Kernel) *Speller {
	if w.Print != Moves || w.Numbered || w.Parted || 4*(len(w.Unsolvable)+1) > quadText {
		return nil
	}
	s := &Speller{widest: max(3, len(w.Unsolvable)+1)}
	for moves := range 100 {
		s.words[moves][15] = byte(len(append(strconv.AppendInt(s.words[moves][:0], int64(moves), 10), '\n')))
	}
	s.words[Unsolved][15] = byte(copy(s.words[Unsolved][:], w.Unsolvable+"\n"))
	if kernel == simd.AVX2 {
		s.quads = sync.OnceValue(func() *quadTable { return newQuadTable(w.Unsolvable) })
	}
	return s
}

func newQuadTable(unsolvable string) *quadTable {
	table := new(quadTable)
	for kinds := range table {
		row, n := &table[kinds], 0
		copy(row[quadShuffle:], bytes.Repeat([]byte{0x80}, quadText)) // picks nothing
		for answer := range 4 {
			switch kinds >> (2 * answer) & 3 {
			case 0:
				row[quadShuffle+n] = byte(2 * answer)
				n++
				fallthrough
			case 3:
				row[quadShuffle+n] = byte(2*answer + 1)
				n++
			default:
				n += copy(row[quadLiteral+n:], unsolvable)
			}
			row[quadLiteral+n] = '\n'
			n++
		}
		row[quadLength] = byte(n)
	}
	return table
}

// Append writes a line for each number of moves.
func (s *Speller) Append(dst []byte, moves []uint8) []byte {
	n := len(dst)
	dst = slices.Grow(dst, len(moves)*s.widest+quadText)
	dst = dst[:cap(dst)]
	if s.quads != nil && len(moves) >= minQuads {
		kernel, whole := spellLongAVX2, len(moves)&^15-16
		if 4*s.widest <= 16 {
			kernel = spellShortAVX2
		}
		n += kernel(dst[n:], moves[:whole], s.quads())
		moves = moves[whole:]
	}
	return dst[:n+spell(dst[n:], moves, &s.words)]
}

// spell copies a fixed 16 bytes for each answer and steps on by its true length.
func spell(dst []byte, moves []uint8, words *[256][16]byte) (n int) {
	for _, m := range moves {
		low, high := binary.LittleEndian.Uint64(words[m][:]), binary.LittleEndian.Uint64(words[m][8:])
		out := (*[16]byte)(dst[n : n+16 : n+16])
		binary.LittleEndian.PutUint64(out[:], low)
		binary.LittleEndian.PutUint64(out[8:], high)
		n += int(high >> 56)
	}
	return n
}
