package io

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"batch/internal/puzzle"
	"batch/internal/quote"
)

// tileSet has a bit for each tile.
type tileSet [2]uint64

func (s *tileSet) add(tile uint8)      { s[tile/64&1] |= 1 << (tile % 64) }
func (s *tileSet) has(tile uint8) bool { return s[tile/64&1]>>(tile%64)&1 != 0 }
func (s *tileSet) len() int            { return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) }

// addToken adds those of a token's cells that are tiles of the board.
func (s *tileSet) addToken(t *token, shape puzzle.Shape) {
	if !shape.OneDigit() {
		if tile := tileValue(t); int(tile) < shape.Cells() {
			s.add(tile)
		}
		return
	}
	for _, c := range t.bytes() {
		if int(tileOf[c]) < shape.Cells() {
			s.add(tileOf[c])
		}
	}
}

type flawKind uint8

const (
	sound flawKind = iota
	cutShort
	notCells
	badLength
	outOfRange
	twice
)

// reading is what became of the tokens of one board, or of one case.
type reading struct {
	first, next int // tokens
	flaw        flawKind
	token, char int // where the first flaw is
	cells       int // read before any flaw that stops the reading
	seen        tileSet
}

// tileValue returns the tile that a token of a large board stands for, or MaxCells.
func tileValue(t *token) uint8 {
	switch {
	case t.class == digit:
		return uint8(min(t.value, puzzle.MaxCells))
	case t.class == blankSign && t.size == 1:
		return 0
	}
	return puzzle.MaxCells
}

// tileAt returns the tile of one of a token's cells.
func tileAt(t *token, char int, oneDigit bool) uint8 {
	if oneDigit {
		return tileOf[t.text[char]]
	}
	return tileValue(t)
}

// readBoard reads a board from the ith token on. It reads on past a wrong tile,
// since the tiles that turn out to be missing make the best hint.
func (s *scanner) readBoard(i int, shape puzzle.Shape, dst puzzle.Board) reading {
	r := reading{first: i}
	flawed := func(kind flawKind, char int) {
		if r.flaw == sound {
			r.flaw, r.token, r.char = kind, i, char
		}
	}
	total, oneDigit := shape.Cells(), shape.OneDigit()
	for ; r.cells < total; i++ {
		t := s.peek(i)
		size := 1
		if oneDigit {
			size = int(t.size)
		}
		switch {
		case t.class == end:
			flawed(cutShort, 0)
			return r
		case t.class == junk || !oneDigit && t.class == blankSign && t.size > 1:
			flawed(notCells, 0)
			return r
		case size > 1 && (size != total || r.cells > 0) && (size != shape.Cols || r.cells%shape.Cols != 0):
			flawed(badLength, 0)
			return r
		}
		for char := range size {
			tile := tileAt(t, char, oneDigit)
			if int(tile) >= total {
				flawed(outOfRange, char)
			} else if r.seen.has(tile) {
				flawed(twice, char)
			}
			r.seen.add(tile)
			dst[r.cells] = tile
			r.cells++
		}
	}
	r.next = i
	return r
}

// readCase reads all that makes one answer: any serial number, a board, and any goal.
func (s *scanner) readCase(i int, shape puzzle.Shape) reading {
	cells := shape.Cells()
	if s.format.Serial && !s.strict && s.peek(i).class == digit && s.peek(i).breaks > 0 &&
		s.lineFrom(i, shape, cells+2).cells == cells+widthOf(s.peek(i), shape) {
		i++
	}
	r := s.readBoard(i, shape, s.board[:cells])
	if r.flaw == sound && s.format.Paired {
		r = s.readBoard(r.next, shape, s.board[cells:2*cells])
	}
	return r
}

// describe places and words a reading's flaw.
func (s *scanner) describe(r *reading) (Position, string) {
	t, shape := s.peek(r.token), s.shape
	at := t.at(r.char)
	cell := t.quoted()
	if shape.OneDigit() && r.flaw == outOfRange {
		cell = quote.Text(string(t.text[r.char]))
	}
	var message string
	switch r.flaw {
	case cutShort:
		message = fmt.Sprintf("the input ends after %d of its %d cells", r.cells, shape.Cells())
	case notCells:
		for i, c := range t.bytes() {
			if classOf[c] == junk {
				at = t.at(i)
				break
			}
		}
		message = cell + " is not a cell" + spellingHint(string(t.bytes()))
	case badLength:
		message = cell + s.lengthFault(r, t)
	case outOfRange:
		message = fmt.Sprintf("%s is no tile of a %v board, whose tiles are 1 to %d", cell, shape, shape.Cells()-1)
		if r.cells == shape.Cells() && !r.seen.has(0) && r.seen.has(uint8(shape.Cells())) {
			message += "; if it stands for the blank, write 0"
		}
	default:
		tile := tileAt(t, r.char, shape.OneDigit())
		if message = "the blank"; tile != 0 {
			message = "tile " + strconv.Itoa(int(tile))
		}
		message += " appears twice" + missingHint(r, shape) + s.shortLineHint(r)
	}
	return at, message + s.sizeHint()
}

