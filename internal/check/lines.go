package check

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"batch/internal/answer"
	"batch/internal/format"
	"batch/internal/io/rows"
	"batch/internal/puzzle"
	"batch/internal/solve"
	"batch/internal/sys/quote"
)

// Lines judges one answer for each board: a line of an output, or a field of the board's own row.
type Lines struct {
	scorer
	latest     Verdict       // on the board in hand
	out        *output       // nil for fields
	dialect    *rows.Dialect // nil for lines
	reply      reply
	neighbours map[puzzle.Shape][][puzzle.Moves]int8

	// These are about the answer in hand.
	found []byte // its start
	size  int64
	cut   bool
}

// maxLine leaves room for the longest path to be spelled in words.
const maxLine = 16 * maxPath

// NewLines starts to judge an output whose line k answers board k.
func NewLines(r io.Reader, name string, rules Rules) *Lines {
	l := newLines(rules)
	l.out = newOutput(r, name)
	return l
}

func newLines(rules Rules) *Lines {
	return &Lines{
		scorer: scorer{Rules: rules}, neighbours: map[puzzle.Shape][][puzzle.Moves]int8{},
		reply: reply{wantsPath: rules.Wording.Print == format.Path, notation: rules.Wording.Notation},
	}
}

// Check implements Judge.
func (l *Lines) Check(c *answer.Chunk) error {
	if l.mayCompareText(c) && !l.Wording.Parted && l.out.skipExactly(c.Text) {
		l.score.Boards += c.Boards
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
	return quote.Cut(string(l.found[:min(len(l.found), 100)]), l.size)
}

func (l *Lines) expected(p *answer.Part, i int, r *solve.Result) string {
	switch {
	case r.Outcome == solve.Unsolvable:
		return l.Wording.Unsolvable
	case l.reply.wantsPath:
		return l.expectedPath(p, i, r)
	}
	return fmt.Sprint(r.Moves)
}

func (l *Lines) judgeField(p *answer.Part, i int, r *solve.Result) Verdict {
	span := p.Rows[i].Answer
	written := p.Text[span.Start:span.End]
	text := l.dialect.Unquote(written)
	l.found, l.size = text, int64(len(text))
	isAbsent, isNull := span.End == 0, l.dialect.Format == format.JSONRows && string(written) == "null"
	// That is how solve writes the answer to an unsolvable board.
	saysUnsolvable := isNull || l.dialect.Format == format.CSVRows && !isAbsent && len(text) == 0 && l.reply.wantsPath
	switch {
	case saysUnsolvable && r.Outcome == solve.Unsolvable:
		return Verdict{Kind: Right}
	case isAbsent || isNull:
		return Verdict{Kind: Missing, Why: "there is no answer"}
	}
	return l.judgeText(p, i, r, text)
}

func (l *Lines) judgeLine(p *answer.Part, i int, r *solve.Result) Verdict {
	o := l.out
	o.line++
	if end := bytes.IndexByte(o.unread, '\n'); end >= 0 {
		l.found = bytes.TrimSuffix(o.unread[:end], []byte("\r"))
		l.size, o.unread = int64(len(l.found)), o.unread[end+1:]
		return l.judgeText(p, i, r, l.found)
	}

	// The line goes on past what has been read, perhaps for ever.
	l.startReply(p, i, r)
	l.found, l.size = nil, 0
	blank := 0
	for ended := false; !ended && o.ensure(1); {
		var piece []byte
		piece, o.unread, ended = bytes.Cut(o.unread, []byte("\n"))
		l.reply.feed(piece)
		l.found = append(l.found, piece[:min(len(piece), 100-len(l.found))]...)
		l.size += int64(len(piece))
		if blank += len(piece); len(bytes.TrimSpace(piece)) > 0 {
			blank = 0
		}
		if blank > maxBlankSpace || l.size > maxLine || l.size > maxWrongText && l.reply.hopeless() {
			l.cut = true
			l.reply.unreadable = l.reply.unreadable || !l.reply.hopeless()
			o.giveUp()
		}
	}
	return l.verdict(p, i, r)
}

func (l *Lines) judgeText(p *answer.Part, i int, r *solve.Result, text []byte) Verdict {
	if v, isPlain := l.judgePlainly(r, text); isPlain && !l.plain {
		return v
	}
	l.startReply(p, i, r)
	l.reply.feed(text)
	return l.verdict(p, i, r)
}

// judgePlainly is the fast path for an answer that is just as solve writes it.
func (l *Lines) judgePlainly(r *solve.Result, text []byte) (v Verdict, isRight bool) {
	right := Verdict{Kind: Right, HasLength: true, Length: int64(r.Moves), Reaches: l.reply.wantsPath}
	switch {
	case r.Outcome == solve.Unsolvable:
		return Verdict{Kind: Right}, string(text) == l.Wording.Unsolvable
	case l.reply.wantsPath:
		return right, len(text) > 0 && l.Wording.Notation.IsBlank() && bytes.Equal(text, r.Path)
	}
	var room [20]byte
	return right, bytes.Equal(text, answer.AppendNumber(room[:0], int64(r.Moves)))
}

func (l *Lines) startReply(p *answer.Part, i int, r *solve.Result) {
	shape := p.ShapeOf(i)
	if l.neighbours[shape] == nil {
		l.neighbours[shape] = shape.Neighbours()
	}
	l.reply.start(p.Board(&l.board, i), l.neighbours[shape], r.Path)
}

func (l *Lines) verdict(p *answer.Part, i int, r *solve.Result) Verdict {
	reply, unsolvable := &l.reply, r.Outcome == solve.Unsolvable
	switch kind := reply.end(); {
	case kind == unreadableReply && reply.wantsPath:
		return Verdict{Kind: Unreadable, Why: notAPath}
	case kind == unreadableReply:
		return Verdict{Kind: Unreadable, Why: "it is not a number"}
	case kind == unsolvableReply && unsolvable:
		return Verdict{Kind: Right}
	case kind == unsolvableReply:
		return Verdict{Kind: Wrong, Why: "the board can be solved"}
	case kind == emptyReply && !reply.wantsPath:
		return Verdict{Kind: Missing, Why: "there is no answer"}
	case kind == numberReply && !unsolvable && reply.number == int64(r.Moves):
		return Verdict{Kind: Right, HasLength: true, Length: reply.number}
	case kind == numberReply:
		return Verdict{Kind: Wrong, HasLength: true, Length: reply.number}
	case reply.illegalAt > 0:
		return Verdict{Kind: Illegal, HasLength: true, Length: reply.moves, Why: reply.whyIllegal()}
	case l.cut || slices.Equal(reply.board, l.goalOf(p, i)):
		v := l.judgeLength(reply.moves, r, !reply.differs)
		v.Reaches = !l.cut
		return v
	}
	return Verdict{Kind: Unfinished, HasLength: true, Length: reply.moves, Why: notAtGoal}
}

// Finish implements Judge. Blank lines may follow the last answer.
func (l *Lines) Finish() error {
	o := l.out
	o.skipSpace(new(gap))
	extra := Mismatch{OutputLine: o.line, Expected: "the end of the output", Found: tooBlank}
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
