package io

import (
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
var separatorBits = func() (bits [16]uint8) {
	for _, c := range []byte(asciiSeparators) {
		bits[c&15] |= 1 << (c >> 4)
	}
	return bits
}()

// compact writes a byte for each cell of text, which starts at a token or a
// separator, and counts its line ends. dst needs len(text)+slack bytes.
func (l *lexer) compact(dst, text []byte) (cells int, lines int64) {
	if !l.oneDigit {
		return compactNumbers(dst, text), lineEnds(text)
	}
	done, follows := 0, byte(0)
	if steps := (len(text) - 2) / 32; l.kernel == simd.AVX2 && steps > 0 {
		var ends int
		cells, ends = compactAVX2(dst[:len(text)+slack], text, steps, &separatorBits)
		done, lines = 32*steps, int64(ends)
		follows = squeezed[text[done-1]].follows
	}
	return cells + compactDigits(dst[cells:], text[done:], follows), lines + lineEnds(text[done:])
}

// squeezed says, for each byte, what compactDigits writes, and the mark that it
// leaves on the next: none if it is a separator and so is not kept.
var squeezed = func() (table [256]struct{ char, follows byte }) {
	for c := range table {
		table[c].char = byte(min(c, 0x7f))
		if classOf[c] != separator {
			table[c].follows = joinedMark
		}
	}
	return table
}()

// compactDigits keeps each byte that is no separator, and marks those that follow another.
func compactDigits(dst, text []byte, follows byte) (n int) {
	for _, c := range text {
		dst[n] = squeezed[c].char | follows
		follows = squeezed[c].follows
		n += int(follows >> 7)
	}
	return n
}

// worth gives each byte's value as a token on its own, and as one of two digits.
var worth = func() (table [256]struct{ alone, paired uint8 }) {
	for c := range table {
		table[c].alone, table[c].paired = notATile, notATile
		switch classOf[c] {
		case digit:
			table[c].alone, table[c].paired = tileOf[c], tileOf[c]
		case blankSign:
			table[c].alone = 0
		}
	}
	return table
}()

// compactNumbers writes the tile of each token, or notATile.
func compactNumbers(dst, text []byte) (n int) {
	// Each byte writes what a token ending there would be, from the two bytes
	// before it; only a true end of a token steps on. There is no branch to miss.
	last, before := byte(' '), byte(' ')
	third := uint32(0)
	for i := 0; i <= len(text); i++ {
		c := byte(' ')
		if i < len(text) {
			c = text[i]
		}
		one := uint32(worth[last].alone)
		two := uint32(worth[before].paired)*10 + uint32(worth[last].paired) + third
		inToken := uint32(squeezed[before].follows)
		if inToken != 0 {
			one = two
		}
		dst[n] = uint8(min(one, notATile))
		n += int(squeezed[last].follows &^ squeezed[c].follows >> 7)
		last, before, third = c, last, inToken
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
