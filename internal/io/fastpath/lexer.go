package fastpath

import (
	"bytes"

	"batch/internal/io/cases"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/sys/simd"
)

// MaxLexedCells is the largest board that a Lexer takes.
const MaxLexedCells = noTile

// Lexer converts boards with any ASCII separators between their cells.
type Lexer struct {
	Joined   uint16 // the cells of a board that continue a token
	oneDigit bool
	// compact writes a byte for each cell of a text, which starts at a token or a separator.
	compact func(dst, text []byte) (cells int, lineEnds int64)
	records *digitTemplate
}

// JoinedCells returns Lexer.Joined for a board that is written as the given one.
func JoinedCells(cells []syntax.Cell) (joined uint16) {
	for c := 1; c < min(len(cells), 16); c++ {
		if cells[c].Offset == cells[c-1].Offset+1 {
			joined |= 1 << c
		}
	}
	return joined
}

// NewLexer returns a lexer for boards of a size.
func NewLexer(shape puzzle.Shape, joined uint16, kernel simd.Kernel) *Lexer {
	cells, record := make([]uint8, shape.Cells()), make([]byte, shape.Cells())
	for c := range cells {
		cells[c], record[c] = uint8(c), uint8(joined>>c&1)*joinedMark
	}
	l := &Lexer{joined, shape.OneDigit(), kernels.For(kernel).compactDigits, newDigitTemplate(record, cells, syntax.Blanks, kernel)}
	if !l.oneDigit {
		l.compact = compactNumbers
		for tile := range l.records.tileOf { // it yields tiles, not characters
			l.records.tileOf[tile] = uint8(min(tile, noTile))
		}
	}
	return l
}

// Run converts up to most boards that start at the first cell of text.
func (l *Lexer) Run(text []byte, most int, c *cases.Collector) Run {
	return l.run(beforeComment(text), most, 1, c)
}

// Speculate converts boards from the first cell of text from which they are valid.
func (l *Lexer) Speculate(text []byte, c *cases.Collector) Run {
	return l.run(text, len(text), l.records.size, c)
}

func beforeComment(text []byte) []byte {
	before, _, _ := bytes.Cut(text, []byte("//"))
	return before
}

// phaseBoards is how many valid boards in a row make a guess at where they start.
const phaseBoards = 8

// run tries so many of the first cells as the start.
func (l *Lexer) run(text []byte, most, starts int, c *cases.Collector) Run {
	size := l.records.size
	records := c.Scratch(len(text) + size + Slack)
	cells, lineEnds := l.compact(records, text)
	// A whole block seldom has a comment, and is quicker to search once the kernel has fetched it.
	if before := beforeComment(text); len(before) < len(text) {
		text = before
		cells, lineEnds = l.compact(records, text)
	}
	fitting := func(first int) int { return min(most, max(0, cells-first)/size) }
	dst := c.RunRoom(puzzle.GroupBytes(fitting(0), size))
	gather := func(first, n int) int { return l.records.Gather(dst, records[min(first, cells):], size, n) }
	first := 0
	for ; first < starts-1; first++ {
		if n := min(phaseBoards, fitting(first)); gather(first, n) == n {
			break
		}
	}
	// Whether the last board is good depends on what follows it.
	n := gather(first, fitting(first)) - 1
	if n <= 0 {
		return Run{}
	}

	marker := cellMarker{l.oneDigit, syntax.Junk}
	r := Run{Start: marker.offset(text, first), End: len(text), NewLocator: l.newLocator}
	for after := cells - first - n*size; after > 0; {
		r.End--
		if marker.startsAt(text, r.End) {
			after--
		}
	}
	for syntax.ClassOf[text[r.End-1]] == syntax.Separator {
		r.End--
	}
	r.LineEnds = lineEnds - syntax.LineEnds(text[:r.Start]) - syntax.LineEnds(text[r.End:])
	used := puzzle.GroupBytes(n, size)
	r.Boards = puzzle.Boards{Cells: size, Len: n, Data: dst[:used:used]}
	return r
}

// cellMarker says which bytes of a text begin a cell.
type cellMarker struct {
	oneDigit bool
	upTo     syntax.Class
}

func (m cellMarker) startsAt(text []byte, i int) bool {
	return syntax.ClassOf[text[i]] <= m.upTo && (m.oneDigit || i == 0 || syntax.ClassOf[text[i-1]] > m.upTo)
}

// offset returns where the nth cell of text begins.
func (m cellMarker) offset(text []byte, n int) int {
	for i := range text {
		if !m.startsAt(text, i) {
			continue
		}
		if n == 0 {
			return i
		}
		n--
	}
	return len(text)
}

// lexedLines finds the lines of a run's boards in its text, as far as they are asked for.
type lexedLines struct {
	marker cellMarker
	cells  int
	rest   []byte // from the last board found
	lines  []int64
}

func (l *Lexer) newLocator(text []byte, line int64) cases.Locator {
	return &lexedLines{cellMarker{l.oneDigit, syntax.BlankSign}, l.records.size, text, []int64{line}}
}

func (l *lexedLines) Line(board int) int64 {
	for len(l.lines) <= board {
		next := l.marker.offset(l.rest, l.cells)
		l.lines = append(l.lines, l.lines[len(l.lines)-1]+syntax.LineEnds(l.rest[:next]))
		l.rest = l.rest[next:]
	}
	return l.lines[board]
}
