package rows

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/io/fastpath"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/sys/quote"
	"batch/internal/sys/simd"
)

// Options says how to read rows.
type Options struct {
	Name        string
	Kernel      simd.Kernel
	KeepGoing   bool
	KeepRows    bool           // for writing them back, or for their answers
	Exact       *format.Format // if set, the only layout allowed
	NoFastPaths bool
}

// Parser is one worker's reader of rows.
type Parser struct {
	plan        *Plan
	options     Options
	splitter    splitter
	board, goal fieldReader
	Fast        int64 // counts the boards that templates take
	runs

	text  []byte
	row   split
	at    fault.Position // of the row
	out   *cases.Collector
	exact []byte
}

// NewParser returns a parser that follows a plan.
func NewParser(plan *Plan, o Options) *Parser {
	p := &Parser{plan: plan, options: o, splitter: plan.newSplitter()}
	p.findMarks = markKernels.For(o.Kernel)
	reader := fieldReader{plain: plan.NewField(syntax.Grammar{Blank: plan.Blank}), kernel: o.Kernel, credit: firstCredit}
	if o.NoFastPaths {
		reader.credit = math.MinInt
	}
	if o.NoFastPaths || o.Exact != nil || plan.Document != nil {
		p.until = math.MaxInt
	}
	p.board, p.goal = reader, reader
	p.board.Column, p.goal.Column = plan.Board, plan.Goal
	p.goal.plain.IsGoal, p.board.plain.IsGoal = true, plan.GoalRows
	if p.goal.Fixed != nil {
		p.goal.Fixed = slices.Grow(p.goal.Fixed, fastpath.Slack)
	}
	return p
}

// Start takes whole rows, whose first is at the given position.
func (p *Parser) Start(text []byte, at fault.Position) {
	if p.plan.Document != nil {
		text = bytes.TrimSuffix(text, []byte{endMark})
	}
	p.text, p.at, p.row.Next = text, at, 0
	p.holdsHeader = p.plan.HeaderHasBoard && bytes.Contains(text, p.plan.Header)
}

// Parse reads rows until out is full, and reports whether any are left. It stops
// for good after a bad board that the run cannot go past. Boards are not numbered.
func (p *Parser) Parse(out *cases.Collector) (more bool) {
	p.out, out.Text = out, p.text
	for int(p.row.Next) < len(p.text) {
		if out.Full() {
			return true
		}
		if p.readRun() {
			continue
		}
		p.splitter.split(&p.row, p.text, int(p.row.Next), true)
		bad := p.readRow()
		if bad != nil {
			bad.Name = p.options.Name
		}
		if bad != nil && (bad.LostSync || !p.passesAsText(bad)) {
			out.AddWithoutBoard(bad, p.keptRow())
			if bad.LostSync || !p.options.KeepGoing {
				return false
			}
		} else if bad == nil && p.wantsSample {
			p.learnSkeleton()
		}
		p.at.Line += p.row.lineEnds
		if p.plan.Document != nil {
			p.at.Column = advanceColumn(p.at.Column, p.text[p.row.Start:p.row.Next])
		}
	}
	return false
}

func (p *Parser) keptRow() *cases.Row {
	if !p.options.KeepRows {
		return nil
	}
	row := &p.row
	row.Missing = int32(max(0, p.plan.Width-len(row.fields)))
	if answer := p.plan.Answer; answer.Count > 0 && answer.First < len(row.fields) {
		row.Answer = row.fields[answer.First]
		// The fields that a row has too many may be the rest of an answer with commas in it.
		isQuoted := row.Answer.Start < row.Answer.End && p.text[row.Answer.Start] == '"'
		if p.hasExtraFields() && !isQuoted {
			extra := len(row.fields) - p.plan.Width
			row.Answer.End = row.fields[answer.First+extra].End
		}
	}
	return &row.Row
}

func (p *Parser) readRow() *fault.Input {
	row := &p.row
	switch {
	case row.End-row.Start > MaxRow:
		return p.stop(tooLong)
	case row.losesSync:
		return p.stop(row.problem)
	case row.problem != "":
		return fault.At(p.position(), row.problem)
	case p.swallowsRows():
		return p.stop(fmt.Sprintf("it spans %d lines that look like rows: a quote is likely missing", row.lineEnds))
	case p.options.Exact != nil && row.Form == cases.Verbatim:
		return p.deviation(nil)
	case p.options.Exact != nil:
		return p.readPlainly()
	case row.Form == cases.Verbatim:
		p.addEmptyRow()
	case p.isHeaderAgain():
		p.addSkipped(nil)
	case p.needsAccounting() || !p.readByTemplates():
		return p.readPlainly()
	}
	return nil
}

