package io

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"batch/internal/quote"
)

// Strict reading holds every token, and the gap before it, to the format's
// exact layout.

// gapAfterCase returns what must follow the last token read.
func (s *scanner) gapAfterCase() string {
	switch {
	case s.cases > 0:
		return s.exact.Close
	case s.counted:
		return "\n"
	}
	return ""
}

func (s *scanner) gapBeforeCase() string { return s.gapAfterCase() + s.exact.Open }

func (s *scanner) checkHeader(t *token) {
	s.checkGap(t, "", 0)
	if t.size > 1 && t.text[0] == '0' {
		s.fail(t.Position, 0, t.quoted()+" has a leading zero")
	}
}

func (s *scanner) checkEnd(t *token) { s.checkGap(t, s.gapAfterCase(), 0) }

// checkCase checks the tokens of a reading, as far as its first flaw.
func (s *scanner) checkCase(r *reading) {
	board, total := s.cases+1, s.shape.Cells()
	for i, cell := 0, 0; !s.done && cell < s.caseCells(); i++ {
		t := s.peek(i)
		want := s.exact.Before(s.shape, cell%total)
		switch cell {
		case 0:
			want = s.gapBeforeCase()
		case total:
			want = s.exact.Close + want
		}
		if t.class != end {
			s.checkGap(t, want, board)
		}
		if r.flaw != sound && i == r.token {
			return
		}
		for char := range widthOf(t, s.shape) {
			if want := s.exact.Before(s.shape, cell%total); char > 0 && want != "" {
				s.fail(t.at(char), board, fmt.Sprintf("want %s, found %s", nameOf(want), quote.Text(string(t.text[char]))))
			}
			switch c := t.text[char]; {
			case !s.shape.OneDigit() && t.size > 1 && c == '0':
				s.fail(t.Position, board, t.quoted()+" has a leading zero")
			case tileOf[c] == 0 && c != s.exact.Blank:
				s.fail(t.at(char), board, fmt.Sprintf("want %q for the blank, found %q", string(s.exact.Blank), string(c)))
			}
			cell++
		}
	}
}

func (s *scanner) checkGap(t *token, want string, board int64) {
	found := t.gap.String()
	if found == want {
		return
	}
	at := t.gap.start
	if found == "" {
		at = t.Position
	}
	for want != "" && found != "" && want[0] == found[0] {
		if at.Column++; want[0] == '\n' {
			at = Position{at.Line + 1, 1}
		}
		want, found = want[1:], found[1:]
	}
	next, nextWanted := t.quoted(), "a cell"
	if t.class == end {
		next, nextWanted = "the end of the input", "the end of the input"
	} else if board == 0 {
		nextWanted = "a number"
	}
	if found != "" {
		next = nameOf(found)
	}
	if want != "" {
		nextWanted = nameOf(want)
	}
	s.fail(at, board, "want "+nextWanted+", found "+next)
}

// nameOf names the first character of a gap.
func nameOf(gap string) string {
	r, size := utf8.DecodeRuneInString(gap)
	if i := strings.IndexRune("\n\r \t", r); i >= 0 {
		return [...]string{"a line feed", "a carriage return", "a space", "a tab"}[i]
	}
	if r == byteOrderMark {
		return "a byte order mark"
	}
	return quote.Text(gap[:size])
}
