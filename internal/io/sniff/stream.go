package sniff

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"batch/internal/format"
	"batch/internal/io/scan"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// attempt is one way to read a stream of cells, from one line on.
type attempt struct {
	syntax.Parser
	file     *file
	from     line
	spelling syntax.Options

	counted bool
	size    sizing // with no evidence if no rule gave a valid first board
	err     error
}

// stream is the best reading of a file as a stream of cells.
type stream struct {
	plan   *Plan
	err    error
	best   *attempt
	titles []line
}

// newAttempt queues tokens as its rules ask for them, from the text that more returns.
func (f *file) newAttempt(from line, spelling syntax.Options, more func(n int) []byte) *attempt {
	tokens := new(syntax.Tokenizer)
	tokens.Reset(spelling, from.at, int64(from.start))
	next := from.start
	tokens.More = func() {
		if text := more(next + 1); next < len(text) && tokens.TooLong == nil {
			next += tokens.Take(text[next:])
		} else {
			tokens.Close(true)
		}
	}
	g := syntax.Grammar{Shape: f.Shape, Blank: f.Blank, Paired: f.Paired || f.Format.Paired, Serial: f.Format.Serial && !f.Strict, Strict: f.Strict}
	return &attempt{Parser: syntax.Parser{Grammar: g, Queue: &tokens.Queue}, file: f, from: from, spelling: spelling}
}

func (f *file) planStream() *stream {
	h, err := f.readHead()
	if err != nil {
		return &stream{err: err, titles: h.titles()}
	}
	spelling := syntax.Options{Strict: f.Strict, HashComments: f.Format.Comments, Titles: f.Paired}
	best := f.reclaimTitles(&h, f.read(h.data, spelling))
	s := &stream{best: best, titles: h.titles(), err: best.err}
	if best.labelsGoal(s.titles) {
		paired := *f
		paired.Paired, spelling.Titles = true, true
		best = paired.read(best.from, spelling)
		s.best, s.err = best, best.err
	}
	s.err = cmp.Or(s.err, best.checkTitles(s.titles))
	if s.err == nil {
		s.plan = best.plan(s.titles)
	}
	return s
}

// read settles the count, the size and the blank.
func (f *file) read(from line, spelling syntax.Options) *attempt {
	a := f.newAttempt(from, spelling, f.peek)
	if a.findHead() || a.Peek(0).Class == syntax.End {
		return a.settled()
	}
	usualRead := readAs(a.Parser, usualShape(a.Parser, a.first()), a.first())
	if f.mayGuess() && f.Blank == "" && !a.streamsOn(usualRead) {
		for _, blank := range allBlankGuesses() {
			if guess := *a; guess.findHeadWith(blank) {
				return guess.settled()
			}
		}
	}
	a.fallBack(usualRead)
	return a.settled()
}

// streamsOn reports whether a first board that stops in mid-line is valid, and the next one too.
func (a *attempt) streamsOn(first syntax.Reading) bool {
	return first.Flaw == syntax.NoFlaw && isSound(a.Parser, usualShape(a.Parser, a.first()), first.Next)
}

// first returns the token after any count.
func (a *attempt) first() int {
	if a.counted {
		return 1
	}
	return 0
}

