package scan

import (
	"fmt"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/sys/quote"
)

// section is the boards under one count, or the one board under a side.
type section struct {
	header syntax.Token
	left   int64
}

func (s *section) found() int64 { return int64(s.header.Value) - s.left }

func (s *Scanner) counted() bool { return s.plan.Header != format.NoHeader && s.stage != atHead }

func (s *Scanner) readHead() {
	switch t := s.peek(0); {
	case s.plan.Header == format.NoHeader:
		s.stage = atBoard
	case s.plan.Header == format.Side:
		s.readSide()
	case t.Class != syntax.Digit:
		s.fail(t.Position, 0, "want the number of boards, found "+t.Quoted())
	default:
		s.openSection(int64(t.Value))
	}
}

// readSide reads the first token as the side of a square board.
func (s *Scanner) readSide() {
	switch t := s.peek(0); {
	case t.Class != syntax.Digit:
		s.fail(t.Position, 0, "want the side of the board, found "+t.Quoted())
	case t.Value < puzzle.MinSide || t.Value > puzzle.MaxSide:
		s.fail(t.Position, 0, fmt.Sprintf("the side is %s, but must be from %d to %d", t.Quoted(), puzzle.MinSide, puzzle.MaxSide))
	case puzzle.Square(int(t.Value)) != s.plan.Shape:
		s.fail(t.Position, 0, fmt.Sprintf("the side is %d, but the boards of this input are %v", t.Value, s.plan.Shape))
	default:
		s.openSection(1)
	}
}

// openSection takes the first queued token as the header of so many boards.
func (s *Scanner) openSection(boards int64) {
	t := s.peek(0)
	if s.plan.Strict {
		s.checkHeader(t)
	}
	s.section = section{*t, boards}
	s.stage, s.last.Known = atBoard, false
	s.recovery.consume(1)
}

// readSection reads what follows the counted boards: only another header may.
func (s *Scanner) readSection() {
	t := s.peek(0)
	isNumberAlone := !s.plan.Strict && t.Class == syntax.Digit && t.Breaks > 0 && s.tokens.EndsLine(0)
	hasSides := s.plan.Header == format.Side
	isCount := isNumberAlone && !hasSides && s.plan.IsCount(s.parser)
	switch {
	case s.starved():
	case isCount:
		s.openSection(int64(t.Value))
	case hasSides && isNumberAlone:
		s.readSide()
	case hasSides:
		s.fail(t.Position, 0, t.Quoted()+" follows the board, but this format has one board to a side")
	default:
		s.failCount(t.Position, s.cases+1, "more follows: "+t.Quoted())
	}
}

// sectionComesEarly reports whether what failed as a board is plainly the next count.
func (s *Scanner) sectionComesEarly() bool {
	t, shape := s.peek(0), s.plan.Shape
	if !s.counted() || s.plan.Strict || t.Class != syntax.Digit || t.Breaks == 0 {
		return false
	}
	tooShortForBoard := 2*s.parser.Width(t) < shape.Cells() && int(t.Size) != shape.Cols
	return tooShortForBoard && s.peek(1).Breaks > 1 && s.parser.IsValid(1)
}

func (s *Scanner) readEnd() {
	t := s.peek(0)
	switch {
	case s.starved():
	case s.broken != nil:
		s.stop(s.broken)
	case s.stage == atHead:
		s.fail(fault.LineStart(1), 0, "no boards")
	case s.counted() && s.section.left > 0:
		s.failShort(t.Position, "the input ends")
	case s.plan.Strict:
		if t.Gap.String() != s.gapAfterCase()+s.plan.Exact.MayEnd || s.cases == 0 {
			s.checkGap(t, s.gapAfterCase(), 0)
		}
		s.stop(nil)
	case s.above.waiting:
		s.failUnusedGoal()
	case t.Closers < s.plan.Closers:
		s.fail(t.Position, 0, "the input ends before its list is closed")
	default:
		s.stop(nil)
	}
}

// failCount says how the boards found belie their count.
func (s *Scanner) failCount(at fault.Position, board int64, event string) {
	count := &s.section.header
	text := string(count.Bytes())
	if count.Size > 20 {
		text = quote.Cut(text[:20], int64(count.Size))
	}
	hint, lacks := s.plan.CountHint(count, s.section.found())
	message := fmt.Sprintf("the count on line %d is %s, but %s%s", count.Line, text, event, hint)
	s.failWith(fault.At(at, message).Lacking(lacks), board)
}

func (s *Scanner) failShort(at fault.Position, event string) {
	if s.plan.Header == format.Side {
		s.fail(at, s.cases+1, event+" after the side")
	} else {
		s.failCount(at, 0, event+" after "+quote.Count(s.section.found(), "board"))
	}
}
