package fastpath

import (
	"bytes"
	"slices"

	"batch/internal/io/cases"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/sys/simd"
)

// Run is a stretch of valid cases that a fast path has converted. It reaches from
// the first token of its first case to the last cell of its last.
type Run struct {
	Start, End    int
	LineEnds      int64
	Boards, Goals puzzle.Boards
	// NewLocator finds the cases' lines, given the run's text and its first line.
	NewLocator func(text []byte, line int64) cases.Locator
}

// Size returns the bytes of the collector's room that the run takes.
func (r *Run) Size() int { return cap(r.Boards.Data) + cap(r.Goals.Data) }

// Record converts cases that are all written alike, one after the other.
type Record struct {
	Stride int
	// TailLineEnds counts those after a case's last cell.
	TailLineEnds int64
	// LeaveLast keeps the last case of a run for the plain reader, which must see what follows it.
	LeaveLast bool

	serial   int // digits
	cells    int
	board    Template
	goal     Template // or nil
	lineEnds int64
	tail     int
}

// LearnRecord returns the record of a case, or nil if there is none. The sample
// reaches from the case's first token to that of the next, and its cells are those
// of a board of the given size and of any goal. It starts with a serial number of so many digits.
func LearnRecord(sample Sample, shape puzzle.Shape, serial int, kernel simd.Kernel) *Record {
	cells, tail := shape.Cells(), sample.gap(len(sample.Cells))
	r := &Record{
		Stride: len(sample.Text), serial: serial, cells: cells,
		lineEnds: syntax.LineEnds(sample.Text), tail: len(tail), TailLineEnds: syntax.LineEnds(tail),
	}
	// A run ends at a cell, so a float's point must not lie in the tail.
	afterSerial := sample.part(serial, len(sample.Text), sample.Cells)
	if bytes.ContainsAny(tail, ".-") || !afterSerial.onlyParts(func(c byte) bool { return c == '-' || c >= 0x80 }) {
		return nil
	}
	boardEnd := len(sample.Text)
	if len(sample.Cells) > cells {
		boardEnd = int(sample.Cells[cells].Offset)
		if r.goal = Learn(sample.part(boardEnd, len(sample.Text), sample.Cells[cells:]), kernel); r.goal == nil {
			return nil
		}
	}
	if r.board = Learn(sample.part(serial, boardEnd, sample.Cells[:cells]), kernel); r.board == nil {
		return nil
	}
	// In mid-line, a # for the last cell may yet turn out to open a comment.
	r.LeaveLast = r.TailLineEnds == 0
	return r
}

func (s *Sample) part(start, end int, cells []syntax.Cell) Sample {
	part := Sample{Text: s.Text[start:end], Cells: slices.Clone(cells), OneBlank: s.OneBlank}
	for i := range part.Cells {
		part.Cells[i].Offset -= int64(start)
	}
	return part
}

// Run converts up to most cases from the start of text.
func (r *Record) Run(text []byte, most int, c *cases.Collector) Run {
	n := r.withSerials(text, min(most, len(text)/r.Stride))
	if n == 0 {
		return Run{}
	}
	size := puzzle.GroupBytes(n, r.cells)
	var boards, goals []byte
	if r.goal == nil {
		boards = c.RunRoom(size)[:size:size]
	} else {
		room := c.RunRoom(2 * size)
		boards, goals = room[:size:size], room[size:2*size:2*size]
	}
	n = r.board.Gather(boards, text[r.serial:], r.Stride, n)
	if r.goal != nil {
		n = r.goal.Gather(goals, text[r.serial+r.board.Size():], r.Stride, n)
	}
	if r.LeaveLast {
		n--
	}
	if n <= 0 {
		return Run{}
	}

	size = puzzle.GroupBytes(n, r.cells)
	run := Run{End: n*r.Stride - r.tail, LineEnds: int64(n)*r.lineEnds - r.TailLineEnds, NewLocator: r.prepareLocator()}
	run.Boards = puzzle.Boards{Cells: r.cells, Len: n, Data: boards[:size:size]}
	if r.goal != nil {
		run.Boards.Data = boards[:size] // the goals lie after all of its room
		run.Goals = puzzle.Boards{Cells: r.cells, Len: n, Data: goals[:size:size]}
	}
	return run
}

// withSerials returns how many of the first n records start with a serial number's digits.
func (r *Record) withSerials(text []byte, n int) int {
	if r.serial == 0 {
		return n
	}
	for i := range n {
		if !allDigits(text[i*r.Stride:], r.serial) {
			return i
		}
	}
	return n
}

// prepareLocator allocates now, since its result is called in turn.
func (r *Record) prepareLocator() func([]byte, int64) cases.Locator {
	lines := &cases.EvenLines{Step: r.lineEnds}
	return func(_ []byte, line int64) cases.Locator {
		lines.First = line
		return lines
	}
}
