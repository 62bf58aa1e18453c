package sniff

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/scan"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// shownBy is what gives a stream its size.
type shownBy uint8

const (
	byChance shownBy = iota // nothing but that the cells make such boards
	byLines
	byMarks // brackets, slashes or a size line
	byFlag
)

// layout is one way in which a stream of cells may be laid out.
type layout struct {
	*evidence
	shape       puzzle.Shape
	shownBy     shownBy
	counted     bool // or under a side
	hasSizeLine bool
	isParted    bool // an empty line follows the count, as in a judge's file
	first       int  // the first board's first token
}

// streams makes a candidate of a sizer. It tries each size with a count and without.
func streams(sizes sizer) proposer {
	return func(e *evidence, yield func(*attempt) bool) bool {
		for _, counted := range e.countings() {
			for _, l := range sizes(e, e.firstCell(counted)) {
				l.evidence, l.counted, l.first = e, counted, e.firstCell(counted)
				l.isParted = counted && e.Peek(1).Breaks > 1
				if l.hasSizeLine {
					l.first = pastText(e.Parser, l.first+2)
				}
				if l.isPossible() && !yield(l.attempt()) {
					return false
				}
			}
		}
		return true
	}
}

func (l *layout) isPossible() bool {
	return l.suits(l.shape.Cells()) && l.allowsCounting() && l.bearsOutBlank() && !l.isChance()
}

// firstCell returns the token after any count and any lines of text.
func (e *evidence) firstCell(counted bool) int {
	if counted {
		return pastText(e.Parser, 1)
	}
	return pastText(e.Parser, 0)
}

func (l *layout) firstBoard() syntax.Reading { return readAs(l.Parser, l.shape, l.first) }

// bearsOutBlank reports whether the first board needs a guessed blank. If that is a number, the second must too.
func (l *layout) bearsOutBlank() bool {
	if !l.guessesBlank() {
		return true
	}
	first, plain := l.firstBoard(), l.Parser
	plain.Blank = ""
	isValidWithout := func(i int) bool {
		read := readAs(plain, l.shape, i)
		return read.Flaw == syntax.NoFlaw && plain.EndsLine(read.Next-1)
	}
	if first.Flaw != syntax.NoFlaw || !l.EndsLine(first.Next-1) || isValidWithout(l.first) {
		return false
	}
	second := pastText(plain, first.Next)
	if l.needsSecondBoard(l.shape.Cells()) && l.shownBy < byMarks && !isValid(l.Parser, l.shape, second) {
		return false
	}
	return !l.guessesNumber() || !isValidWithout(second)
}

// isChance reports whether a lone square board is more likely what is left of a larger one:
// the start of a line that was cut short, or a grid that has lost its largest tile.
func (l *layout) isChance() bool {
	if l.shownBy != byChance {
		return false
	}
	first := l.firstBoard()
	if first.Flaw != syntax.NoFlaw {
		return false
	}
	if line := l.Peek(l.first).Line; l.Peek(first.Next-1).Line == line {
		isCutShort := l.shape.Rows == puzzle.MinSide && l.Peek(first.Next).Class == syntax.End && l.endsInOpenLine()
		return isCutShort && l.Peek(l.first).Label.Kind != syntax.NoText
	}
	r, widest := l.WithShape(l.shape), 0
	for i := l.first; i < first.Next; {
		line := r.LineFrom(i, l.shape.Cells())
		i, widest = line.Next, max(widest, line.Cells)
	}
	return widest > 1 && (l.shape.Cells()+1)%widest == 0 && l.Peek(first.Next).Class == syntax.End
}

