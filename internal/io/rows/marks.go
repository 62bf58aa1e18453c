package rows

import (
	"batch/internal/io/cases"
	"batch/internal/sys/simd"
)

// This file is the fast path for a stage of CSV rows that have no quotes. A kernel lists
// their marks, which are the delimiters, line ends and quotes:
//
//	17,4 1 3 7 2 6 0 5 8,web\n
//	  ^                 ^   ^
//
// If every row has the sample's delimiters and then a line end, any field lies between two known marks.

// markKernel lists the indexes of the marks in text from start on, markStep bytes at a time, until it
// has want of them or has passed the end. It counts them, and those that are no delimiter.
type markKernel func(dst []int32, text []byte, start, want int, delimiter, lineEnd byte) (marks, others int)

// markKernels has no portable entry: without vectors, passing field after field is faster.
var markKernels = simd.Table[markKernel]{}

const (
	// markStep is also how far a kernel may read past the text, and write past the marks that are wanted.
	markStep = 64
	// maxRowMarks keeps a stage's marks in the cache.
	maxRowMarks = 256
)

// matchUnquoted is match, unless it reports that the stage needs the skeleton's segments.
func (p *Parser) matchUnquoted(k *skeleton, start, n int) (matched int, ok bool) {
	s := &p.stage
	marks, others := p.markRows(k, start, n)
	if mayHaveLongRow := int(marks[len(marks)-1])-start > MaxRow; mayHaveLongRow {
		return 0, false
	}
	n = s.boundRows(marks, k.rowMarks, p.plan.LineEnd)
	if restAreDelimiters := others == n; !restAreDelimiters {
		var stray byte
		if n, stray = p.firstStray(marks, k.rowMarks); stray == '"' {
			return 0, false
		}
	}
	for row := 0; p.plan.Answer.Count > 0 && row < n; row++ {
		s.rows[row].Answer = p.plan.Answer.spanIn(&s.rows[row], marks, row*k.rowMarks)
	}
	n = s.findBoards(p.plan.Board, int32(k.board.Size()), marks, k.rowMarks, n)
	s.setAside(s.boards, stride(k.board), n)
	if k.goal != nil {
		n = s.findBoards(p.plan.Goal, int32(k.goal.Size()), marks, k.rowMarks, n)
		s.setAside(s.goals, stride(k.goal), n)
	}
	return n, true
}

// markRows returns the index before start, and then the marks of up to n rows. It also counts those that are no delimiter.
func (p *Parser) markRows(k *skeleton, start, n int) (marks []int32, others int) {
	marks, want := p.stage.marks, n*k.rowMarks
	marks[0] = int32(start - 1)
	last, others := p.findMarks(marks[1:][:want+markStep], p.text, start, want, p.plan.Delimiter, p.plan.LineEnd)
	// The kernel's last step may go past the rows that are wanted, and past the text.
	for ; last > want || int(marks[last]) >= len(p.text); last-- {
		if p.stage.text[marks[last]] != p.plan.Delimiter {
			others--
		}
	}
	return marks[:last+1], others
}

// boundRows notes where rows lie, and counts them, up to the first whose last mark is no line end.
func (s *stage) boundRows(marks []int32, rowMarks int, lineEnd byte) (n int) {
	text, start := s.text, marks[0]+1
	for last := rowMarks; last < len(marks) && text[marks[last]] == lineEnd; last += rowMarks {
		row, end := &s.rows[uint(n)%stageRows], marks[last]
		row.Start, row.End, row.Next = start, int32(withoutReturns(text, int(start), int(end))), end+1
		n, start = n+1, end+1
	}
	return n
}

// firstStray returns the first row whose marks are not the sample's, and any mark in it that differs.
func (p *Parser) firstStray(marks []int32, rowMarks int) (row int, stray byte) {
	left := rowMarks
	for _, at := range marks[1:] {
		switch mark := p.text[at]; {
		case left > 1 && mark == p.plan.Delimiter:
			left--
		case left == 1 && mark == p.plan.LineEnd:
			row, left = row+1, rowMarks
		default:
			return row, mark
		}
	}
	return row, 0
}

// spanIn returns where a column lies in a row, given the index among marks of the one before that row.
func (c *Column) spanIn(row *cases.Row, marks []int32, before int) cases.Span {
	return cases.Span{Start: marks[before+c.First] + 1, End: min(marks[before+c.First+c.Count], row.End)}
}

// findBoards moves each row on to its board in a column, up to the first of another size.
func (s *stage) findBoards(c Column, size int32, marks []int32, rowMarks, n int) int {
	for row := range s.rows[:n] {
		board := c.spanIn(&s.rows[row], marks, row*rowMarks)
		if board.End-board.Start != size {
			return row
		}
		s.at[row] = board.Start
	}
	return n
}