// findHead decides on a count and a size, and reports whether they give a valid first board.
func (a *attempt) findHead() bool {
	f := a.file
	switch {
	case f.Format.Header == format.Side:
		a.counted = true
		side := int(min(a.Peek(0).Value, puzzle.MaxSide))
		a.size = sizing{shape: cmp.Or(f.Shape, puzzle.Square(max(side, puzzle.MinSide))), by: given}
		return true
	case f.Strict:
		a.counted = f.Format.Header == format.Count
	case !a.Shape.Known() && isSound(a.Parser, a.Groups(0), 0):
		a.counted = false // the first number is within the board's own brackets or rows
	default:
		a.counted = counter{a.Parser, &f.Format, f.KeepGoing}.isCount() || a.countsExactLayout()
	}
	if a.counted && a.Peek(0).Value == 0 && a.EndsLine(0) {
		a.size = sizing{shape: usualShape(a.Parser, 1), by: usual}
		if !a.Shape.Known() || a.Peek(1).Class == syntax.End {
			return true
		}
	}
	a.size = findSize(a.Parser, a.first())
	countSharesLine := a.counted && !a.EndsLine(0)
	if a.size.by != noEvidence && a.size.by != grid && !countSharesLine || f.Strict || a.Shape.Known() {
		return a.size.by != noEvidence
	}

	// The count was judged by the usual sizes, which this file may not have.
	other := *a
	other.counted = !a.counted
	other.size = findSize(a.Parser, other.first())
	isNumberAlone := a.Peek(0).Class == syntax.Digit && a.EndsLine(0)
	showsSize := other.size.by == stated || other.size.by == grid
	if showsSize && (a.counted || a.size.by == noEvidence && isNumberAlone) {
		*a = other
	}
	return a.size.by != noEvidence
}

// findHeadWith is findHead for a guessed blank, whose first board must use it and end at a line end.
func (a *attempt) findHeadWith(blank string) bool {
	a.Blank = blank
	if !a.findHead() || !suits(blank, a.size.shape.Cells()) {
		return false
	}
	read := readAs(a.Parser, a.size.shape, a.boardStart())
	return read.Flaw == syntax.NoFlaw && a.EndsLine(read.Next-1)
}

func (a *attempt) boardStart() int {
	if a.size.sizeLine {
		return a.first() + 2
	}
	return a.first()
}

// fallBack chooses a size although no rule gave a valid board that ends its line.
func (a *attempt) fallBack(usualRead syntax.Reading) {
	i := a.first()
	a.size = sizing{shape: usualShape(a.Parser, i)}
	if a.Shape.Known() {
		return
	}
	refuse := func(cells int, lies puzzle.Shape) {
		a.err = a.file.fault(a.Peek(i).Position, 1, syntax.NoSize(cells, lies))
	}
	stated := a.SizeLine(i)
	if stated.Cols > 2 && !stated.Valid() && lineTokens(a.Parser, i+2, stated.Cols+1) == stated.Cols {
		refuse(stated.Cells(), stated)
		return
	}
	p, usualFails := findPermutation(a.Parser, i), usualRead.Flaw != syntax.NoFlaw
	isBoard := p.cells > a.size.shape.Cells() || usualFails && p.oneLine && p.cells > 5 && len(puzzle.ShapesOf(p.cells)) > 0
	switch square := puzzle.SquareOf(p.cells); {
	case isBoard && p.lies.Valid():
		a.size = sizing{shape: p.lies, by: grid}
	case isBoard && square.Known() && !p.lies.Known():
		a.size = sizing{shape: square, by: grid}
	case isBoard && (p.lies.Known() || p.cells > 11 || len(puzzle.ShapesOf(p.cells)) > 0):
		refuse(p.cells, p.lies)
	case !usualFails:
	case packedLine(a.Parser, 0) > 4 && packedLine(a.Parser, 0) != 9 && packedLine(a.Parser, 1) == packedLine(a.Parser, 0), packedLine(a.Parser, 0) > 4 && a.Peek(1).Class == syntax.End:
		i = 0
		refuse(packedLine(a.Parser, 0), puzzle.Shape{})
	case stated.Valid() && stated.Cols > 2 && mayBeSizeLine(a.Parser, stated, i):
		a.size = sizing{shape: stated, sizeLine: true}
	default:
		a.size.shape = cmp.Or(nearShape(a.Parser, i), a.size.shape)
	}
}

