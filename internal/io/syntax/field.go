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
	ReadText TextReader
	// ShownSize returns the size that all of a parser's tokens show and their cells, or a problem.
	ShownSize func(Parser) (shape puzzle.Shape, cells int, problem string)
	IsGoal    bool // so its label may call it one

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
	f.Tokens.Reset(Options{ReadText: f.ReadText, Blank: f.Blank}, at, 0)
	f.Tokens.ReadAll(text)
	r := Parser{f.Grammar, &f.Tokens.Queue}
	if f.Tokens.TooLong != nil {
		return Parsed{At: f.Tokens.TooLong.Position, Problem: TooLong(f.Tokens.TooLong)}
	}
	if r.Peek(0).Class == End {
		return Parsed{Empty: true, At: at, Problem: "it is empty"}
	}
	if f.IsGoal {
		r.Peek(0).Label = Text{}
	}
	p := Parsed{At: r.Peek(0).Position}
	if !r.Shape.Known() {
		if r.Shape, p.Cells, p.Problem = f.ShownSize(r); p.Problem != "" {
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

// IsTransposed reports whether a valid board lies with its rows and columns exchanged.
func (r *Parser) IsTransposed(read Reading) bool {
	return !r.Shape.IsSquare() && r.Written(read) == puzzle.Shape{Rows: r.Shape.Cols, Cols: r.Shape.Rows}
}
