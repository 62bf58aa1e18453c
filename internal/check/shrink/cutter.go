package shrink

import (
	"strings"

	"batch/internal/answer"
	"batch/internal/io/cases"
	"batch/internal/puzzle"
)

// cutter finds each case in a text, given the line that the reader has it on.
type cutter struct {
	file
	text      string
	lineEnd   byte
	keepsRows bool // whole, with their other fields

	line      int64
	lineStart int
	end       int  // of the last case
	isOpen    bool // the last case goes on up to the next
}

// How far a board may start from the case before it on its line, and a goal from its board.
const maxLead, maxGoalLead = 1000, 32

func (c *cutter) add(p *answer.Part, i int) {
	for ; c.line < p.Line(i); c.line++ {
		c.lineStart += strings.IndexByte(c.text[c.lineStart:], c.lineEnd) + 1
	}
	var room cases.Cells
	from := max(c.lineStart, c.end)
	written, isFound := span{from, from}, false
	if !c.keepsRows {
		written, isFound = c.findCase(from, p.Board(&room, i), p.Goal(new(cases.Cells), i))
	}
	gap := c.cutGap(written.start)
	if len(c.cases) == 0 {
		c.head = gap
	}
	c.cases = append(c.cases, testCase{gap: gap, text: c.text[written.start:written.end]})
	c.end, c.isOpen = written.end, !isFound
}

// cutGap returns the text from the last case up to an offset, unless that case takes it.
func (c *cutter) cutGap(end int) string {
	gap := c.text[c.end:end]
	if !c.isOpen {
		return gap
	}
	c.cases[len(c.cases)-1].text = gap
	return ""
}

// findCase returns the span of a board, and of any goal that comes right after it.
func (c *cutter) findCase(from int, board, goal puzzle.Board) (written span, isFound bool) {
	cells := c.find(c.text, from, from+maxLead, board)
	if cells == nil {
		return span{from, from}, false
	}
	written = span{cells[0].start, cells[len(cells)-1].end}
	if goal == nil {
		return written, true
	}
	if cells = c.find(c.text, written.end, written.end+maxGoalLead, goal); cells != nil {
		written.end = cells[len(cells)-1].end
	}
	return written, true
}
