package scan

import "batch/internal/io/syntax"

// Form is how one case lies on its lines.
type Form struct {
	Lines     int  // that are not blank
	Gapped    bool // a blank line or a label lies inside it
	EndsLine  bool
	SplitsRow bool // a line ends within one of its rows
}

// usualForm is what the good cases so far have in common.
type usualForm struct {
	known    bool
	lines    int  // 0 if they differ
	ragged   bool // one did not end at a line end
	gapped   bool // one was
	unparted bool // one had no blank line before it, or one inside
	lastGood int64
}

// sampleCases is how many cases the scanner reads before any fast path may. Unless
// it must go on past errors, they alone set the usual form: the lexer sees no layout.
const sampleCases = 8

// noteForm adds a good case, given the line ends and the number of cases before it.
func (s *Scanner) noteForm(form Form, breaks uint8, before int64) {
	u := &s.usual
	if before >= sampleCases && !s.options.KeepGoing {
		return
	}
	if !u.known {
		u.lines = form.Lines
	} else if u.lines != form.Lines {
		u.lines = 0
	}
	u.known, u.lastGood = true, before
	u.ragged = u.ragged || !form.EndsLine
	u.gapped = u.gapped || form.Gapped
	u.unparted = u.unparted || form.Gapped || before > 0 && breaks < 2
}

func (s *Scanner) formOf(tokens int) Form {
	form := Form{Lines: 1, EndsLine: !s.usual.ragged && s.tokens.EndsLine(tokens-1)}
	for i, cells := 1, 0; i < tokens; i++ {
		t := s.peek(i)
		cells += s.parser.Width(s.peek(i - 1))
		form.SplitsRow = form.SplitsRow || t.Breaks > 0 && cells%s.plan.Shape.Cols != 0
		form.Lines += min(int(t.Breaks), 1)
		form.Gapped = form.Gapped || t.Breaks > 1 || t.Label.Kind != syntax.NoText && !s.plan.Paired
	}
	return form
}

// Unusual reports whether a form breaks the usual form in a way that a borrowed cell would.
// Whether such a case is good depends on the next one.
func (s *Scanner) Unusual(form Form) bool {
	u := &s.usual
	endsMidLine := !form.EndsLine && !u.ragged && (u.known || form.SplitsRow)
	hasNewGap := form.Gapped && !u.gapped && (u.known || !s.plan.Paired)
	return !s.plan.Strict && (hasNewGap || endsMidLine)
}