// attempt makes the plan of a layout.
func (l *layout) attempt() *attempt {
	f, p := l.file, l.prose
	p.shape = l.shape
	r := l.WithShape(l.shape)
	firstLine := r.LineFrom(l.first, l.shape.Cells())
	p.packedRows = firstLine.Tokens() == 1 && firstLine.Cells == l.shape.Cols
	p.ruled = f.mayGuess() && firstLine.Cells < l.shape.Cells()

	from, titles := l.start(&p)
	label := l.Peek(l.first).Label
	p.labelled = label.Kind != syntax.NoText
	stream := &scan.Plan{
		Grammar: r.Grammar, Exact: f.Format.Layout.For(l.shape), IsCount: opensSection,
		TakesText: f.mayGuess(), Headings: l.headings(), Closers: l.closers(),
		GuessesSize: l.shownBy < byMarks, CountHint: l.countHint,
	}
	if l.counted {
		stream.Header = max(format.Count, f.Format.Header)
	}
	stream.KeepsRows = l.shownBy != byFlag && len(puzzle.ShapesOf(l.shape.Cells())) > 1
	stream.SizeLinesEnd = l.sizeLinesEnd()
	l.findGoals(stream, &p)
	stream.Syntax = f.tokenizing(&p)

	plan := &Plan{Start: from.start, At: from.at, Stream: stream, Shape: l.shape, HashBlank: l.hasHashBlank(), file: f}
	for _, title := range titles {
		plan.Titles.Add(syntax.SkippedLine(title.at.Line, title.text))
	}
	isSeries := p.labelled && l.Peek(l.firstBoard().Next).Label.Form == label.Form
	plan.MayBePair = !l.counted && len(titles) == 0 && !isSeries
	plan.Notes = l.blankNotes(l.Peek(l.first).Line)
	if f.mayGuess() && len(titles) == 0 {
		plan.Notes = append(plan.Notes, f.pandasNotes(l.data.text, l.data.at.Line)...)
	}
	if stream.GoalsAbove && !f.IgnoreGoals {
		plan.Notes = append(plan.Notes, f.note(l.Peek(l.first).Line, fault.SureGoal, "taking this board for the goal of those after it"))
	}

	a := &attempt{plan: plan, layout: l, stated: l.shownBy >= byMarks, ready: l.isPlainAtOnce(stream)}
	if first := l.firstBoard(); l.shownBy == byFlag && first.Flaw == syntax.NoFlaw && r.IsTransposed(first) {
		a.refusal = &fault.Input{Position: l.Peek(l.first).Position, Board: 1, Message: syntax.WrongShape(r.Written(first), l.shape)}
	}
	return a
}

// start returns the line on which the scanner starts, and the titles above it. That is
// the first title which may be a damaged board, now that the size is known.
func (l *layout) start(p *prose) (from line, titles []line) {
	label := l.Peek(0).Label
	for i, title := range l.titles {
		text, size := p.readWhole(title.text)
		holdsCells := title.Kind != syntax.Label && (size == 0 || text.Kind == syntax.Label)
		lacksValue := title.Kind == syntax.MissingValue && label.Kind != syntax.NoText
		repeatsHeading := i+2 == len(l.titles) && title.Form == l.titles[i+1].Form && !bytes.Equal(title.text, l.titles[i+1].text)
		if holdsCells || lacksValue || title.Form == label.Form || repeatsHeading && !l.counted {
			return title, l.titles[:i]
		}
	}
	return l.data, l.titles
}

// headings returns the forms of the text above the first board.
func (l *layout) headings() (forms []syntax.Form) {
	const nearest = 4
	for _, title := range l.titles[max(0, len(l.titles)-nearest):] {
		if title.Kind == syntax.Title || title.Kind == syntax.Label {
			forms = append(forms, title.Form)
		}
	}
	for i := range l.first {
		if text := l.Peek(i).Text; text.Kind == syntax.Title || text.Kind == syntax.EmptyLabel {
			forms = append(forms, text.Form)
		}
	}
	return forms
}

func (l *layout) sizeLinesEnd() int64 {
	if !l.hasSizeLine {
		return 0
	}
	// With two columns a size line looks like a row, so it stands above every board or only the first.
	next := l.firstBoard().Next
	if l.shape.Cols == 2 && (l.SizeLine(next) != l.shape || !isValid(l.Parser, l.shape, next+2)) {
		return l.Peek(l.first).Offset
	}
	return math.MaxInt64
}

