package check

import (
	"bytes"
	"io"
	"strconv"

	"batch/internal/answer"
	"batch/internal/format"
	"batch/internal/puzzle"
	"batch/internal/solve"
)

// Words judges an output word by word, forgiving case and spacing unless the rules do not.
type Words struct {
	scorer
	out             *wordReader
	want            gap      // the white space due before the next word
	unsolvableWords [][]byte // that an unsolvable board is answered with

	// These are about the board in hand.
	part     *answer.Part
	index    int
	result   solve.Result
	verdict  Verdict
	mismatch Mismatch
	atEnd    bool // the output ended before its answer began
	taken    int  // words
	text     []byte
}

// NewWords starts to judge the output in r.
func NewWords(r io.Reader, name string, rules Rules) *Words {
	out := &wordReader{output: newOutput(r, name), paths: rules.Wording.Print.NeedsPath(), notation: rules.Wording.Notation, shape: puzzle.Square(3)}
	return &Words{scorer: newScorer(rules), out: out, unsolvableWords: bytes.Fields([]byte(rules.Wording.Unsolvable))}
}

// Check implements Judge.
func (w *Words) Check(c *answer.Chunk) error {
	if w.skipSame(c) {
		w.recordAllRight(c)
		return w.out.err
	}
	for p := range c.Parts {
		w.part = &c.Parts[p]
		if w.part.Len == 0 && w.OnVerdict != nil {
			w.OnVerdict(w.part, 0, nil)
		}
		for w.index = range w.part.Len {
			w.checkBoard()
		}
	}
	return w.out.err
}

// mayCompareText reports whether a chunk's text is all of its right answers, and equal text is all that is asked.
func (s *scorer) mayCompareText(c *answer.Chunk) bool {
	return !s.plain && s.OnVerdict == nil && c.Worded == c.Boards && len(c.Text) > 0
}

func (w *Words) skipSame(c *answer.Chunk) bool {
	body := bytes.TrimLeft(c.Text, "\n")
	// A solved board's empty path at the end might yet take the next word.
	if !w.mayCompareText(c) || w.out.peeked || len(body) == 0 || bytes.HasSuffix(body, []byte("\n\n")) {
		return false
	}
	w.out.skipSpace(&w.out.gap)
	want := w.want
	want.newlines += int64(len(c.Text) - len(body))
	if w.ExactSpacing && w.out.gap != want || !w.out.skipExactly(body) {
		return false
	}
	w.want, w.out.gap = gap{newlines: 1}, gap{newlines: 1}
	return true
}

// Finish implements Judge.
func (w *Words) Finish() error {
	next := w.out.peek()
	mismatch := func(kind Kind, found, why string) {
		w.recordMismatch(func() Mismatch {
			return Mismatch{OutputLine: next.line, Expected: "the end of the output", Found: found, Why: why, Kind: kind}
		})
	}
	switch {
	case w.missing > 0:
		w.reportMissing(w.out.whyEnded())
	case next.size > 0:
		mismatch(surplus, next.quoted(), tooManyText)
	case w.out.overflowed:
		mismatch(surplus, tooBlank, "")
	case w.ExactSpacing && next.before != w.want && w.score.Wrong == 0:
		mismatch(Wrong, next.quoted(), spacingDiffers)
	}
	return w.out.err
}

const (
	spacingDiffers = "the whitespace before it differs"
	caseDiffers    = "the letter case differs"
)

// object notes the board's first problem.
func (w *Words) object(found *word, kind Kind, why string, expected func() string) {
	if w.verdict.Kind != Right {
		return
	}
	w.verdict.Kind, w.verdict.Why = kind, why
	if found.size == 0 {
		w.verdict.Kind, w.atEnd = Missing, w.taken == 0
	}
	if w.shows() {
		w.mismatch = Mismatch{OutputLine: found.line, Expected: expected(), Found: found.quoted()}
	}
}

// firstLine words the right answer, without any path on a line of its own.
func (w *Words) firstLine() string {
	a := format.Answer{Index: w.part.First + int64(w.index), Moves: w.result.Moves}
	if w.result.Outcome == solve.Unsolvable {
		a.Outcome = format.Unsolvable
	}
	wording := w.Wording
	wording.Print = format.Moves
	return string(bytes.TrimSpace(wording.Append(nil, &a)))
}

func (w *Words) checkBoard() {
	w.result, w.out.shape = w.part.Result(w.index), w.part.ShapeOf(w.index)
	w.verdict, w.atEnd, w.taken = Verdict{Kind: Right}, false, 0
	number := w.part.First + int64(w.index)
	if w.Wording.Parted && number > 1 {
		w.want.newlines++
	}
	if w.Wording.Numbered {
		w.expect([]byte("Case"))
		w.want.spaces++
		w.expect(append(strconv.AppendInt(w.text[:0], number, 10), ':'))
		w.want.spaces++
	}
	if w.Wording.Print == format.Path {
		w.sampleNextWord()
	}
	switch {
	case w.result.Outcome == solve.Unsolvable:
		w.expectUnsolvable()
	case w.Wording.Print == format.Path:
		w.expectPath()
	default:
		w.verdict.Length, w.verdict.HasLength = w.out.peek().number()
		w.text = strconv.AppendInt(w.text[:0], int64(w.result.Moves), 10)
		w.expect(w.text)
	}
	w.want.newlines++
	if w.Wording.Print == format.MovesAndPath {
		w.sampleNextWord()
		w.expectPathLine()
		w.want.newlines++
	}

	if w.atEnd {
		w.recordMissing(w.part, w.index, w.out.peek().line)
	} else {
		w.record(w.part, w.index, &w.verdict, func() Mismatch { return w.mismatch })
	}
}

