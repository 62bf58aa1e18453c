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
	// ShownSize returns the size that all of a parser's tokens show and their cells, or why they show none.
	ShownSize func(Parser) (shape puzzle.Shape, cells int, bad *fault.Input)
	IsGoal    bool // so its label may call it one

	Tokens Tokenizer
	cells  Case
}

// Parsed is what a field holds. Board and Goal stay valid until the next Parse.
type Parsed struct {
	Empty       bool // it has no tokens
	Shape       puzzle.Shape
	Board, Goal puzzle.Board
	Cells       int            // how many it has, valid or not
	At          fault.Position // of its first token
	Fault       *fault.Input   // why it holds no board, or nil
}

// Parse reads a text that starts at a position.
func (f *Field) Parse(text []byte, at fault.Position) Parsed {
	f.Tokens.Reset(Options{ReadText: f.ReadText, Blank: f.Blank}, at, 0)
	f.Tokens.ReadAll(text)
	r := Parser{f.Grammar, &f.Tokens.Queue}
	if f.Tokens.TooLong != nil {
		return Parsed{Fault: TooLong(f.Tokens.TooLong)}
	}
	if r.Peek(0).Class == End {
		return Parsed{Empty: true, Fault: fault.At(at, "it is empty")}
	}
	if f.IsGoal {
		r.Peek(0).Label = Text{}
	}
	p := Parsed{At: r.Peek(0).Position}
	if !r.Shape.Known() {
		if r.Shape, p.Cells, p.Fault = f.ShownSize(r); p.Fault != nil {
			return p
		}
	}

	read := r.ReadCase(0, &f.cells)
	cells := r.Shape.Cells()
	p.Shape, p.Cells = r.Shape, read.Cells
	switch {
	case read.Flaw == CutShort:
		p.Fault = fault.At(r.Peek(read.Token).Position, fmt.Sprintf("it has %d of the %d cells of a %v board", read.Cells, cells, r.Shape))
	case read.Flaw != NoFlaw:
		p.Fault = r.Describe(&read)
	case r.Peek(read.Next).Class != End:
		p.Fault = fault.At(r.Peek(read.Next).Position, fmt.Sprintf("it has more than %d cells", r.CaseCells()))
	case r.IsTransposed(read):
		p.Fault = fault.At(p.At, WrongShape(r.Written(read), r.Shape))
	default:
		p.Board = f.cells[:cells]
		if r.Paired {
			p.Goal = f.cells[cells : 2*cells]
		}
	}
	return p
}

// TooLong refuses a token past the limit.
func TooLong(t *Token) *fault.Input {
	return fault.At(t.Position, fmt.Sprintf("a token is longer than %d bytes: %s", MaxSize, t.Quoted()))
}

// IsTransposed reports whether a valid board lies with its rows and columns exchanged.
func (r *Parser) IsTransposed(read Reading) bool {
	return !r.Shape.IsSquare() && r.Written(read) == puzzle.Shape{Rows: r.Shape.Cols, Cols: r.Shape.Rows}
}
