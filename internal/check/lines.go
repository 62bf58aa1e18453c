package check

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"batch/internal/answer"
	"batch/internal/check/reply"
	"batch/internal/format"
	"batch/internal/io/rows"
	"batch/internal/solve"
	"batch/internal/sys/quote"
)

// Lines judges one answer for each board: a line of an output, or a field of the board's own row.
type Lines struct {
	scorer
	latest  Verdict       // on the board in hand
	out     *output       // nil for fields
	dialect *rows.Dialect // nil for lines
	reply   reply.Reader

	// These are about the answer in hand.
	found []byte // its start
	size  int64
	cut   bool
}

// maxQuoted is more of an answer than a report shows.
const maxQuoted = 100

// NewLines starts to judge an output whose line k answers board k.
func NewLines(r io.Reader, name string, rules Rules) *Lines {
	l := newLines(rules)
	l.out = newOutput(r, name)
	return l
}

func newLines(rules Rules) *Lines {
	return &Lines{scorer: newScorer(rules), reply: reply.Reader{WantsPath: rules.Wording.Print == format.Path, Notation: rules.Wording.Notation}}
}

// Check implements Judge.
func (l *Lines) Check(c *answer.Chunk) error {
	if l.mayCompareText(c) && !l.Wording.Parted && l.Extract == nil && l.out.skipExactly(c.Text) {
		l.recordAllRight(c)
		return l.out.err
	}
	for i := range c.Parts {
		l.checkPart(&c.Parts[i])
	}
	return l.out.err
}

func (l *Lines) checkPart(p *answer.Part) {
	if p.Len == 0 && l.OnVerdict != nil {
		l.OnVerdict(p, 0, nil)
	}
	for i := range p.Len {
		l.checkBoard(p, i)
	}
}

func (l *Lines) checkBoard(p *answer.Part, i int) {
	r := p.Result(i)
	v := &l.latest // a local one would escape to the heap
	var line int64
	switch {
	case l.out == nil:
		*v = l.judgeField(p, i, &r)
	case l.out.ensure(1):
		line = l.out.line
		*v = l.judgeLine(p, i, &r)
	default:
		l.recordMissing(p, i, l.out.line)
		return
	}
	l.record(p, i, v, func() Mismatch {
		if l.out == nil {
			line = p.Line(i)
		}
		return Mismatch{OutputLine: line, Expected: l.expected(p, i, &r), Found: l.quoted()}
	})
}

func (l *Lines) quoted() string {
	if l.cut {
		return quoteCut(l.found)
	}
	return quote.Cut(string(l.found[:min(len(l.found), maxQuoted)]), l.size)
}

func (l *Lines) expected(p *answer.Part, i int, r *solve.Result) string {
	switch {
	case r.Outcome == solve.Unsolvable:
		return l.Wording.Unsolvable
	case l.reply.WantsPath:
		return l.expectedPath(p, i, r)
	}
	return fmt.Sprint(r.Moves)
}

func (l *Lines) judgeField(p *answer.Part, i int, r *solve.Result) Verdict {
	span := p.Rows[i].Answer
	written := p.Text[span.Start:span.End]
	text := l.dialect.Unquote(written)
	l.found, l.size = text, int64(len(text))
	isAbsent := span.End == 0
	isNull := l.dialect.Format == format.JSONRows && string(written) == "null"
	// That is how solve writes the answer to an unsolvable board.
	saysUnsolvable := !isAbsent && l.Extract == nil && len(bytes.TrimSpace(text)) == 0
	switch {
	case saysUnsolvable && r.Outcome == solve.Unsolvable:
		return Verdict{Kind: Right}
	case isAbsent || isNull:
		return Verdict{Kind: Missing, Why: "there is no answer"}
	}
	return l.judgeText(p, i, r, text)
}

func (l *Lines) judgeLine(p *answer.Part, i int, r *solve.Result) Verdict {
	l.out.line++
	most := maxHeldLine
	if l.Extract != nil {
		most = maxWrongText
	}
	text, isHeld := l.out.takeLine(most)
	if !isHeld {
		return l.judgeLongLine(p, i, r)
	}
	l.found, l.size = text, int64(len(text))
	return l.judgeText(p, i, r, text)
}

func (l *Lines) judgeLongLine(p *answer.Part, i int, r *solve.Result) Verdict {
	isHopeless := func() bool { return l.reply.IllegalAt > 0 || l.reply.Moves > maxPath }
	line := longLine{out: l.out, isHopeless: isHopeless}
	l.found = slices.Clone(l.out.unread[:maxQuoted])
	l.reply.Start(p.ShapeOf(i), p.Board(&l.board, i), r.Path)
	kind := reply.Unreadable
	if l.Extract == nil {
		kind = l.reply.Read(line.more(nil), line.more)
	}
	line.skipRest()
	l.size, l.cut = line.size, line.cut
	if l.cut && !isHopeless() {
		kind = reply.Unreadable
	}
	return l.verdict(p, i, r, kind)
}