// sampleNextWord passes over a solved board, whose next word may be another board's.
func (w *Words) sampleNextWord() {
	if w.sample.wantsMore && !w.isSolved(w.part, w.index) {
		w.addToSample(w.part, w.index, w.out.peek().text)
	}
}

// take consumes a word, and reports whether the white space before it is as due.
func (w *Words) take() (taken *word, spaced bool) {
	taken = w.out.take()
	spaced = taken.before == w.want
	w.want = gap{}
	if taken.size > 0 {
		w.taken++
	}
	return taken, spaced
}

func (w *Words) claimsUnsolvable(found *word) bool { return found.is(w.unsolvableWords[0], true) }

// skipRestOfClaim consumes the rest of a wrong "unsolvable", so that later answers stay aligned.
func (w *Words) skipRestOfClaim(first *word) {
	if !w.claimsUnsolvable(first) {
		return
	}
	for _, next := range w.unsolvableWords[1:] {
		if w.out.peek().is(next, true) {
			w.take()
		}
	}
}

// expect consumes a word, and reports whether it is right but for case and spacing.
func (w *Words) expect(text []byte) bool {
	found, spaced := w.take()
	switch {
	case !found.is(text, true):
		w.object(found, w.kindOfWrong(found), "", w.firstLine)
		w.skipRestOfClaim(found)
		return false
	case w.ExactCase && !found.is(text, false):
		w.object(found, Wrong, caseDiffers, w.firstLine)
	case w.ExactSpacing && !spaced:
		w.object(found, Wrong, spacingDiffers, w.firstLine)
	}
	return true
}

// kindOfWrong tells whether a wrong word could be the answer to some board.
func (w *Words) kindOfWrong(found *word) Kind {
	_, isNumber := found.number()
	switch {
	case w.claimsUnsolvable(found), w.Wording.Print != format.Path && isNumber:
		return Wrong
	case w.Wording.Print != format.Path || found.walk.notPath:
		return Unreadable
	}
	if v := w.replay(found); v.Kind != Right && found.size > 0 {
		w.verdict.Length, w.verdict.HasLength = v.Length, true
		return v.Kind
	}
	return Wrong
}

func (w *Words) expectUnsolvable() {
	if w.Wording.Print != format.Path && !w.claimsUnsolvable(w.out.peek()) {
		w.verdict.Length, w.verdict.HasLength = w.out.peek().number()
	}
	if !w.expect(w.unsolvableWords[0]) {
		return
	}
	for _, next := range w.unsolvableWords[1:] {
		w.want.spaces++
		if !w.out.peek().is(next, true) {
			w.object(w.out.peek(), Wrong, "", w.firstLine)
			return
		}
		w.expect(next)
	}
}

func (w *Words) replay(found *word) Verdict {
	return found.walk.verdict(w.part.Board(&w.board, w.index), w.goalOf(w.part, w.index))
}

func (w *Words) expectPath() {
	// A solved board needs no word, and takes one only if that leads back to the goal.
	if w.result.Moves == 0 && w.isSolved(w.part, w.index) {
		if next := w.out.peek(); next.size == 0 || w.replay(next).Kind != Right {
			w.verdict.HasLength, w.verdict.Reaches = true, true
			return
		}
	}
	w.judgePath()
}

// expectPathLine judges the path that follows a number of moves.
func (w *Words) expectPathLine() {
	next := w.out.peek()
	hasPath := next.size > 0 && !next.is([]byte("Case"), true)
	switch {
	case hasPath && w.result.Outcome == solve.Unsolvable:
		found, _ := w.take()
		w.object(found, Wrong, "", func() string { return "no path" })
	case hasPath:
		w.judgePath()
	case w.result.Moves > 0:
		w.object(next, Wrong, "the path is missing", func() string { return string(w.spell(nil, w.part, w.index, &w.result)) })
	}
}

func (w *Words) judgePath() {
	found, spaced := w.take()
	v := Verdict{Kind: Wrong}
	if found.size > 0 && !w.claimsUnsolvable(found) {
		v = w.replay(found)
	}
	if v.Reaches || found.cut && v.Kind == Unfinished {
		w.text = w.spell(w.text[:0], w.part, w.index, &w.result)
		v = w.judgeLength(found.size, &w.result, found.is(w.text, true))
	}
	hasWrongCase := w.Wording.Capitals && found.walk.hasLower || !w.Wording.Capitals && found.walk.hasUpper
	switch {
	case v.Kind != Right:
	case w.ExactCase && hasWrongCase:
		v.Kind, v.Why = Wrong, caseDiffers
	case w.ExactSpacing && !spaced:
		v.Kind, v.Why = Wrong, spacingDiffers
	}
	w.verdict.Length, w.verdict.HasLength, w.verdict.Reaches = v.Length, v.HasLength, v.Reaches && !found.cut
	if v.Kind != Right {
		w.object(found, v.Kind, v.Why, func() string { return w.expectedPath(w.part, w.index, &w.result) })
		w.skipRestOfClaim(found)
	}
}
