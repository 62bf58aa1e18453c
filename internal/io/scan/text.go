package scan

import (
	"slices"

	"batch/internal/io/syntax"
)

// This file accounts for a line of text that stands where a board could: it is
// passed over by a rule, or it is a bad board.

const (
	maxForms = 64
	// maxTextLines bounds the look ahead for the board under a heading.
	maxTextLines = 1000
)

// textSeen is what has stood beside the boards so far.
type textSeen struct {
	forms    []syntax.Form // of headings and labels
	labelled bool          // some board has had a label
	inFooter bool
	skipped  syntax.Skipped
	mention  int64 // the line of the first board whose label mentions a goal
}

func (t *textSeen) remember(form syntax.Form) {
	if len(t.forms) < maxForms && !slices.Contains(t.forms, form) {
		t.forms = append(t.forms, form)
	}
}

// Text returns the lines that have been passed over, and the line of the first
// board whose label mentions a goal, or 0.
func (s *Scanner) Text() (skipped syntax.Skipped, mention int64) {
	skipped = s.text.skipped
	skipped.Add(s.tokens.Rules)
	return skipped, s.text.mention
}

// noteLabel takes the first token of a case.
func (s *Scanner) noteLabel(t *syntax.Token) {
	if t.Label.Kind != syntax.NoText {
		s.text.labelled = true
		s.noteHeading(t.Label, t.Line)
	}
}

func (s *Scanner) noteHeading(text syntax.Text, line int64) {
	s.text.remember(text.Form)
	if text.Role == syntax.MentionsGoal && s.text.mention == 0 {
		s.text.mention = line
	}
}

// afterText returns the first token after some lines of text that is cells, a missing
// value or the end, or that repeats the first of those lines.
func (s *Scanner) afterText() int {
	for i := 1; ; i++ {
		t := s.peek(i).Text
		if t.Kind == syntax.NoText || t.Kind == syntax.MissingValue || t.Form == s.peek(0).Text.Form || i == maxTextLines {
			return i
		}
	}
}

func (s *Scanner) readText() {
	t, passes := *s.peek(0), s.passesText()
	switch {
	case s.starved():
	case passes:
		if t.Text.Kind != syntax.LabelledNumber {
			s.noteHeading(t.Text, t.Line)
		}
		s.text.skipped.Add(t.Skipped())
		s.recovery.consume(1)
	case s.stage == atHead || s.section.left == 0 || t.Text.Role == syntax.Goal:
		s.loseSync(s.parser.Describe(&syntax.Reading{Flaw: syntax.NotCells}), s.cases+1)
	default:
		s.reject(s.parser.Describe(&syntax.Reading{Flaw: syntax.NotCells}))
	}
}

// passesText reports whether the line in hand is a labelled number, a heading or a footer.
func (s *Scanner) passesText() bool {
	t := *s.peek(0)
	isLabel := t.Text.Kind == syntax.EmptyLabel
	isRepeated := slices.Contains(s.text.forms, t.Text.Form)
	switch {
	case t.Text.Kind == syntax.MissingValue, isLabel && t.Text.Role == syntax.Goal, !isLabel && !s.plan.TakesText:
		return false
	case t.Text.Kind == syntax.LabelledNumber:
		return !isRepeated && s.cases > 0
	case s.text.inFooter:
		return true
	}

	next := s.peek(s.afterText())
	comesAgain := next.Text.Form == t.Text.Form || next.Label.Form == t.Text.Form
	hasHeadings, afterEmptyLine := len(s.plan.Headings) > 0, t.Breaks > 1
	switch {
	case comesAgain || s.starved():
		return false
	case next.Class == syntax.End:
		s.text.inFooter = !isRepeated && s.cases > 0 && (afterEmptyLine || t.Text.Role == syntax.Closes)
		return s.text.inFooter
	case isLabel:
		return isRepeated || hasHeadings || !s.text.labelled
	}
	return hasHeadings && (isRepeated || afterEmptyLine)
}

// textInPlaceOfBoard returns how many tokens of text stand for the bad board, if the
// next board plainly starts after them, and otherwise 0.
func (s *Scanner) textInPlaceOfBoard() int {
	first, next := s.peek(0).Text, 1
	if first.Kind == syntax.NoText {
		return 0
	}
	if isHeading := first.Kind != syntax.MissingValue && slices.Contains(s.plan.Headings, first.Form); isHeading {
		next = s.afterText()
	}
	if t := s.peek(next); t.Class == syntax.End || t.Text.Kind != syntax.NoText || t.Breaks > 1 || s.parser.IsValid(next) {
		return next
	}
	return 0
}
