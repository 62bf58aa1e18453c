package sniff

import (
	"fmt"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/rows"
	"batch/internal/io/scan"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// Plan says how to read a file. It has either a Stream or Rows.
type Plan struct {
	Start  int // the first byte to read
	At     fault.Position
	Stream *scan.Plan
	Rows   *rows.Plan

	Shape     puzzle.Shape // of the first board
	HashBlank bool         // the first board has # for its blank
	MayBePair bool         // a stream with no count, no title, and no label that its second board repeats
	Titles    syntax.Skipped
	Notes     []fault.Message

	file *file
}

// HasGoals reports whether each board comes with its own.
func (p *Plan) HasGoals() bool {
	if p.Rows != nil {
		return p.Rows.Goal.Count > 0 || p.Rows.GoalRows
	}
	return p.Stream.Paired || p.Stream.GoalsAbove
}

// Blank returns the file's own spelling of the blank, if it has one.
func (p *Plan) Blank() string {
	if p.Rows != nil {
		return p.Rows.Blank
	}
	return p.Stream.Blank
}

// ReadsLike reports whether two plans find the same boards and goals in the same places.
func (p *Plan) ReadsLike(other *Plan) bool { return p.meaning() == other.meaning() }

func (p *Plan) meaning() string {
	if s := p.Stream; s != nil {
		return fmt.Sprint(p.Start, p.HashBlank, s.Grammar, s.Header, s.Closers, s.Headings, s.Syntax.EveryLine, s.Syntax.EmptyBlank)
	}
	r := p.Rows
	return fmt.Sprint(p.Start, p.HashBlank, r.Grammar, r.Format, r.Delimiter, r.LineEnd, r.Document != nil, r.Board, r.Goal, r.Answer, r.Paths, r.GoalRows)
}

// Judge returns the name of the first judge with the standard goal in whose exact
// layout a stream opens, or "".
func (p *Plan) Judge() string {
	if p.file == nil {
		return ""
	}
	f := *p.file
	return f.judge(p.Shape, 1, func(judge format.Format) bool {
		return judge.Shape == p.Shape && judge.Goal.Name == "" && !judge.Paired
	})
}

// judge returns the name of the first of some formats in whose exact layout the file opens with so many boards, or "".
func (f *file) judge(shape puzzle.Shape, boards int, among func(format.Format) bool) string {
	for _, judge := range format.All() {
		if !among(judge) {
			continue
		}
		strict := &scan.Plan{
			Grammar: syntax.Grammar{Shape: shape, Paired: judge.Paired, Strict: true}, Syntax: syntax.Options{Strict: true},
			Header: judge.Header, Exact: judge.Layout.For(shape), CountHint: func(*syntax.Token, int64) (string, fault.Lack) { return "", fault.Nothing },
		}
		a := attempt{plan: &Plan{At: startOfText, Stream: strict}}
		if f.try(&a); a.good >= boards && a.fault == nil {
			return judge.Name
		}
	}
	return ""
}