func spellingHint(text string) string {
	switch {
	case strings.ContainsRune(text, 0):
		return "; UTF-16 needs a byte order mark"
	case strings.ContainsAny(text, "Oo") && strings.Trim(text, "Oo0123456789") == "":
		return "; write the digit 0, not the letter"
	case strings.Contains(strings.ToUpper(text), "E+"):
		return "; spreadsheets write numbers this way, and may round them: store boards as text"
	case strings.HasSuffix(text, ".0") || strings.HasSuffix(text, ".00"):
		return "; write whole numbers without a decimal point"
	}
	return "; a cell is a tile's number, or 0, #, x, X or _ for the blank"
}

func (s *scanner) lengthFault(r *reading, t *token) string {
	shape, size := s.shape, int(t.size)
	switch {
	case size == shape.Cols:
		return " is a whole row, but starts in the middle of one: a cell is missing or extra before it"
	case size == shape.Cells():
		return " is a whole board, but starts in the middle of one: the board before it is short"
	}
	message := fmt.Sprintf(" has %d cells, but a token is one cell, a row of %d or a board of %d", size, shape.Cols, shape.Cells())
	if !r.seen.has(0) && lostZero(t, shape) {
		message += "; a spreadsheet may have dropped its leading 0"
	}
	return message
}

// lostZero reports whether a 0 in front would make a number a row or a board.
func lostZero(t *token, shape puzzle.Shape) bool {
	size := int(t.size) + 1
	var seen tileSet
	seen.add(0)
	seen.addToken(t, shape)
	return shape.OneDigit() && seen.len() == size && (size == shape.Cols || size == shape.Cells())
}

// nearlyBoard reports whether a token is a whole board but for one wrong or lost cell.
func nearlyBoard(t *token, shape puzzle.Shape) bool {
	var seen tileSet
	seen.addToken(t, shape)
	short := shape.Cells() - int(t.size)
	return shape.OneDigit() && shape.Cells() > 4 && (short == 0 || short == 1) && seen.len() == shape.Cells()-1
}

func missingHint(r *reading, shape puzzle.Shape) string {
	if r.cells < shape.Cells() {
		return ""
	}
	var missing []string
	for tile := 1; tile < shape.Cells(); tile++ {
		if !r.seen.has(uint8(tile)) {
			missing = append(missing, strconv.Itoa(tile))
		}
	}
	if !r.seen.has(0) {
		missing = append(missing, "the blank")
	}
	if len(missing) == 1 {
		return ", and " + missing[0] + " is missing"
	}
	if len(missing) > 4 {
		return fmt.Sprintf(", and %d tiles are missing", len(missing))
	}
	return ", and " + strings.Join(missing, ", ") + " are missing"
}

// shortLineHint names a line before the flaw that holds no whole number of rows.
func (s *scanner) shortLineHint(r *reading) string {
	cells, whole := 0, s.peek(r.first).breaks > 0
	for i := r.first; i < r.token; i++ {
		if cells += widthOf(s.peek(i), s.shape); s.peek(i+1).breaks == 0 {
			continue
		}
		if whole && cells > 1 && cells%s.shape.Cols != 0 {
			return fmt.Sprintf("; line %d has %d cells", s.peek(i).Line, cells)
		}
		cells, whole = 0, true
	}
	return ""
}

// sizeHint is for a size that was only a guess, unless a good board and the first line bear it out.
func (s *scanner) sizeHint() string {
	switch n := s.firstLineTokens; {
	case !s.guessedSize || s.cases > 0 && (n == 1 || n%s.shape.Cols == 0 || n > 16):
		return ""
	case s.counted && s.count.value > 1 && s.count.value == uint64(s.firstLineTokens):
		return fmt.Sprintf(" (read as %v; give --size, or --format princeton if the %d above is the side)", s.shape, s.count.value)
	}
	return fmt.Sprintf(" (read as %v; any other size or layout needs --size)", s.shape)
}
