package syntax

import (
	"batch/internal/puzzle"
)

// Line sums up the tokens from one of them to the end of its line.
type Line struct {
	First, Next int // tokens
	Cells       int
	Tiles       puzzle.TileSet
	Whole       bool // it was read to its end
}

// Tokens counts the line's tokens.
func (l Line) Tokens() int { return l.Next - l.First }

// LineFrom reads from token i to the end of its line, or until it has most tokens.
func (r *Parser) LineFrom(i, most int) Line {
	l := Line{First: i, Next: i}
	for !l.Whole && l.Tokens() < most && r.Peek(l.Next).Class != End {
		t := r.Peek(l.Next)
		l.Cells += r.Width(t)
		l.Tiles.AddAll(r.Tiles(t))
		l.Whole = r.EndsLine(l.Next)
		l.Next++
	}
	return l
}

// SizeLine returns the size that token i and the next state, if they are two numbers
// alone on a line, and otherwise the zero Shape. It may be past the limits.
func (r *Parser) SizeLine(i int) puzzle.Shape {
	const largest = 1000
	isSide := func(t *Token) bool {
		return t.Class == Digit && puzzle.MinSide <= t.Value && t.Value <= largest
	}
	if !isSide(r.Peek(i)) || r.Peek(i).Breaks == 0 || r.EndsLine(i) || !isSide(r.Peek(i+1)) || !r.EndsLine(i+1) {
		return puzzle.Shape{}
	}
	return puzzle.Shape{Rows: int(r.Peek(i).Value), Cols: int(r.Peek(i + 1).Value)}
}

// Written returns the size that a valid board's brackets and slashes, or else its
// lines, give it. That is the zero Shape unless they cut it into equal rows.
func (r *Parser) Written(read Reading) puzzle.Shape {
	if shape := r.cutBy(read, (*Token).StartsGroup); shape.Known() {
		return shape
	}
	return r.cutBy(read, func(t *Token) bool { return t.Breaks > 0 })
}

func (r *Parser) cutBy(read Reading, startsRow func(*Token) bool) puzzle.Shape {
	var rows evenRows
	for i := read.First; i < read.Next; i++ {
		if i > read.First && startsRow(r.Peek(i)) {
			rows.end()
		}
		rows.cells += r.Width(r.Peek(i))
	}
	rows.end()
	return rows.shape()
}

// evenRows counts rows for as long as they are equally long.
type evenRows struct {
	rows, cols int
	cells      int // of the row in hand
	uneven     bool
}

func (e *evenRows) end() {
	e.uneven = e.uneven || e.rows > 0 && e.cells != e.cols
	e.rows, e.cols, e.cells = e.rows+1, e.cells, 0
}

func (e *evenRows) shape() puzzle.Shape {
	if e.uneven || min(e.rows, e.cols) < puzzle.MinSide {
		return puzzle.Shape{}
	}
	return puzzle.Shape{Rows: e.rows, Cols: e.cols}
}

// maxMeasured bounds the tokens that are read to learn a size, even one past the limits.
const maxMeasured = 1 << 12

// Groups returns the size that brackets or slashes give the cells from token i on,
// as in [[4,1,2],[5,0,3]] and 412/503, or the zero Shape. It may be past the limits.
// The groups end with their line, unless they are within an outer pair of brackets.
func (r *Parser) Groups(i int) puzzle.Shape {
	nested := r.Peek(i).Openers >= 2
	var tokens, chars evenRows
	for last := i; last < i+maxMeasured && r.Peek(last).Class != End && !tokens.uneven; last++ {
		tokens.cells++
		chars.cells += int(r.Peek(last).Chars)
		boardEnds := r.Peek(last+1).Closers >= 2 || !nested && r.EndsLine(last) || r.Peek(last+1).Class == End
		if boardEnds || r.Peek(last+1).StartsGroup() {
			tokens.end()
			chars.end()
		}
		switch {
		case boardEnds && tokens.cols == 1 && !tokens.uneven && chars.shape().OneDigit():
			return chars.shape() // each row is one token
		case boardEnds:
			return tokens.shape()
		}
	}
	return puzzle.Shape{}
}
