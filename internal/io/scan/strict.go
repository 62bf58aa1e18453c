package scan

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"batch/internal/fault"
	"batch/internal/io/syntax"
	"batch/internal/sys/quote"
)

// Strict reading holds every token, and the gap before it, to the format's exact layout.

// gapAfterCase returns what must follow the last token read.
func (s *Scanner) gapAfterCase() string {
	switch {
	case s.cases > 0:
		return s.plan.Exact.Close
	case s.counted():
		return "\n"
	}
	return ""
}

func (s *Scanner) gapBeforeCase() string { return s.gapAfterCase() + s.plan.Exact.Open }

// gapBefore returns what must come before a cell of a case.
func (s *Scanner) gapBefore(cell int) string {
	exact, shape := &s.plan.Exact, s.plan.Shape
	switch cell {
	case 0:
		return s.gapBeforeCase()
	case shape.Cells():
		return exact.Close + exact.Open
	}
	return exact.Before(shape, cell%shape.Cells())
}

func (s *Scanner) checkHeader(t *syntax.Token) {
	s.checkGap(t, "", 0)
	if hasLeadingZero(t) {
		s.fail(t.Position, 0, t.Quoted()+" has a leading zero")
	}
}

func hasLeadingZero(t *syntax.Token) bool { return t.Size > 1 && t.Bytes()[0] == '0' }

// checkCase checks the tokens of a reading, as far as its first flaw.
func (s *Scanner) checkCase(read *syntax.Reading) {
	for i, cell := 0, 0; !s.done && cell < s.plan.CaseCells(); i++ {
		t := s.peek(i)
		if t.Class != syntax.End {
			s.checkGap(t, s.gapBefore(cell), s.cases+1)
		}
		if read.Flaw != syntax.NoFlaw && i == read.Token {
			return
		}
		for char := range s.parser.Width(t) {
			s.checkCell(t, char, cell)
			cell++
		}
	}
}

func (s *Scanner) checkCell(t *syntax.Token, char, cell int) {
	found, blank, board := t.Bytes()[char], s.plan.Exact.Blank, s.cases+1
	switch {
	case char > 0 && s.gapBefore(cell) != "":
		s.fail(t.At(char), board, fmt.Sprintf("want %s, found %s", NameOf(s.gapBefore(cell)), quote.Text(string(found))))
	case !s.plan.Shape.OneDigit() && hasLeadingZero(t):
		s.fail(t.Position, board, t.Quoted()+" has a leading zero")
	case syntax.TileOf[found] == 0 && found != blank:
		s.fail(t.At(char), board, fmt.Sprintf("want %q for the blank, found %q", string(blank), string(found)))
	}
}

func (s *Scanner) checkGap(t *syntax.Token, want string, board int64) {
	found := t.Gap.String()
	if found == want {
		return
	}
	at := t.Gap.Start
	if found == "" {
		at = t.Position
	}
	for want != "" && found != "" && want[0] == found[0] {
		at.Column++
		if want[0] == '\n' {
			at = fault.LineStart(at.Line + 1)
		}
		want, found = want[1:], found[1:]
	}
	next, nextWanted := t.Quoted(), "a cell"
	if t.Class == syntax.End {
		next, nextWanted = NameOf(""), NameOf("")
	} else if board == 0 {
		nextWanted = "a number"
	}
	if found != "" {
		next = NameOf(found)
	}
	if want != "" {
		nextWanted = NameOf(want)
	}
	s.fail(at, board, "want "+nextWanted+", found "+next)
}

// NameOf names the first character of a text.
func NameOf(text string) string {
	r, size := utf8.DecodeRuneInString(text)
	switch i := strings.IndexRune("\n\r \t", r); {
	case text == "":
		return "the end of the input"
	case i >= 0:
		return [...]string{"a line feed", "a carriage return", "a space", "a tab"}[i]
	case r == syntax.ByteOrderMark:
		return "a byte order mark"
	}
	return quote.Text(text[:size])
}
