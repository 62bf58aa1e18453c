package io

import (
	"fmt"

	"batch/internal/format"
	"batch/internal/quote"
)

// openSection takes the first queued token as a count, or as the side of one board.
func (s *scanner) openSection() {
	t := s.peek(0)
	if s.strict {
		s.checkHeader(t)
	}
	s.counted, s.count, s.left = true, *t, int64(t.value)
	if s.format.Header == format.Side {
		s.left = 1
	}
	s.last.known = false
	s.consume(1)
}

// readSection reads what follows the counted boards: only another count may.
func (s *scanner) readSection() {
	t := s.peek(0)
	opens := !s.strict && t.class == digit && t.breaks > 0 && s.endsLine(0)
	switch {
	case s.starved:
	case opens && s.format.Header == format.Side:
		if s.readSide(); !s.done {
			s.openSection()
		}
	case opens && s.isCount():
		if !s.starved {
			s.openSection()
		}
	case s.format.Header == format.Side:
		s.fail(t.Position, 0, t.quoted()+" follows the board, but this format has one board to a side")
	default:
		s.fail(t.Position, s.cases+1, fmt.Sprintf("%s, but more follows: %s", s.countIs(), t.quoted()))
	}
}

// sectionComesEarly reports whether what failed as a board is plainly the next count.
func (s *scanner) sectionComesEarly() bool {
	t := s.peek(0)
	return s.counted && !s.strict && t.class == digit && t.breaks > 0 &&
		2*widthOf(t, s.shape) < s.shape.Cells() && int(t.size) != s.shape.Cols &&
		s.peek(1).breaks > 1 && s.readCase(1, s.shape).flaw == sound
}

func (s *scanner) readEnd() {
	t := s.peek(0)
	switch {
	case s.starved:
	case s.broken != nil:
		s.stop(s.broken)
	case s.counted && s.left > 0:
		s.failShort(t.Position, "the input ends")
	case s.strict:
		s.checkEnd(t)
		s.stop(nil)
	default:
		s.stop(nil)
	}
}

func (s *scanner) countIs() string {
	text := string(s.count.bytes())
	if s.count.size > keptBytes {
		text = s.count.quoted()
	}
	return fmt.Sprintf("the count on line %d is %s", s.count.Line, text)
}

func (s *scanner) failShort(at Position, event string) {
	if s.format.Header == format.Side {
		s.fail(at, s.cases+1, event+" after the side")
		return
	}
	found := int64(s.count.value) - s.left
	message := fmt.Sprintf("%s, but %s after %s", s.countIs(), event, quote.Count(found, "board"))
	if side := int(s.count.value); found == 1 && s.shape.Rows == side && s.shape.Cols == side {
		message += "; if it is the board's side, use --format princeton"
	} else if nearlyBoard(&s.count, s.shape) && lostZero(&s.count, s.shape) {
		message += "; if it is a board, a spreadsheet has dropped its leading 0"
	} else if nearlyBoard(&s.count, s.shape) {
		message += "; if it is a board, one of its cells is wrong"
	}
	s.fail(at, 0, message)
}
