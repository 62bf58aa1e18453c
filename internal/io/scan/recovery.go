package scan

import (
	"slices"

	"batch/internal/io/syntax"
)

// recovery finds where the board after a bad one starts. A wrong guess would pair
// answers with the wrong boards, so wherever the layout leaves doubt it gives up.
type recovery struct {
	syntax.Parser
	usual *usualForm
	lines []syntax.Line // that are not blank, from the first queued token on
}

var noLine syntax.Line

// lineAt returns the nth line. It is empty past the end, and past a line too long
// to be part of a case.
func (r *recovery) lineAt(n int) *syntax.Line {
	for len(r.lines) <= n {
		first := 0
		if len(r.lines) > 0 {
			last := &r.lines[len(r.lines)-1]
			if !last.Whole {
				return &noLine
			}
			first = last.Next
		}
		next := r.LineFrom(first, 2*r.CaseCells())
		if r.Starved || next.Cells == 0 {
			return &noLine
		}
		r.lines = append(r.lines, next)
	}
	return &r.lines[n]
}

// consume drops tokens, and keeps what is known of the lines after them.
func (r *recovery) consume(tokens int) {
	r.Drop(tokens)
	first := slices.IndexFunc(r.lines, func(l syntax.Line) bool { return l.First == tokens })
	if first < 0 {
		first = len(r.lines)
	}
	r.lines = r.lines[:copy(r.lines, r.lines[first:])]
	for i := range r.lines {
		r.lines[i].First -= tokens
		r.lines[i].Next -= tokens
	}
}

// overrunsLine reports whether a valid case stops in mid-line where it should not.
func (r *recovery) overrunsLine(tokens int) bool {
	if r.usual.ragged || r.EndsLine(tokens-1) {
		return false
	}
	if r.usual.known {
		return true
	}
	// For the first case, the lines around it must show where it should have ended.
	rest := r.LineFrom(tokens, r.Shape.Cells()).Cells
	if rest >= r.Shape.Cells() {
		return false
	}
	lines := r.usualLines()
	return lines > 0 && rest%(r.CaseCells()/lines) != 0
}

// usualLines infers the lines of a case from the first few, or returns 0.
func (r *recovery) usualLines() int {
	cells := r.Shape.Cells()
	if r.lineAt(0).Cells == cells {
		return r.CaseCells() / cells
	}
	for _, pair := range [][2]int{{0, 1}, {1, 2}, {0, 2}} {
		width := r.lineAt(pair[0]).Cells
		isUsual := width == cells || width == r.Shape.Cols || width == 1 || width == r.CaseCells()
		if width == r.lineAt(pair[1]).Cells && isUsual {
			return r.CaseCells() / width
		}
	}
	return 0
}

// badTokens returns how many tokens belong to the bad case, which is the last of
// so many, or 0 if that is in doubt.
func (r *recovery) badTokens(cases int64) int {
	startsLine := r.Peek(0).Breaks > 0
	if r.isBoardSized(0) {
		endsLine := r.EndsLine(0)
		if endsLine && (!startsLine || r.usual.ragged) || !endsLine && r.isBoardSized(1) {
			return 1
		}
	}
	if !startsLine || r.usual.ragged || r.lineAt(0).Cells == 0 {
		return 0
	}
	lines := r.caseLines()
	parted := !r.usual.unparted && (cases == 1 || r.Peek(0).Breaks > 1)
	if lines != 1 && parted || lines == 0 {
		if tokens, sure := r.paragraph(); sure {
			return tokens
		}
	}
	switch {
	case lines == 0 || !r.linesHoldOneCase(lines):
		return 0
	case r.Paired && lines > 2, !r.Paired && lines > 1 && r.rowsMisaligned(lines, cases):
		return 0
	}
	return r.lines[min(lines, len(r.lines))-1].Next
}

// caseLines returns the lines that a case takes, or 0 if that is not known.
func (r *recovery) caseLines() int {
	if r.usual.known {
		return r.usual.lines
	}
	if lines := r.usualLines(); lines > 0 {
		return lines
	}
	nearlyCase := func(l *syntax.Line) bool { return 2*l.Cells > r.CaseCells() && 2*l.Cells < 3*r.CaseCells() }
	if nearlyCase(r.lineAt(0)) && (nearlyCase(r.lineAt(1)) || r.lineAt(1).Cells == 0) {
		return 1
	}
	return 0
}

// isBoardSized reports whether token i is a whole board, give or take a cell.
func (r *recovery) isBoardSized(i int) bool {
	off := int(r.Peek(i).Chars) - r.Shape.Cells()
	return r.Shape.OneDigit() && !r.Paired && -1 <= off && off <= 1
}

// paragraph returns the tokens up to the next blank line, if they are one case.
// It is sure of nothing when they are so many that two may have run together.
func (r *recovery) paragraph() (tokens int, sure bool) {
	want, cells, n := r.CaseCells(), 0, 0
	// add sums the lines of one more paragraph, but stops once there are more than limit cells.
	add := func(limit int) {
		for first := n; cells <= limit && r.lineAt(n).Cells > 0; n++ {
			if n > first && r.Peek(r.lineAt(n).First).Breaks > 1 {
				return
			}
			cells += r.lineAt(n).Cells
		}
	}
	add(want * 3 / 2)
	if cells > want*3/2 {
		return 0, false
	}
	tokens = r.lineAt(n - 1).Next
	if cells < want && r.lineAt(n).Cells > 0 {
		// A stray blank line may have cut one case in two.
		add(want)
		if cells <= want {
			return 0, false
		}
	}
	return tokens, true
}

// linesHoldOneCase reports whether so many lines are neither two cases nor part of one.
func (r *recovery) linesHoldOneCase(lines int) bool {
	want, cells := r.CaseCells(), 0
	for n := range lines {
		cells += r.lineAt(n).Cells
	}
	if hasJoinedLines := cells >= want+max(2, want/lines-1); hasJoinedLines {
		return false
	}
	for n := lines; lines == 1 && cells < want && r.lineAt(n).Cells > 0; n++ {
		cells += r.lineAt(n).Cells
		if cells == want {
			return false
		}
	}
	return true
}