func (l *Lines) judgeText(p *answer.Part, i int, r *solve.Result, text []byte) Verdict {
	text = reply.Decode(text)
	if l.Extract != nil {
		var err error
		if text, err = l.Extract.Extract(text); err != nil {
			return Verdict{Kind: Unreadable, Why: err.Error()}
		}
		l.found, l.size = text, int64(len(text))
	}
	l.addToSample(p, i, text)
	if v, isPlain := l.judgePlainly(r, text); isPlain && !l.plain {
		return v
	}
	l.reply.Start(p.ShapeOf(i), p.Board(&l.board, i), r.Path)
	return l.verdict(p, i, r, l.reply.Read(text, nil))
}

// judgePlainly is the fast path for an answer that is just as solve writes it.
func (l *Lines) judgePlainly(r *solve.Result, text []byte) (v Verdict, isRight bool) {
	right := Verdict{Kind: Right, HasLength: true, Length: int64(r.Moves), Reaches: l.reply.WantsPath}
	switch {
	case r.Outcome == solve.Unsolvable:
		return Verdict{Kind: Right}, string(text) == l.Wording.Unsolvable
	case l.reply.WantsPath:
		return right, len(text) > 0 && l.Wording.Notation.IsBlank() && bytes.Equal(text, r.Path)
	}
	var room [20]byte
	return right, bytes.Equal(text, answer.AppendNumber(room[:0], int64(r.Moves)))
}

// verdict judges the reply that has just been read.
func (l *Lines) verdict(p *answer.Part, i int, r *solve.Result, kind reply.Kind) Verdict {
	given, unsolvable := &l.reply, r.Outcome == solve.Unsolvable
	switch {
	case kind == reply.Unreadable && given.WantsPath:
		return Verdict{Kind: Unreadable, Why: notAPath}
	case kind == reply.Unreadable:
		return Verdict{Kind: Unreadable, Why: "it is not a number"}
	case kind == reply.Unsolvable && unsolvable:
		return Verdict{Kind: Right}
	case kind == reply.Unsolvable:
		return Verdict{Kind: Wrong, Why: "the board can be solved"}
	case kind == reply.Empty && !given.WantsPath:
		return Verdict{Kind: Missing, Why: "there is no answer"}
	case kind == reply.Number && !unsolvable && given.Number == int64(r.Moves):
		return Verdict{Kind: Right, HasLength: true, Length: given.Number}
	case kind == reply.Number:
		return Verdict{Kind: Wrong, HasLength: true, Length: given.Number}
	}
	v := l.judgeReplay(p, i, r)
	if given.HasNumber && given.Number != given.Moves && !l.cut {
		v.Kind, v.Why = Wrong, fmt.Sprintf("it has %s, but opens with the length %d", quote.Count(given.Moves, "move"), given.Number)
	}
	return v
}

func (l *Lines) judgeReplay(p *answer.Part, i int, r *solve.Result) Verdict {
	path := &l.reply.Replay
	switch {
	case path.IllegalAt > 0 && l.Wording.Notation == format.Numbers:
		why := fmt.Sprintf("move %d names tile %d, which is not beside the blank", path.IllegalAt, path.BadTile)
		return Verdict{Kind: Illegal, HasLength: true, Length: path.Moves, Why: why}
	case path.IllegalAt > 0:
		return Verdict{Kind: Illegal, HasLength: true, Length: path.Moves, Why: leavesBoard(path.IllegalAt)}
	case l.cut || slices.Equal(path.Board, l.goalOf(p, i)):
		v := l.judgeLength(path.Moves, r, !path.Differs)
		v.Reaches = !l.cut
		return v
	}
	return Verdict{Kind: Unfinished, HasLength: true, Length: path.Moves, Why: notAtGoal}
}

// Finish implements Judge. Blank lines may follow the last answer.
func (l *Lines) Finish() error {
	o := l.out
	o.skipSpace(new(gap))
	extra := Mismatch{OutputLine: o.line, Expected: "the end of the output", Found: tooBlank, Kind: surplus}
	switch {
	case l.missing > 0:
		l.reportMissing("")
	case len(o.unread) > 0:
		line, _, _ := bytes.Cut(o.unread[:min(len(o.unread), 64)], []byte("\n"))
		extra.Found, extra.Why = quote.Text(string(line)), tooManyText
		l.recordMismatch(func() Mismatch { return extra })
	case o.overflowed:
		l.recordMismatch(func() Mismatch { return extra })
	}
	return o.err
}
