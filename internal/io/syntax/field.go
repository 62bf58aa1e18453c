package syntax

import (
	"fmt"

	"batch/internal/fault"
	"batch/internal/puzzle"
)

// Field reads texts that each hold exactly one board, or one pair: a field of a
// row, or an argument. Unless Shape is known, each has the size that it shows.
type Field struct {
	Grammar
	Tokens Tokenizer
	cells  Case
}

// Parsed is what a field holds. Board and Goal stay valid until the next Parse.
type Parsed struct {
	Empty       bool // it has no tokens
	Shape       puzzle.Shape
	Board, Goal puzzle.Board
	Cells       int // how many it has, valid or not

	// Problem, if set, says why it holds no board.
	Problem string
	At      fault.Position
}

// Parse reads a text that starts at a position.
func (f *Field) Parse(text []byte, at fault.Position) Parsed {
	f.Tokens.Reset(Options{Strict: f.Strict}, at, 0)
	f.Tokens.ReadAll(text)
	r := Parser{f.Grammar, &f.Tokens.Queue}
	if f.Tokens.TooLong != nil {
		return Parsed{At: f.Tokens.TooLong.Position, Problem: TooLong(f.Tokens.TooLong)}
	}
	if r.Peek(0).Class == End {
		return Parsed{Empty: true, At: at, Problem: "it is empty"}
	}
	// The field is where the board is, whatever a label in it says.
	r.Peek(0).Label = NoLabel
	p := Parsed{At: r.Peek(0).Position}
	if !r.Shape.Known() {
		if r.Shape, p.Cells, p.Problem = r.shownShape(); p.Problem != "" {
			return p
		}
	}

	read := r.ReadCase(0, &f.cells)
	cells := r.Shape.Cells()
	p.Shape, p.Cells = r.Shape, read.Cells
	switch {
	case read.Flaw == CutShort:
		p.At, p.Problem = r.Peek(read.Token).Position, fmt.Sprintf("it has %d of the %d cells of a %v board", read.Cells, cells, r.Shape)
	case read.Flaw != NoFlaw:
		p.At, p.Problem = r.Describe(&read)
	case r.Peek(read.Next).Class != End:
		p.At, p.Problem = r.Peek(read.Next).Position, fmt.Sprintf("it has more than %d cells", r.CaseCells())
	case r.IsTransposed(read):
		p.Problem = WrongShape(r.Written(read), r.Shape)
	default:
		p.Board = f.cells[:cells]
		if r.Paired {
			p.Goal = f.cells[cells : 2*cells]
		}
	}
	return p
}

// TooLong refuses a token past the limit.
func TooLong(t *Token) string {
	return fmt.Sprintf("a token is longer than %d bytes: %s", MaxSize, t.Quoted())
}

// IsTransposed reports whether a sound board lies with its rows and columns exchanged.
func (r *Parser) IsTransposed(read Reading) bool {
	return !r.Shape.IsSquare() && r.Written(read) == puzzle.Shape{Rows: r.Shape.Cols, Cols: r.Shape.Rows}
}

// shownShape returns the size that all the tokens show, or the likeliest one for
// wording their flaw, or else a problem.
func (r *Parser) shownShape() (shape puzzle.Shape, cells int, problem string) {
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

	lies := r.Groups(0)
	if lies.Cells() != cells {
		lies = counter.Written(Reading{Next: tokens / boards})
	}
	switch square := puzzle.SquareOf(cells); {
	case hex.isHex(r.Peek(0)) && tokens == boards:
		return hex.Shape, hex.Shape.Cells(), ""
	case lies.Valid() && lies.Cells() == cells:
		return lies, cells, ""
	case lies.Known() && lies.Cells() == cells:
		return shape, cells, NoSize(cells, lies)
	case square.Known():
		return square, cells, ""
	case !r.looksLikeBoard(cells, counter):
		return nearestSquare(max(cells, min(packed, 9))), cells, ""
	}
	return shape, cells, NoSize(cells, puzzle.Shape{})
}

// looksLikeBoard reports whether the first so many cells are each of 0 to cells-1 once, or too many for any board.
func (r *Parser) looksLikeBoard(cells int, counter Parser) bool {
	if cells > puzzle.MaxCells {
		return true
	}
	var seen puzzle.TileSet
	for i := range r.Len() - 1 {
		for char := range counter.Width(r.Peek(i)) {
			if tile := counter.Tile(r.Peek(i), char); int(tile) < cells {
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
