package rank

import (
	"math/bits"
	"slices"
)

// Shift is what a vertical move does to a bitmap of orders: the tile at one
// place of the order goes to another. Only the digits between those places
// change, so the map repeats with a short period and moves runs of slots
// together. Which form it takes depends on where the places lie:
//
//   - before the last five tiles, whole words move (runs);
//   - within the last five, bits move inside each word (chunks);
//   - across that border, each word is dealt out to a few others (pieces).
type Shift struct {
	period  int     // words
	oddWord []uint8 // the parity of the digits that number each word

	runWords int
	runs     []int // for each run of a period, the first word of its source

	// These are indexed by the parity of the tiles within the period.
	chunks [2]*[WordOrders / chunkBits][1 << chunkBits]uint64
	pieces [2][][]piece
}

const chunkBits = 6

type piece struct {
	mask   uint64
	word   int32
	rotate int32
}

// Shifts makes the shifts for orders of a number of tiles.
type Shifts struct {
	tiles   int
	oddWord []uint8
}

// ShiftsMemory returns about how many bytes NewShifts allocates.
func ShiftsMemory(tiles int) int { return Words(tiles) }

// NewShifts prepares for orders of at least three tiles.
func NewShifts(tiles int) Shifts {
	oddWord := make([]uint8, 1, Words(tiles))
	for radix := wordTiles + 1; radix <= tiles; radix++ {
		inner := oddWord
		for digit := 1; digit < radix; digit++ {
			for _, odd := range inner {
				oddWord = append(oddWord, odd^uint8(digit&1))
			}
		}
	}
	return Shifts{tiles, oddWord}
}

// Carry moves the tile at place from to place to.
func Carry(tiles []uint8, from, to int) {
	tile := tiles[from]
	if from < to {
		copy(tiles[from:to], tiles[from+1:])
	} else {
		copy(tiles[to+1:from+1], tiles[to:])
	}
	tiles[to] = tile
}

// Shift returns the map that carries the tile at place from to place to.
func (ss Shifts) Shift(from, to int) *Shift {
	// Tiles before the period neither move nor matter, beyond their parity.
	skipped := max(0, min(from, to, ss.tiles-wordTiles))
	from, to = from-skipped, to-skipped
	tiles := make([]uint8, ss.tiles-skipped)
	after := len(tiles) - 1 - max(from, to)
	s := &Shift{period: Words(len(tiles)), oddWord: ss.oddWord}

	if after >= wordTiles {
		s.runWords = Words(after)
		s.runs = make([]int, s.period/s.runWords)
		for run := range s.runs {
			Arrange(tiles, run*factorials[after])
			Carry(tiles, to, from)
			source, _ := Order(tiles)
			s.runs[run] = Slot(source) / 64
		}
		return s
	}
	for odd := range 2 {
		if odd == 1 && after >= 2 { // the last two tiles stay, so parity plays no part
			s.chunks[1], s.pieces[1] = s.chunks[0], s.pieces[0]
			break
		}
		pieces := deal(tiles, from, to, odd, max(1, factorials[after]/2))
		if s.period == 1 {
			s.chunks[odd] = chunkTable(pieces[0])
		} else {
			s.pieces[odd] = pieces
		}
	}
	return s
}

// deal finds, for each word of a period, the bits that go to one word by one rotation.
func deal(tiles []uint8, from, to, odd, runBits int) [][]piece {
	words := make([][]piece, Words(len(tiles)))
	orders := min(WordOrders, factorials[len(tiles)]/2)
	all := make([]piece, 0, len(words)*orders/runBits)
	for word := range words {
		first := len(all)
		for bit := 0; bit < orders; bit += runBits {
			ArrangeSlot(tiles, word*64+bit, odd)
			Carry(tiles, from, to)
			moved, _ := Order(tiles)
			target := Slot(moved)
			p := piece{word: int32(target / 64), rotate: int32(target-bit) & 63}
			i := slices.IndexFunc(all[first:], func(q piece) bool { return q.word == p.word && q.rotate == p.rotate })
			if i < 0 {
				i, all = len(all)-first, append(all, p)
			}
			run := uint64(1)<<runBits - 1
			all[first+i].mask |= run << bit
		}
		words[word] = all[first:]
	}
	return words
}