// settled makes the rules those of the chosen size.
func (a *attempt) settled() *attempt {
	a.Shape = cmp.Or(a.size.shape, a.Shape, threeByThree)
	hasOtherShapes := len(puzzle.ShapesOf(a.Shape.Cells())) > 1
	a.KeepsRows = hasOtherShapes && (a.size.by == stated || a.size.by == grid)
	read := readAs(a.Parser, a.Shape, a.boardStart())
	if a.size.sizeLine {
		a.SizeLinesEnd = math.MaxInt64
		// With two columns a size line looks like a row, so it stands above every board or only the first.
		if a.Shape.Cols == 2 && (a.SizeLine(read.Next) != a.Shape || !isSound(a.Parser, a.Shape, read.Next+2)) {
			a.SizeLinesEnd = a.Peek(a.first()).Offset + 1
		}
	}
	if a.size.by == given && read.Flaw == syntax.NoFlaw && a.IsTransposed(read) {
		a.err = a.file.fault(a.Peek(read.First).Position, 1, syntax.WrongShape(a.Written(read), a.Shape))
	}
	return a
}

func (a *attempt) trial() trial {
	t := trial{Parser: a.Parser, next: a.first(), left: -1}
	if a.counted && a.file.Format.Header != format.Side {
		t.left = int64(a.Peek(0).Value)
	}
	return t
}

// reach returns the offset of the first fault among the first cases, or the largest offset if there is none.
func (a *attempt) reach() int64 {
	t := a.trial()
	for range trialBoards {
		if !t.advance() {
			if next := a.Peek(t.next); next.Class != syntax.End || t.left > 0 || t.next == 0 {
				return next.Offset
			}
			break
		}
	}
	return math.MaxInt64
}

func (a *attempt) plan(titles []line) *Plan {
	f := a.file
	stream := &scan.Plan{
		Grammar: a.Grammar, Syntax: a.spelling, Exact: f.Format.Layout.For(a.Shape), EmptyHint: emptyHint(titles),
		IsCount: func(r syntax.Parser) bool { return counter{r, &f.Format, f.KeepGoing}.isCount() },
	}
	if a.counted {
		stream.Header = max(format.Count, f.Format.Header)
	}
	stream.SizeHint, stream.LaterSizeHint = a.sizeHints()
	plan := &Plan{Start: a.from.start, At: a.from.at, Stream: stream, Shape: a.Shape, HashBlank: a.hasHashBlank()}
	plan.Bare = !a.counted && len(titles) == 0 && a.Peek(0).Label == syntax.NoLabel
	onlyLabelsTheStart := a.spelling.Titles && len(titles) == 1 && isLabel(titles[0].text)
	if len(titles) > 0 && !onlyLabelsTheStart {
		plan.Notes = append(plan.Notes, f.titleNote(titles))
	}
	if a.Blank != f.Blank {
		plan.Notes = append(plan.Notes, f.blankNote(a.Peek(a.first()).Line, a.Blank))
	}
	if f.mayGuess() && len(titles) == 0 && isPandasHeader(a.from.text) {
		plan.Notes = append(plan.Notes, f.pandasNote(a.from.at.Line))
	}
	return plan
}

func (a *attempt) hasHashBlank() bool {
	if a.counted && a.Peek(0).Value == 0 {
		return false
	}
	for i, cells := a.boardStart(), 0; cells < a.Shape.Cells() && a.Peek(i).Class != syntax.End; i++ {
		if slices.Contains(a.Peek(i).Bytes(), '#') {
			return true
		}
		cells += a.Width(a.Peek(i))
	}
	return false
}

// sizeHints is for a size that was only a guess. Later boards get none if the first line bears it out.
func (a *attempt) sizeHints() (first, later string) {
	if a.file.Shape.Known() || a.size.by != usual && a.size.by != noEvidence || a.counted && a.Peek(0).Value == 0 {
		return "", ""
	}
	tokens := lineTokens(a.Parser, a.first(), pastSixteen)
	first = fmt.Sprintf(" (read as %v; any other size or layout needs --size)", a.Shape)
	if a.counted && tokens > 1 && a.Peek(0).Value == uint64(tokens) {
		first = fmt.Sprintf(" (read as %v; give --size, or --format princeton if the %d above is the side)", a.Shape, tokens)
	}
	if tokens == 1 || tokens%a.Shape.Cols == 0 || tokens > 16 {
		return first, ""
	}
	return first, first
}