func (p *Parser) addEmptyRow() {
	if row := p.keptRow(); row != nil {
		row.Missing = 0
		p.out.AddWithoutBoard(nil, row)
	}
}

// line returns that of the row's first character.
func (p *Parser) line() int64 {
	if p.row.indent == 0 {
		return p.at.Line
	}
	return p.position().Line
}

func (p *Parser) position() fault.Position { return p.positionOf(p.row.Start + p.row.indent) }

func (p *Parser) readByTemplates() bool {
	text, _ := p.board.text(&p.row, p.text, &p.plan.Dialect)
	hasGoal := p.goal.Count > 0
	for _, t := range p.board.templates(text) {
		if t.Size() != len(text) {
			continue
		}
		board, goal := p.out.Lanes(t.shape, hasGoal)
		if t.Read(board, text) && (!hasGoal || p.readGoalByTemplates(goal, t.shape)) {
			p.out.Accept(t.shape, p.line(), p.keptRow())
			p.Fast++
			return true
		}
	}
	return false
}

func (p *Parser) readGoalByTemplates(lane []uint8, shape puzzle.Shape) bool {
	text, _ := p.goal.text(&p.row, p.text, &p.plan.Dialect)
	for _, t := range p.goal.templates(text) {
		if t.shape == shape && t.Read(lane, text) {
			return true
		}
	}
	return false
}

func (p *Parser) readPlainly() *fault.Input {
	board := p.parse(&p.board, p.plan.Shape)
	if board.Board == nil && p.options.Exact == nil && p.isEmpty(&board) {
		p.addEmptyRow()
		return nil
	}
	if board.Board == nil {
		return board.Fault
	}
	var goal syntax.Parsed
	if p.goal.Count > 0 {
		if goal = p.parse(&p.goal, board.Shape); goal.Board == nil {
			goal.Fault.Message = "in its goal, " + goal.Fault.Message
			return goal.Fault
		}
	}
	if bad := p.hiddenFault(&board); bad != nil {
		return bad
	}
	if p.options.Exact != nil {
		p.exact = p.options.Exact.AppendCase(p.exact[:0], board.Shape, board.Board, goal.Board)
		if bad := p.deviation(p.exact); bad != nil {
			return bad
		}
	}
	p.out.Add(board.Shape, board.Board, goal.Board, p.line(), p.keptRow())
	return nil
}

func (p *Parser) parse(f *fieldReader, shape puzzle.Shape) syntax.Parsed {
	text, present := f.text(&p.row, p.text, &p.plan.Dialect)
	if !present || p.plan.Format == format.JSONRows && len(text) == 0 {
		return syntax.Parsed{Fault: fault.At(p.position(), "its row has no field "+f.Name)}
	}
	at := p.positionOf(max(p.row.Start, p.row.fields[f.First].Start))
	parsed := f.parse(text, at, shape, &p.plan.Dialect)
	if parsed.Empty && f.Name != "" {
		parsed.Fault.Message = "its field " + f.Name + " is empty"
		if f.plain.Tokens.ProseEnd > 0 {
			parsed.Fault.Message = "its field " + f.Name + " has text in place of cells: " + quote.Cut(string(text), int64(len(text)))
		}
	}
	if isCopy := f.Count > 1 || f.Fixed != nil || bytes.IndexByte(text, '\\') >= 0; isCopy {
		parsed.At = at
		if parsed.Fault != nil {
			parsed.Fault.Position = at
		}
	}
	return parsed
}

// isEmpty reports whether a row without a board has nothing else either.
func (p *Parser) isEmpty(board *syntax.Parsed) bool {
	if p.plan.Format == format.LineRows {
		line := p.text[p.row.Start:p.row.End]
		isComment := board.Empty && p.board.plain.Tokens.ProseEnd > 0
		return isComment || isBlank(line)
	}
	if p.plan.Format == format.JSONRows {
		return p.row.Form == cases.NoFields && p.plan.Document == nil
	}
	sample, _ := p.plan.Sample(p.text, int(p.row.Start), true)
	return sample.IsEmpty()
}

// positionOf places an index within the row.
func (p *Parser) positionOf(index int32) fault.Position {
	before := p.text[p.row.Start:index]
	lineStart := bytes.LastIndexByte(before, p.plan.LineEnd) + 1
	at := p.at
	if lineStart > 0 {
		at = fault.Position{Line: at.Line + int64(bytes.Count(before, []byte{p.plan.LineEnd})), Column: 1}
	}
	at.Column += syntax.Columns(before[lineStart:])
	return at
}

func (p *Parser) stop(message string) *fault.Input {
	return &fault.Input{Position: p.position(), Message: message, LostSync: true}
}
