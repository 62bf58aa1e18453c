package io

import (
	"math/bits"
	"sync"

	"batch/internal/puzzle"
	"batch/internal/simd"
)

// lexer converts boards with any ASCII separators between their cells. It
// squeezes those out, which leaves records of a byte a cell for a template.
type lexer struct {
	oneDigit bool
	joined   uint16 // the cells of a board that continue a token
	kernel   simd.Kernel
	records  *template
}

func newLexer(shape puzzle.Shape, joined uint16, kernel simd.Kernel) *lexer {
	cells, record := make([]uint8, shape.Cells()), make([]byte, shape.Cells())
	for c := range cells {
		cells[c], record[c] = uint8(c), uint8(joined>>c&1)*joinedMark
	}
	l := &lexer{shape.OneDigit(), joined, kernel, newTemplate(record, cells, blankSpellings, kernel)}
	if !l.oneDigit { // compactNumbers yields tiles, not characters
		for tile := range l.records.tileOf {
			l.records.tileOf[tile] = min(uint32(tile), notATile)
		}
	}
	return l
}

// separatorBits is the set of ASCII separators, as compactAVX2 takes it.
var separatorBits = func() (set [16]uint8) {
	for _, c := range []byte(asciiSeparators) {
		set[c&15] |= 1 << (c >> 4)
	}
	return set
}()

// compact writes a byte for each cell of text, which starts at a token or a
// separator, and counts its line ends. dst needs len(text)+slack bytes.
func (l *lexer) compact(dst, text []byte) (cells int, lines int64) {
	if !l.oneDigit {
		return compactNumbers(dst, text), lineEnds(text)
	}
	done, before := 0, uint64(0)
	if steps := (len(text) - 2) / 32; l.kernel == simd.AVX2 && steps > 0 {
		var ends int
		cells, ends = compactAVX2(dst[:len(text)+slack], text, steps, &separatorBits)
		done, lines = 32*steps, int64(ends)
		before = uint64(inToken[text[done-1]])
	}
	return cells + compactDigits(dst[cells:], text[done:], before), lines + lineEnds(text[done:])
}

// The portable loops first mark the bytes of tokens in a word, and then visit its
// bits. Stepping the output on by a table's entry instead would make every store's
// address wait for a load, which is several times slower on some processors.

// inToken is 1 for each byte that is no separator.
var inToken = func() (table [256]uint8) {
	for c := range table {
		if classOf[c] != separator {
			table[c] = 1
		}
	}
	return table
}()

// tokenBits has bit i set if byte i is in a token, for the first 64 bytes of text.
func tokenBits(text []byte) (mask uint64) {
	text = text[:min(len(text), 64)]
	i := len(text)
	for ; i%8 != 0; i-- {
		mask = 2*mask + uint64(inToken[text[i-1]])
	}
	for ; i >= 8; i -= 8 {
		c := (*[8]byte)(text[i-8 : i])
		mask = mask<<8 | uint64(inToken[c[0]]+2*inToken[c[1]]+4*(inToken[c[2]]+2*inToken[c[3]])+
			16*(inToken[c[4]]+2*inToken[c[5]]+4*(inToken[c[6]]+2*inToken[c[7]])))
	}
	return mask
}

// compactDigits keeps each byte that is no separator, and marks those that follow
// another. before is inToken of the byte before text.
func compactDigits(dst, text []byte, before uint64) (n int) {
	for at := 0; at < len(text); at += 64 {
		kept := tokenBits(text[at:])
		follows := kept<<1 | before
		for before = kept >> 63; kept != 0; kept, n = kept&(kept-1), n+1 {
			i := bits.TrailingZeros64(kept) & 63
			dst[n] = min(text[at+i], 0x7f) | uint8(follows>>i)*joinedMark
		}
	}
	return n
}

// numberTiles gives the tile of a token of up to two bytes, or notATile, by its
// last byte and, in the low half, the byte before.
var numberTiles = sync.OnceValue(func() *[1 << 16]uint8 {
	table := new([1 << 16]uint8)
	for pair := range table {
		first, last := uint8(pair), uint8(pair>>8)
		switch {
		case classOf[first] == separator:
			table[pair] = tileOf[last]
		case classOf[first] == digit && classOf[last] == digit:
			table[pair] = min(10*tileOf[first]+tileOf[last], notATile)
		default:
			table[pair] = notATile
		}
	}
	return table
})

// compactNumbers writes the tile of each token, or notATile.
func compactNumbers(dst, text []byte) (n int) {
	tiles, before, kept := numberTiles(), uint64(0), tokenBits(text)
	for at := 0; at < len(text); at += 64 {
		next := tokenBits(text[min(at+64, len(text)):])
		ends := kept &^ (kept>>1 | next<<63)
		tooLong := (kept<<1 | before>>63) & (kept<<2 | before>>62)
		if at == 0 && ends&1 != 0 {
			dst[0], n, ends = tileOf[text[0]], 1, ends-1 // no byte comes before it
		}
		for ; ends != 0; ends, n = ends&(ends-1), n+1 {
			i := bits.TrailingZeros64(ends) & 63
			dst[n] = tiles[uint16(text[at+i-1])|uint16(text[at+i])<<8] | uint8(tooLong>>i)&1*notATile
		}
		before, kept = kept, next
	}
	return n
}

// cellMarker says which bytes of a text begin a cell.
type cellMarker struct {
	oneDigit bool
	upTo     class // junk for the lexer, which keeps it; in a run, such bytes are wide separators
}

func (m cellMarker) startsAt(text []byte, i int) bool {
	return classOf[text[i]] <= m.upTo && (m.oneDigit || i == 0 || classOf[text[i-1]] > m.upTo)
}

// offset returns where the nth cell of text begins.
func (m cellMarker) offset(text []byte, n int) int {
	for i := range text {
		if m.startsAt(text, i) {
			if n--; n < 0 {
				return i
			}
		}
	}
	return len(text)
}

// phaseBoards is how many valid boards in a row make a guess at where they start.
const phaseBoards = 8

// run converts up to most boards of text. They start at its first cell or, with
// guess, at the first cell from which they are valid.
func (l *lexer) run(text []byte, most int, guess bool, c *collector) run {
	size := l.records.size
	records := c.squeezeRoom(len(text) + 2*slack)
	cells, lines := l.compact(records, text)
	// The last board counts only if another cell shows that its last token has ended.
	fit := func(first int) int { return min(most, max(0, cells-first-1)/size) }
	dst := c.boardRoom(fit(0), size)
	first := 0
	for ; guess && first < size-1; first++ {
		if n := min(phaseBoards, fit(first)); l.records.gather(dst, records[min(first, cells):], n) == n {
			break
		}
	}
	n := l.records.gather(dst, records[min(first, cells):], fit(first))
	if n > 0 && l.oneDigit && records[first+n*size]&joinedMark != 0 {
		n--
	}
	if n == 0 {
		return run{}
	}

	marker := cellMarker{l.oneDigit, junk}
	r := run{start: marker.offset(text, first), end: len(text)}
	for after := cells - first - n*size; after > 0; {
		if r.end--; marker.startsAt(text, r.end) {
			after--
		}
	}
	for classOf[text[r.end-1]] == separator {
		r.end--
	}
	r.lines = lines - lineEnds(text[:r.start]) - lineEnds(text[r.end:])
	r.boards = puzzle.Boards{Cells: size, Len: n, Data: dst[:puzzle.GroupBytes(n, size)]}
	return r
}