func chunkTable(pieces []piece) *[WordOrders / chunkBits][1 << chunkBits]uint64 {
	var moved [64]uint64
	for _, p := range pieces {
		for mask := p.mask; mask != 0; mask &= mask - 1 {
			bit := bits.TrailingZeros64(mask)
			moved[bit] = bits.RotateLeft64(1<<bit, int(p.rotate))
		}
	}
	table := new([WordOrders / chunkBits][1 << chunkBits]uint64)
	for chunk := range table {
		for value := uint(1); value < 1<<chunkBits; value++ {
			lowest, others := bits.TrailingZeros(value), value&(value-1)
			table[chunk][value] = table[chunk][others] | moved[chunk*chunkBits+lowest]
		}
	}
	return table
}

// Period returns the number of words that the shift mixes with each other.
func (s *Shift) Period() int { return s.period }

// RunWords returns the number of words that move together, or 0 if bits move within words.
func (s *Shift) RunWords() int { return s.runWords }

// Or shifts src, a whole bitmap of orders with parity odd, and adds to dst the
// result's words from first on. Those must be all orders of some last tiles.
func (s *Shift) Or(dst []uint64, first int, src []uint64, odd int) {
	switch {
	case s.runWords > len(dst):
		OrWords(dst, src[s.SourceOf(first):])
	case s.runs != nil:
		s.orRuns(dst, first, src)
	case s.period == 1:
		s.orChunks(dst, src[first:], s.oddWord[first:], odd)
	default:
		for at := 0; at < len(dst); at += s.period {
			orPieces(dst[at:], src[first+at:], s.pieces[(odd^int(s.oddWord[first+at]))&1])
		}
	}
}

// SourceOf returns the word that a shift of whole runs takes to the given one.
func (s *Shift) SourceOf(word int) int {
	inPeriod := word % s.period
	return word - inPeriod + s.runs[inPeriod/s.runWords] + inPeriod%s.runWords
}

func (s *Shift) orRuns(dst []uint64, first int, src []uint64) {
	for len(dst) > 0 {
		period := src[first-first%s.period:]
		runs := s.runs[first%s.period/s.runWords:]
		runs = runs[:min(len(runs), len(dst)/s.runWords)]
		if s.runWords == 1 {
			dst := dst[:len(runs)]
			for i, source := range runs {
				dst[i] |= period[source]
			}
		} else {
			for i, source := range runs {
				OrWords(dst[i*s.runWords:][:s.runWords], period[source:])
			}
		}
		dst, first = dst[len(runs)*s.runWords:], first+len(runs)*s.runWords
	}
}

func (s *Shift) orChunks(dst, src []uint64, oddWord []uint8, odd int) {
	src, oddWord = src[:len(dst)], oddWord[:len(dst)]
	for i, w := range src {
		if w != 0 {
			t := s.chunks[(odd^int(oddWord[i]))&1]
			dst[i] |= t[0][w&63] | t[1][w>>6&63] | t[2][w>>12&63] | t[3][w>>18&63] | t[4][w>>24&63] |
				t[5][w>>30&63] | t[6][w>>36&63] | t[7][w>>42&63] | t[8][w>>48&63] | t[9][w>>54&63]
		}
	}
}

func orPieces(dst, src []uint64, words [][]piece) {
	for i, w := range src[:len(words)] {
		if w != 0 {
			for _, p := range words[i] {
				dst[p.word] |= bits.RotateLeft64(w&p.mask, int(p.rotate))
			}
		}
	}
}

// OrWords adds the start of src to dst: what a sideways move does to a bitmap.
func OrWords(dst, src []uint64) {
	src = src[:len(dst)]
	for len(dst) >= 4 && len(src) >= 4 {
		dst[0], dst[1], dst[2], dst[3] = dst[0]|src[0], dst[1]|src[1], dst[2]|src[2], dst[3]|src[3]
		dst, src = dst[4:], src[4:]
	}
	for i, w := range src {
		dst[i] |= w
	}
}
