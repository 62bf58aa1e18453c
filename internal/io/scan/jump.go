package scan

import (
	"batch/internal/format"
	"batch/internal/io/syntax"
)

// This file is what the scanner shows to a fast path, and how it moves past one's work.

// Spelling is how the case that was read last is written.
type Spelling struct {
	Known  bool
	Start  int64         // the offset of its first token
	Serial int           // the digits of that token, if it is a serial number
	Cells  []syntax.Cell // of the board, and then of any goal
	Form   Form
}

// Last returns the spelling of the case just read. It is not Known if anything
// but cells and separators lies between its start and the scanner.
func (s *Scanner) Last() *Spelling {
	s.last.Known = s.last.Known && s.tokens.ProseEnd <= s.last.Start
	return &s.last
}

func (s *Scanner) recordSpelling(tokens int, form Form) {
	last := &s.last
	*last = Spelling{Known: s.HasFastPaths(), Start: s.peek(0).Offset, Cells: last.Cells[:0], Form: form}
	if !last.Known {
		return
	}
	first := 0
	if s.plan.Serial {
		first = s.parser.BoardStart(0)
		last.Serial = first * int(s.peek(0).Size)
	}
	for i := first; i < tokens; i++ {
		last.Cells = s.parser.AppendCells(last.Cells, s.peek(i))
	}
	last.Known = len(last.Cells) == s.plan.CaseCells()
}

// HasFastPaths reports whether cases may be converted without the scanner.
func (s *Scanner) HasFastPaths() bool {
	sizeLineLooksLikeRow := s.plan.Shape.Cols == 2 && s.plan.SizeLinesEnd > s.tokens.Offset
	o := &s.plan.Syntax
	return s.plan.Header != format.Side && !sizeLineLooksLikeRow && !s.plan.GoalsAbove && !o.EveryLine && o.EmptyBlank == 0
}

// NeedsLayout reports whether a fast path must hold every byte between the cells to the last case's.
func (s *Scanner) NeedsLayout() bool {
	p := &s.plan
	return p.Strict || s.options.KeepGoing || p.Paired || p.Serial || p.KeepsRows || p.SizeLinesEnd > 0 || p.Blank != ""
}

// idle reports whether the next token starts a case, with nothing pending.
func (s *Scanner) idle() bool {
	return s.stage == atBoard && s.cases >= sampleCases && s.Room() > 0 && s.tokens.Idle() &&
		(!s.plan.Strict || s.tokens.Gap() == s.gapBeforeCase()) &&
		(!s.plan.Serial || s.tokens.Breaks() > 0)
}

// Room returns how many more cases the count and the limit allow.
func (s *Scanner) Room() int64 { return min(s.section.left, s.options.MaxBoards-s.cases) }

// Offset returns that of the next byte.
func (s *Scanner) Offset() int64 { return s.tokens.Offset }

// Line returns that of the next character.
func (s *Scanner) Line() int64 { return s.tokens.Position.Line }

// Jump is some cases that a fast path has read, from the first cell to the last.
type Jump struct {
	Cases    int
	LineEnds int64
	Form     Form  // of each case, if the fast path sees the layout
	Breaks   uint8 // between two cases, likewise
}

// Jump moves past the text of some cases.
func (s *Scanner) Jump(j Jump, text []byte) {
	cases := int64(j.Cases)
	s.noteForm(j.Form, s.tokens.Breaks(), s.cases)
	if cases > 1 {
		s.noteForm(j.Form, j.Breaks, s.cases+cases-1)
	}
	s.cases += cases
	s.section.left -= cases
	s.tokens.Jump(text, j.LineEnds)
	s.last.Known = false
}
