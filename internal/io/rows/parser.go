package rows

import (
	"bytes"
	"cmp"
	"fmt"
	"math"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/io/scan"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/quote"
	"batch/internal/simd"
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
	fast        int64 // boards that templates took
	runs

	text  []byte
	row   split
	line  int64 // of the row
	out   *cases.Collector
	exact []byte
}

// NewParser returns a parser that follows a plan.
func NewParser(plan *Plan, o Options) *Parser {
	p := &Parser{plan: plan, options: o, splitter: plan.newSplitter()}
	reader := fieldReader{plain: syntax.Field{Grammar: syntax.Grammar{Blank: plan.Blank}}, kernel: o.Kernel, credit: firstCredit}
	if o.NoFastPaths {
		reader.credit = math.MinInt
	}
	if o.NoFastPaths || o.Exact != nil {
		p.until = math.MaxInt
	}
	p.board, p.goal = reader, reader
	p.board.Column, p.goal.Column = plan.Board, plan.Goal
	return p
}

// Start takes whole rows, whose first is on the given line.
func (p *Parser) Start(text []byte, line int64) {
	p.text, p.line, p.row.Next = text, line, 0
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
		if bad := p.readRow(); bad != nil {
			out.AddWithoutBoard(bad, p.keptRow())
			if bad.LostSync || !p.options.KeepGoing {
				return false
			}
		} else if p.wantsSample {
			p.learnSkeleton()
		}
		p.line += p.row.lineEnds
	}
	return false
}

// TakeFastCount returns how many boards templates have taken since the last call.
func (p *Parser) TakeFastCount() int64 {
	n := p.fast
	p.fast = 0
	return n
}

func (p *Parser) keptRow() *cases.Row {
	if !p.options.KeepRows {
		return nil
	}
	row := &p.row
	row.Missing = int32(max(0, p.plan.Width-len(row.fields)))
	if answer := p.plan.Answer; answer.Count > 0 && answer.First < len(row.fields) {
		row.Answer = row.fields[answer.First]
	}
	return &row.Row
}

func (p *Parser) readRow() *fault.Input {
	row := &p.row
	swallowsRows := row.lineEnds > 1 && len(row.fields) != p.plan.Width
	switch {
	case row.End-row.Start > MaxRow:
		return p.stop(TooLong())
	case row.pastLimit:
		return p.stop(row.problem)
	case row.problem != "":
		return p.fault(p.positionOf(row.Start), row.problem)
	case swallowsRows:
		return p.stop(fmt.Sprintf("it spans %d lines and has %d fields, not %d: a quote is likely missing", row.lineEnds, len(row.fields), p.plan.Width))
	case p.options.Exact == nil && p.readByTemplates():
		return nil
	}
	return p.readPlainly()
}

func (p *Parser) readByTemplates() bool {
	text, _ := p.board.text(&p.row, p.text, &p.plan.Dialect)
	hasGoal := p.goal.Count > 0
	for _, t := range p.board.templates(text) {
		if t.Size() != len(text) {
			continue
		}
		board, goal := p.out.Lanes(t.shape, hasGoal)
		if t.Read(board, text) && (!hasGoal || p.readGoalByTemplates(goal, t.shape)) {
			p.out.Accept(t.shape, p.line, p.keptRow())
			p.fast++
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
		if row := p.keptRow(); row != nil {
			row.Missing = 0
			p.out.AddWithoutBoard(nil, row)
		}
		return nil
	}
	if board.Board == nil {
		return p.fault(board.At, board.Problem)
	}
	var goal syntax.Parsed
	if p.goal.Count > 0 {
		if goal = p.parse(&p.goal, board.Shape); goal.Board == nil {
			return p.fault(goal.At, "in its goal, "+goal.Problem)
		}
	}
	if p.options.Exact != nil {
		p.exact = p.options.Exact.AppendCase(p.exact[:0], board.Shape, board.Board, goal.Board)
		if bad := Deviation(p.options.Name, p.line, p.text[p.row.Start:p.row.Next], p.exact); bad != nil {
			return bad
		}
	}
	p.out.Add(board.Shape, board.Board, goal.Board, p.line, p.keptRow())
	return nil
}

func (p *Parser) parse(f *fieldReader, shape puzzle.Shape) syntax.Parsed {
	text, present := f.text(&p.row, p.text, &p.plan.Dialect)
	if !present || p.plan.Format == format.JSONRows && len(text) == 0 {
		return syntax.Parsed{At: p.positionOf(p.row.Start), Problem: "its row has no field " + f.Name}
	}
	at := p.positionOf(max(p.row.Start, p.row.fields[f.First].Start))
	parsed := f.parse(text, at, shape, &p.plan.Dialect)
	if parsed.Empty && f.Name != "" {
		parsed.Problem = "its field " + f.Name + " is empty"
		if f.plain.Tokens.ProseEnd > 0 {
			parsed.Problem = "its field " + f.Name + " has text in place of cells: " + quote.Cut(string(text), int64(len(text)))
		}
	}
	if isCopy := f.Count > 1 || bytes.IndexByte(text, '\\') >= 0; isCopy {
		parsed.At = at
	}
	return parsed
}

// isEmpty reports whether a row without a board has nothing else either.
func (p *Parser) isEmpty(board *syntax.Parsed) bool {
	if p.plan.Format == format.LineRows {
		line := p.text[p.row.Start:p.row.End]
		isComment := board.Empty && p.board.plain.Tokens.ProseEnd > 0 && syntax.LabelSize(line) == 0
		return isComment || isBlank(line)
	}
	sample, _ := p.plan.Sample(p.text, int(p.row.Start), true)
	return sample.IsEmpty()
}

// positionOf places an index within the row.
func (p *Parser) positionOf(index int32) fault.Position {
	before := p.text[p.row.Start:index]
	lineStart := bytes.LastIndexByte(before, p.plan.LineEnd) + 1
	return fault.Position{
		Line:   p.line + int64(bytes.Count(before[:lineStart], []byte{p.plan.LineEnd})),
		Column: 1 + syntax.Columns(before[lineStart:]),
	}
}

func (p *Parser) fault(at fault.Position, message string) *fault.Input {
	return &fault.Input{Name: p.options.Name, Position: at, Message: message}
}

func (p *Parser) stop(message string) *fault.Input {
	lost := p.fault(p.positionOf(p.row.Start), message)
	lost.LostSync = true
	return lost
}

// Deviation returns the first place in which a line differs from the exact one, or nil.
func Deviation(name string, line int64, found, want []byte) *fault.Input {
	same := 0
	for same < min(len(found), len(want)) && found[same] == want[same] {
		same++
	}
	if same == len(found) && same == len(want) {
		return nil
	}
	wanted := cmp.Or(string(want[same:]), "\n")
	return &fault.Input{
		Name: name, Position: fault.Position{Line: line, Column: int64(same) + 1},
		Message: fmt.Sprintf("want %s, found %s; the exact line is %s", scan.NameOf(wanted), scan.NameOf(string(found[same:])), quote.Text(string(want))),
	}
}
