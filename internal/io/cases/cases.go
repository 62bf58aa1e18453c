// Package cases is what every reader makes of its input: runs of boards, held
// cell-major for the kernels, with their numbers and their places in the file.
package cases

import (
	"slices"

	"batch/internal/fault"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// Batch is consecutive valid boards. One without boards stands for a bad board if
// Fault is set, and otherwise for an empty row.
type Batch struct {
	puzzle.Boards
	Goals puzzle.Boards // empty unless each board comes with its own
	Shape puzzle.Shape  // unknown if Shapes is set
	// Shapes is set if the boards differ in size. Each is then padded to Cells.
	Shapes []puzzle.Shape
	First  int64 // the first board's number in its file, from 1
	Fault  *fault.Input
	// Skipped is set for a row of text. With a Fault, that is a bad board unless it is a footer.
	Skipped syntax.Skipped

	// Rows, if they are kept, has one for each board, or one if there are none.
	Rows []Row
	Text []byte // that they lie in

	Lines   Locator
	skipped int // boards that Lines knows before this batch
}

// Span is a stretch of a batch's Text.
type Span struct{ Start, End int32 }

// Row is where a board's row lies. Its Span reaches as far as the place for new fields.
type Row struct {
	Span
	Next    int32 // the start of the next row
	Missing int32 // fields that it is short of
	Answer  Span  // the field of answers, as it is written
	Form    RowForm
}

// RowForm says how new fields can join a row.
type RowForm uint8

// The forms.
const (
	HasFields RowForm = iota
	NoFields          // an empty line, or an empty object
	Malformed         // not even a row
	Element           // of a JSON list, and no object
	Rule              // of a Markdown table
	Verbatim          // text that is no row, and takes no fields
)

// Locator tells the line on which each of some boards starts.
type Locator interface{ Line(board int) int64 }

// LineList is a Locator that lists every line.
type LineList []int64

// Line implements Locator.
func (l LineList) Line(board int) int64 { return l[board] }

// EvenLines is the Locator of boards that each take the same number of lines.
type EvenLines struct{ First, Step int64 }

// Line implements Locator.
func (e EvenLines) Line(board int) int64 { return e.First + int64(board)*e.Step }

// Count returns the number of boards, a bad one included.
func (b *Batch) Count() int {
	if b.Fault != nil {
		return 1
	}
	return b.Len
}

// HasGoals reports whether each board comes with its own goal.
func (b *Batch) HasGoals() bool { return b.Goals.Len > 0 }

// Line returns the line on which board i starts.
func (b *Batch) Line(i int) int64 { return b.Lines.Line(b.skipped + i) }

// ShapeOf returns the size of board i.
func (b *Batch) ShapeOf(i int) puzzle.Shape {
	if b.Shapes != nil {
		return b.Shapes[i]
	}
	return b.Shape
}

// Cells is room for any board.
type Cells = [puzzle.MaxCells]uint8

// Board copies board i to some room.
func (b *Batch) Board(room *Cells, i int) puzzle.Board {
	b.Get(room[:], i)
	return room[:b.ShapeOf(i).Cells()]
}

// Goal copies the goal of board i to some room, or returns nil if it has none of its own.
func (b *Batch) Goal(room *Cells, i int) puzzle.Board {
	if !b.HasGoals() {
		return nil
	}
	b.Goals.Get(room[:], i)
	return room[:b.ShapeOf(i).Cells()]
}

// Slice returns n boards starting at first, a multiple of puzzle.Lanes.
func (b *Batch) Slice(first, n int) Batch {
	part := *b
	if n == b.Len {
		return part
	}
	part.Boards = b.Boards.Slice(first, n)
	part.First += int64(first)
	part.skipped += first
	if b.HasGoals() {
		part.Goals = b.Goals.Slice(first, n)
	}
	if b.Shapes != nil {
		part.Shapes = b.Shapes[first:][:n]
	}
	if b.Rows != nil {
		part.Rows = b.Rows[first:][:n]
	}
	return part
}

// Copy returns n boards starting at first, in memory of their own. For a batch
// without boards, n is 0.
func (b *Batch) Copy(first, n int) Batch {
	own := Batch{Shape: b.Shape, First: b.First + int64(first), Fault: b.Fault}
	own.Cells, own.Goals.Cells = b.Cells, b.Cells
	lines := make(LineList, n)
	var room Cells
	for i := range n {
		own.Add(b.Board(&room, first+i))
		if b.HasGoals() {
			own.Goals.Add(b.Goal(&room, first+i))
		}
		lines[i] = b.Line(first + i)
	}
	own.Lines = lines
	if b.Shapes != nil {
		own.Shapes = slices.Clone(b.Shapes[first:][:n])
	}
	if b.Rows != nil {
		own.copyRows(b.Rows[first:][:max(n, 1)], b.Text)
	}
	return own
}

func (b *Batch) copyRows(rows []Row, text []byte) {
	for _, row := range rows {
		shift := int32(len(b.Text)) - row.Start
		b.Text = append(b.Text, text[row.Start:row.Next]...)
		row.Span, row.Next = row.moved(shift), row.Next+shift
		if row.Answer != (Span{}) {
			row.Answer = row.Answer.moved(shift)
		}
		b.Rows = append(b.Rows, row)
	}
}

func (s Span) moved(by int32) Span { return Span{s.Start + by, s.End + by} }
