package rows

import (
	"bytes"
	"fmt"
	"slices"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// This file accounts for what a row holds beside its board, and for rows that hold none.

const (
	// shortestBoard is the fewest bytes that can hold one.
	shortestBoard = puzzle.MinSide * puzzle.MinSide
	// SureCells is the fewest that make a board by more than chance. Fewer may be a serial number, or a row of a larger one.
	SureCells = 9
)

// needsAccounting reports whether the row has anything that hiddenFault must look at.
func (p *Parser) needsAccounting() bool {
	return slices.ContainsFunc(p.row.goals, p.mayBeGoal) || p.hasExtraFields() || p.lacksLineEnd()
}

func (p *Parser) mayBeGoal(field cases.Span) bool {
	return field.End-field.Start >= shortestBoard && p.plan.MayBeGoal(p.text[field.Start:field.End])
}

func (p *Parser) hasExtraFields() bool {
	return p.plan.Format == format.CSVRows && len(p.row.fields) > p.plan.Width
}

func (p *Parser) lacksLineEnd() bool {
	return p.plan.Format == format.CSVRows && p.row.End == p.row.Next
}

// hiddenFault returns what a row with a valid board would lose in silence, or nil.
func (p *Parser) hiddenFault(board *syntax.Parsed) *fault.Input {
	row, plan := &p.row, p.plan
	if i := slices.IndexFunc(row.goals, p.mayBeGoal); i >= 0 {
		return fault.At(p.positionOf(row.goals[i].Start), "this field is named as a goal, but the first rows have no valid goal in it").Lacking(fault.GoalOrItsField)
	}
	if plan.Format != format.CSVRows {
		return nil
	}
	boardEnd := p.spanOf(plan.Board).End
	afterBoards := max(boardEnd, p.spanOf(plan.Goal).End)
	if p.hasExtraFields() && plan.Resembles(p.text[afterBoards:row.End], board.Shape) {
		return p.stop(fmt.Sprintf("it has %d fields, not %d, and a second board: a line end is likely missing", len(row.fields), plan.Width))
	}
	endsInCell := boardEnd == row.End && syntax.IsCell(p.text[boardEnd-1])
	showsRows := bytes.IndexByte(p.text[p.spanOf(plan.Board).Start:boardEnd], '/') >= 0
	if p.lacksLineEnd() && endsInCell && !showsRows && board.Cells < plan.UsualCells {
		return fault.At(board.At, fmt.Sprintf("the input ends after %d cells with no line end, and is likely cut short; if not, end the line", board.Cells))
	}
	return nil
}

// swallowsRows reports whether the further lines of a quoted field are likely rows of their own.
func (p *Parser) swallowsRows() bool {
	row, plan := &p.row, p.plan
	if row.lineEnds <= 1 || plan.Format != format.CSVRows {
		return false
	}
	boards := 0
	var alone split
	for line := range bytes.SplitSeq(p.text[row.Start:row.End], []byte{plan.LineEnd}) {
		line = bytes.ReplaceAll(line, []byte(`"`), nil)
		p.splitter.split(&alone, line, 0, true)
		if text, present := p.board.text(&alone, line, &plan.Dialect); present && len(alone.fields) >= plan.Width {
			p.board.plain.Shape = plan.Shape
			if parsed := p.board.plain.Parse(text, p.at); parsed.Board != nil && parsed.Cells >= SureCells {
				boards++
			}
		}
	}
	return boards > 1 || len(row.fields) != plan.Width
}

func (p *Parser) isHeaderAgain() bool {
	text := bytes.TrimPrefix(p.text[p.row.Start:p.row.End], []byte(string(syntax.ByteOrderMark)))
	return len(p.plan.Header) > 0 && bytes.Equal(text, p.plan.Header)
}

// passesAsText adds a row without a board if it is a rule or a comment, or may be a footer, and reports whether it did.
func (p *Parser) passesAsText(bad *fault.Input) bool {
	row, plan := &p.row, p.plan
	line := bytes.TrimLeft(p.text[row.Start:row.End], " \t|")
	if len(line) == 0 || plan.Document != nil || p.options.Exact != nil {
		return false
	}
	text, _ := p.board.plain.ReadText(line[:min(len(line), syntax.LookAhead)])
	lacksFields := row.Form == cases.Malformed && plan.Format == format.JSONRows && line[0] != '{' || len(row.fields) < max(2, plan.Width) && plan.Format == format.CSVRows
	hasAlignment := bytes.Contains(line, []byte(":-")) || bytes.Contains(line, []byte("-:"))
	alignsColumns := hasAlignment && len(bytes.Trim(line, "|:- \t")) == 0
	switch {
	case (text.Kind == syntax.Rule || alignsColumns) && plan.Delimiter == '|' && line[0] != '`':
		row.Form = cases.Rule
		p.addEmptyRow()
	case !plan.TakesText || !lacksFields:
		return false
	case text.Kind == syntax.Rule, syntax.OpensComment(line) && text.Role != syntax.Goal:
		row.Form = cases.Verbatim
		p.addSkipped(nil)
	case text.Kind == syntax.Title, text.Kind == syntax.LabelledNumber:
		p.addSkipped(bad)
	default:
		return false
	}
	return true
}

func (p *Parser) addSkipped(unlessFooter *fault.Input) {
	added := p.out.AddWithoutBoard(unlessFooter, p.keptRow())
	added.Skipped = syntax.SkippedLine(p.at.Line, p.text[p.row.Start:p.row.End])
}

// Footer passes over the text after the last board and an empty line. It must see all batches in order.
type Footer struct {
	Skipped  syntax.Skipped // and every other row of text
	lastLine int64          // of the last row that was not empty
	held     *fault.Input   // the fault of its first line, should a board follow
}

// Take clears the fault of a batch that is part of the footer. If a board shows that
// it was no footer, the batch gets that fault.
func (f *Footer) Take(b *cases.Batch) {
	isText := b.Skipped.Lines > 0
	switch {
	case isText && b.Fault != nil && (f.held != nil || f.lastLine > 0 && b.Fault.Line > f.lastLine+1):
		if f.held == nil {
			f.held = b.Fault
		}
		if b.Fault = nil; b.Rows != nil {
			b.Rows[0].Form = cases.Verbatim
		}
	case b.Count() > 0 && f.held != nil:
		bad := *f.held
		bad.LostSync, *b = true, cases.Batch{Fault: &bad}
	case b.Len > 0:
		f.lastLine = b.Line(b.Len - 1)
	case b.Fault != nil:
		f.lastLine = b.Fault.Line
	case isText:
		f.lastLine = b.Skipped.FirstLine
	}
	if isText && b.Fault == nil {
		f.Skipped.Add(b.Skipped)
	}
}
