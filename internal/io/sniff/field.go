package sniff

import (
	"batch/internal/io/rows"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// This file is the guesses about one field, which holds exactly one case.

// NewField returns a reader of texts that each hold one case.
func NewField(g syntax.Grammar) syntax.Field {
	guesses := fieldGuesses(g.Blank)
	return guesses.NewField(g)
}

func fieldGuesses(blank string) rows.Guesses {
	p := &prose{blank: blank}
	return rows.Guesses{ReadText: p.read, ShownSize: shownSize, Resembles: resembles}
}

// shownSize returns the size that all the tokens show, or the likewrittent one for
// wording their flaw, or else a problem.
func shownSize(r syntax.Parser) (shape puzzle.Shape, cells int, problem string) {
	tokens := r.Len() - 1
	boards := 1
	if r.Paired {
		boards = 2
	}
	small, hex := r.WithShape(puzzle.Square(3)), r.WithShape(puzzle.Square(4))
	packed := 0
	for i := range tokens {
		packed += small.Width(r.Peek(i))
	}
	counter := small
	if cells = packed / boards; cells > 10 {
		counter, cells = hex, tokens/boards
	}
	if r.Serial && cells > 4 && puzzle.SquareOf(tokens-1).Known() {
		cells = tokens - 1
	}

	written := r.Groups(0)
	if written.Cells() != cells {
		written = counter.Written(syntax.Reading{Next: tokens / boards})
	}
	switch square := puzzle.SquareOf(cells); {
	case syntax.IsHex(r.Peek(0).Bytes()) && tokens == boards:
		return hex.Shape, hex.Shape.Cells(), ""
	case written.Valid() && written.Cells() == cells:
		return written, cells, ""
	case written.Known() && written.Cells() == cells:
		return shape, cells, syntax.NoSize(cells, written)
	case square.Known():
		return square, cells, ""
	case !looksLikeBoard(counter, cells):
		return nearestSquare(max(cells, min(packed, 9))), cells, ""
	}
	return shape, cells, syntax.NoSize(cells, puzzle.Shape{})
}

// looksLikeBoard reports whether the first so many cells are each of 0 to cells-1 once, or too many for any board.
func looksLikeBoard(r syntax.Parser, cells int) bool {
	if cells > puzzle.MaxCells {
		return true
	}
	var seen puzzle.TileSet
	for i := range r.Len() - 1 {
		for char := range r.Width(r.Peek(i)) {
			if tile := r.Tile(r.Peek(i), char); int(tile) < cells {
				seen.Add(tile)
			}
		}
	}
	return seen.Len() == cells && len(puzzle.ShapesOf(cells)) > 0 || seen.Len() == cells && cells > 2*puzzle.MaxSide
}

// nearestSquare is never 2x2, which few damaged boards were meant to be.
func nearestSquare(cells int) puzzle.Shape {
	side := 3
	for side < puzzle.MaxSide && cells > side*(side+1) {
		side++
	}
	return puzzle.Square(side)
}
