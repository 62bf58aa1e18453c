package io

import "slices"

// With KeepGoing, the scanner must find where the board after a bad one starts.
// A wrong guess would pair answers with the wrong boards, so wherever the layout
// leaves doubt it stops instead.

// boardForm is how one board lies on its lines.
type boardForm struct {
	lines      int // that are not blank
	innerBlank bool
	endsLine   bool
}

// habits is what the good boards so far have in common.
type habits struct {
	known    bool
	lines    int  // 0 if they differ
	ragged   bool // one did not end at a line end
	unparted bool // one had no blank line before it, or one inside
	lastGood int64
}

// note adds a good board, given the line ends and the number of boards before it.
func (h *habits) note(form boardForm, breaks uint8, index int64) {
	if !h.known {
		h.lines = form.lines
	} else if h.lines != form.lines {
		h.lines = 0
	}
	h.known, h.lastGood = true, index
	h.ragged = h.ragged || !form.endsLine
	h.unparted = h.unparted || form.innerBlank || index > 0 && breaks < 2
}

func (s *scanner) formOf(tokens int) boardForm {
	if !s.keepGoing {
		return boardForm{}
	}
	form := boardForm{lines: 1, endsLine: !s.habits.ragged && s.endsLine(tokens-1)}
	for i := 1; i < tokens; i++ {
		form.lines += min(int(s.peek(i).breaks), 1)
		form.innerBlank = form.innerBlank || s.peek(i).breaks > 1
	}
	return form
}

func (s *scanner) caseCells() int { return s.shape.Cells() * s.format.BoardsPerCase() }

// overrunsLine reports whether a valid board only looks so, because it borrowed
// cells from the next one or left some of its own behind.
func (s *scanner) overrunsLine(tokens int) bool {
	if s.habits.ragged || s.endsLine(tokens-1) {
		return false
	}
	if s.habits.known {
		return true
	}
	// For the first board, the lines around it must show where it should have ended.
	rest := s.lineFrom(tokens, s.shape, s.shape.Cells()).cells
	if rest >= s.shape.Cells() {
		return false
	}
	lines := s.usualLines()
	return lines > 0 && rest%(s.caseCells()/lines) != 0
}

// lineAt returns the nth line that is not blank, counting from the first queued
// token. It is empty past the end, and past a line too long to be part of a board.
func (s *scanner) lineAt(n int) *line {
	for len(s.lines) <= n {
		next := 0
		if len(s.lines) > 0 {
			last := &s.lines[len(s.lines)-1]
			if !last.whole {
				return &noLine
			}
			next = last.next
		}
		l := s.lineFrom(next, s.shape, 2*s.caseCells())
		if s.starved || l.cells == 0 {
			return &noLine
		}
		s.lines = append(s.lines, l)
	}
	return &s.lines[n]
}

var noLine line

// consume drops tokens, and keeps what is known of the lines after them.
func (s *scanner) consume(tokens int) {
	s.drop(tokens)
	first := slices.IndexFunc(s.lines, func(l line) bool { return l.first == tokens })
	if first < 0 {
		first = len(s.lines)
	}
	s.lines = s.lines[:copy(s.lines, s.lines[first:])]
	for i := range s.lines {
		s.lines[i].first -= tokens
		s.lines[i].next -= tokens
	}
}

// usualLines infers the lines of a case from the first few, or returns 0.
func (s *scanner) usualLines() int {
	if s.lineAt(0).cells == s.shape.Cells() {
		return s.format.BoardsPerCase()
	}
	for _, pair := range [][2]int{{0, 1}, {1, 2}, {0, 2}} {
		width := s.lineAt(pair[0]).cells
		if width == s.lineAt(pair[1]).cells && (width == s.shape.Cells() || width == s.shape.Cols || width == 1) {
			return s.caseCells() / width
		}
	}
	return 0
}

// resume drops the tokens of a bad board.
func (s *scanner) resume() {
	tokens := s.badTokens()
	switch {
	case s.starved:
	case tokens > 0:
		s.consume(tokens)
		s.stage = atBoard
	default:
		fault := s.fault(s.peek(0).Position, s.cases, "stopping, because the layout does not show where the next board starts")
		fault.Lost = true
		s.stop(fault)
	}
}

// badTokens returns how many tokens belong to the bad board, or 0 if that is in doubt.
func (s *scanner) badTokens() int {
	startsLine := s.peek(0).breaks > 0
	if s.isBoardSized(0) && (s.endsLine(0) && (!startsLine || s.habits.ragged) || !s.endsLine(0) && s.isBoardSized(1)) {
		return 1
	}
	if !startsLine || s.habits.ragged || s.lineAt(0).cells == 0 {
		return 0
	}
	lines, cells := s.habits.lines, s.caseCells()
	if !s.habits.known {
		lines = s.usualLines()
		if nearly := func(l *line) bool { return 2*l.cells > cells && 2*l.cells < 3*cells }; lines == 0 && nearly(s.lineAt(0)) {
			if next := s.lineAt(1); nearly(next) || next.cells == 0 {
				lines = 1
			}
		}
	}
	parted := !s.habits.unparted && (s.cases == 1 || s.peek(0).breaks > 1)
	if lines != 1 && parted || lines == 0 {
		if tokens, sure := s.paragraph(); sure {
			return tokens
		}
	}
	if lines == 0 || !s.linesHoldOneCase(lines) {
		return 0
	}
	if s.format.Paired && lines > 2 || !s.format.Paired && lines > 1 && s.rowsSlipped(lines) {
		return 0
	}
	return s.lines[min(lines, len(s.lines))-1].next
}

// isBoardSized reports whether token i is a whole board, give or take a cell.
func (s *scanner) isBoardSized(i int) bool {
	off := int(s.peek(i).chars) - s.shape.Cells()
	return s.shape.OneDigit() && !s.format.Paired && -1 <= off && off <= 1
}

// paragraph returns the tokens up to the next blank line, if they are one board.
// It is sure of nothing when they are so many that two boards may have run together.
func (s *scanner) paragraph() (tokens int, sure bool) {
	want, cells, n := s.caseCells(), 0, 0
	sum := func(limit int) {
		for first := true; cells <= limit && s.lineAt(n).cells > 0 && (first || s.peek(s.lineAt(n).first).breaks < 2); first = false {
			cells += s.lineAt(n).cells
			n++
		}
	}
	if sum(want * 3 / 2); cells > want*3/2 {
		return 0, false
	}
	tokens = s.lineAt(n - 1).next
	if cells < want && s.lineAt(n).cells > 0 {
		// A stray blank line may have cut one board in two.
		if sum(want); cells <= want {
			return 0, false
		}
	}
	return tokens, true
}

// linesHoldOneCase reports whether so many lines are neither two cases nor part of one.
func (s *scanner) linesHoldOneCase(lines int) bool {
	want, cells := s.caseCells(), 0
	for n := range lines {
		cells += s.lineAt(n).cells
	}
	if cells >= 2*want-1 {
		return false
	}
	for n := lines; lines == 1 && cells < want && s.lineAt(n).cells > 0; n++ {
		if cells += s.lineAt(n).cells; cells == want {
			return false
		}
	}
	return true
}