// findGoals settles whether the first board is a goal, or has one after it.
func (l *layout) findGoals(stream *scan.Plan, p *prose) {
	if l.file.Strict {
		return
	}
	if l.Peek(l.first).Label.Role == syntax.Goal {
		stream.GoalsAbove = !stream.Paired
		return
	}
	stream.Paired = stream.Paired || l.isHeadedAsPairs()
	// The first board may be damaged, so the second is found by its text.
	r, second, cells := l.WithShape(l.shape), l.first, 0
	hasText := func(t *syntax.Token) bool { return t.Label.Role != syntax.NoRole || t.Text.Kind != syntax.NoText }
	for ; cells == 0 || !hasText(r.Peek(second)); second++ {
		if cells += r.Width(r.Peek(second)); cells > l.shape.Cells()*3/2 || r.Peek(second).Class == syntax.End {
			return
		}
	}
	t := *r.Peek(second)
	isEnd := t.Text.Role == syntax.Closes && r.Peek(second+1).Class != syntax.End && r.Peek(second+1).Text.Kind == syntax.NoText
	text := cmp.Or(t.Text, t.Label)
	isGoal := text.Role == syntax.Goal || isEnd || text.Role == syntax.MentionsGoal && l.opensWithStart()
	if isGoal || text.Kind == syntax.Title && stream.Paired && l.mayGuess() {
		p.goalHeading = text.Form
	}
	if !stream.Paired && isGoal {
		stream.Paired, stream.GoalsNamed = true, true
	}
}

// isHeadedAsPairs reports whether the line above the boards is two names such as "start goal",
// and the first line holds more than one board.
func (l *layout) isHeadedAsPairs() bool {
	names := strings.FieldsFunc(strings.TrimLeft(string(l.above.text), "#"), syntax.IsSeparator)
	r, cells := l.WithShape(l.shape), l.shape.Cells()
	return len(names) == 2 && namesStart(names[0]) && namesGoal(names[1]) && r.LineFrom(l.first, 2*cells).Cells > cells
}

// opensWithStart reports whether the text before the first board calls it a start, as "Enter the start state:" does.
func (l *layout) opensWithStart() bool {
	from := l.above.start
	if l.Peek(l.first).Label.Kind != syntax.NoText {
		from = l.data.start
	}
	text := string(l.text[from:l.Peek(l.first).Offset])
	return hasWord(text, startWords) && !hasWord(text, goalWords)
}

func (l *layout) hasHashBlank() bool {
	r := l.WithShape(l.shape)
	for i, cells := l.first, 0; cells < l.shape.Cells() && r.Peek(i).Class != syntax.End; i++ {
		if slices.Contains(r.Peek(i).Bytes(), '#') {
			return true
		}
		cells += r.Width(r.Peek(i))
	}
	return false
}

// isPlainAtOnce reports whether the first case leaves little doubt, before any other has arrived.
func (l *layout) isPlainAtOnce(stream *scan.Plan) bool {
	mayBeCount := !l.counted && l.Peek(0).Class == syntax.Digit && l.Peek(0).Label.Kind == syntax.NoText && l.EndsLine(0) && l.Peek(1).Class == syntax.End && l.Peek(0).Bytes()[0] != '0'
	awaitsGoal := !stream.Paired && !stream.GoalsAbove && l.Peek(l.first).Label.Role == syntax.Start
	if mayBeCount || awaitsGoal || l.counted && !l.EndsLine(0) || l.guessesNumber() {
		return false
	}
	isSquareGrid := l.shape.IsSquare() && (l.shownBy == byLines || l.shape.Rows > puzzle.MinSide)
	endsParagraph := syntax.LineEnds(l.text[len(bytes.TrimRight(l.text, " \t\r\n")):]) > 1
	return l.shownBy >= byMarks || isSquareGrid || endsParagraph
}
