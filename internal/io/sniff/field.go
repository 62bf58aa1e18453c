package sniff

import (
	"math"

	"batch/internal/fault"
	"batch/internal/io/rows"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// This file is the guesses about one field, which holds exactly one case.

// NewField returns a reader of texts that each hold one case.
func NewField(g syntax.Grammar) syntax.Field {
	p := &prose{blank: g.Blank}
	return syntax.Field{Grammar: g, ReadText: p.read, ShownSize: shownSize}
}

var fieldGuesses = rows.Guesses{NewField: NewField, Resembles: resembles, MayBeGoal: mayBeGoal}

// shownSize returns the size that all the tokens show, or the likeliest one for
// wording their flaw, or else why they show none.
func shownSize(r syntax.Parser) (shape puzzle.Shape, cells int, bad *fault.Input) {
	r.Shape = threeByThree
	tokens, boards := r.Len()-1, r.CaseCells()/r.Shape.Cells()
	for i := range tokens {
		cells += r.Width(r.Peek(i))
	}
	packed := cells
	if cells /= boards; cells > puzzle.MaxSide {
		r.Shape, cells = puzzle.Square(puzzle.MaxSide), tokens/boards
	}
	if r.Serial && cells > 4 && puzzle.SquareOf(tokens-1).Known() {
		cells = tokens - 1
	}
	written := r.Groups(0)
	if written.Cells() != cells {
		written = r.Written(syntax.Reading{Next: tokens / boards})
	}
	shapes := puzzle.ShapesOf(cells)
	switch {
	case syntax.IsHex(r.Peek(0).Bytes()) && tokens == boards:
		return puzzle.Square(4), 16, nil
	case written.Cells() == cells && written.Valid():
		return written, cells, nil
	case written.Cells() == cells && written.Known():
		return shape, cells, syntax.NoSize(r.Peek(0).Position, cells, written)
	case puzzle.SquareOf(cells).Known():
		return puzzle.SquareOf(cells), cells, nil
	case cells > puzzle.MaxCells || len(shapes) > 0 && isValid(r, shapes[0], 0):
		return shape, cells, syntax.NoSize(r.Peek(0).Position, cells, puzzle.Shape{})
	}
	// Few damaged boards were meant to be 2x2.
	side := int(math.Round(math.Sqrt(float64(max(cells, min(packed, 9))))))
	return puzzle.Square(max(3, side)), cells, nil
}
