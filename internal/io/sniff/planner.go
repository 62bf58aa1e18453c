package sniff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/rows"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/quote"
)

// planner picks a table's columns.
type planner struct {
	*table
	found []candidate
	plan  *rows.Plan
	notes []string
	err   error
}

func (p *planner) fail(message string) {
	if p.err == nil {
		p.err = p.file.fault(fault.Position{Line: p.model().line, Column: 1}, 0, message)
	}
}

func (p *planner) listFields() string {
	var names []string
	for i := range min(len(p.names()), 40) {
		names = append(names, p.nameOf(place{first: i, count: 1}))
	}
	if len(names) == 0 {
		return "there are no fields"
	}
	return "the fields are " + quote.List(names, "and")
}

// named returns the column that a flag names.
func (p *planner) named(flag, text string) rows.Column {
	at, found := p.resolve(text)
	if found {
		p.found = slices.DeleteFunc(p.found, func(c candidate) bool { return c.overlaps(at) })
		return p.column(at)
	}
	// A key may be absent from the first row, and from that alone.
	for n := 0; p.Format == format.JSONRows && n < sampleRows && p.row(n) != nil; n++ {
		for _, path := range p.row(n).Paths {
			if strings.Join(path, ".") == text {
				p.plan.Paths = append(p.plan.Paths, path)
				return rows.Column{First: len(p.plan.Paths) - 1, Count: 1, Name: quote.Text(text)}
			}
		}
	}
	p.fail(fmt.Sprintf("%s %s names no field; %s", flag, quote.Text(text), p.listFields()))
	return rows.Column{}
}

func (p *planner) column(at place) rows.Column {
	column := rows.Column{First: at.first, Count: at.count, Name: p.nameOf(at)}
	if at.count > 1 {
		p.plan.Shape = at.shape
		if !at.shape.Known() {
			p.fail("in the fields " + column.Name + ", " + strings.TrimSuffix(syntax.NoSize(at.count, puzzle.Shape{}), ", or part its rows with /"))
		}
	}
	if names := p.names(); at.first+at.count <= len(names) {
		column.Order = numberedOrder(names[at.first:][:at.count])
	}
	if column.Order != nil {
		p.notes = append(p.notes, p.file.note(p.model().line, "taking the fields %s in the order of their numbers", column.Name))
	}
	if p.Format == format.JSONRows {
		column.First = len(p.plan.Paths)
		p.plan.Paths = append(p.plan.Paths, p.model().Paths[at.first:][:min(at.count, len(p.model().Paths)-at.first)]...)
	}
	return column
}

// numberedOrder returns the places of some names in the order of their numbers, as for
// t0, t1, t10, t2 and so on. It is nil if they are in order, or are not numbered that way.
func numberedOrder(names []string) []int {
	const digits = "0123456789"
	prefix, numbers := strings.TrimRight(names[0], digits), make([]int, len(names))
	for i, name := range names {
		number, err := strconv.Atoi(strings.TrimPrefix(name, prefix))
		if numbers[i] = number; err != nil || strings.TrimRight(name, digits) != prefix {
			return nil
		}
	}
	order := make([]int, len(names))
	for place := range order {
		if order[place] = slices.Index(numbers, slices.Min(numbers)+place); order[place] < 0 {
			return nil
		}
	}
	if slices.IsSorted(order) {
		return nil
	}
	return order
}

func (p *planner) chooseColumns() {
	f := p.file
	if f.AnswerColumn != "" {
		p.plan.Answer = p.named("--answer-column", f.AnswerColumn)
	}
	if f.GoalColumn != "" {
		p.plan.Goal = p.named("--goal-column", f.GoalColumn)
	}
	if f.Column != "" {
		p.plan.Board = p.named("--column", f.Column)
	}
	goals := slices.DeleteFunc(slices.Clone(p.found), func(c candidate) bool { return !p.isGoal(c) })
	switch start := slices.IndexFunc(p.names(), namesStart); {
	case len(goals) < len(p.found) || f.Column != "":
		p.found = slices.DeleteFunc(p.found, p.isGoal)
	case len(goals) > 0 && start >= 0:
		p.found = []candidate{{place: place{first: start, count: 1}}} // the reader will say what is wrong with it
	default:
		goals = nil // they are the only boards
	}
	wantsGoal := f.GoalColumn == "" && !f.IgnoreGoals
	if f.Paired && wantsGoal && len(goals) == 0 && (len(p.found) == 2 || len(p.found) == 1 && f.Column != "") {
		last := len(p.found) - 1
		goals, p.found = p.found[last:], p.found[:last]
	}

	if f.Column == "" {
		p.plan.Board = p.only(p.found, "boards", "--column")
	}
	if wantsGoal && len(goals) > 0 {
		p.plan.Goal = p.only(goals, "goals", "--goal-column")
		if !f.Paired {
			p.notes = append(p.notes, f.note(p.model().line, "taking each board's goal from the field %s; --goal overrides it", p.plan.Goal.Name))
		}
	}
	if wantsGoal && len(goals) == 0 {
		p.noteUnusedGoal()
	}
	if f.IgnoreGoals {
		p.plan.Goal = rows.Column{}
	}
	p.plan.GoalRows = f.Paired && p.plan.Goal.Count == 0
}

// noteUnusedGoal speaks of a field that is named as a goal and looks like a lost or spoilt one.
func (p *planner) noteUnusedGoal() {
	fields := p.model().Fields
	for i, name := range p.names()[:len(fields)] {
		isBoard := p.plan.Board.Name == quote.Text(name) || p.plan.Board.Count > 1
		if namesGoal(name) && !isBoard && (isEmpty(fields[i]) || len(fields[i]) >= nearCells) {
			p.notes = append(p.notes, p.file.note(p.model().line, "the field %s holds no board, so it is not taken for the goal", quote.Text(name)))
		}
	}
}

// only returns the column of the one candidate, and fails if there is not exactly one.
func (p *planner) only(found []candidate, what, flag string) rows.Column {
	var names []string
	for _, c := range found {
		names = append(names, p.nameOf(c.place))
	}
	switch {
	case len(found) == 1:
		return p.column(found[0].place)
	case len(found) > 1:
		p.fail(fmt.Sprintf("the fields %s each hold %s; choose one with %s", quote.List(names, "and"), what, flag))
	case len(p.model().Fields) <= 1 && p.Format == format.CSVRows:
		return p.column(place{count: 1}) // the reader will say what is wrong with it
	case p.Format == format.JSONRows && (len(p.model().Fields) == 0 || slices.Contains(p.names(), "board")):
		p.plan.Paths = append(p.plan.Paths, []string{"board"})
		return rows.Column{First: len(p.plan.Paths) - 1, Count: 1, Name: `"board"`}
	default:
		if i := slices.Index(p.names(), "board"); i >= 0 {
			return p.column(place{first: i, count: 1})
		}
		p.fail(fmt.Sprintf("no field of the first %d rows holds a valid board; %s; %s names the one that should", sampleRows, p.listFields(), flag))
	}
	return rows.Column{}
}

func (t *table) plan() (*Plan, error) {
	f := t.file
	p := &planner{table: t, found: t.candidates(), plan: &rows.Plan{Dialect: t.Dialect, Grammar: syntax.Grammar{Shape: f.Shape, Blank: t.blank}}}
	plan := &Plan{Start: f.afterByteOrderMark(), At: startOfText, Rows: p.plan, Shape: f.Shape}
	if t.first > 0 {
		above := t.row(t.first - 1)
		plan.Start, plan.At.Line = above.Next, above.line+above.LineEnds
	}
	if len(p.found) > 0 {
		plan.Shape, plan.HashBlank = p.found[0].shape, p.found[0].hash
	}
	p.plan.Head = slices.Clone(f.peek(plan.Start)[:plan.Start])
	p.plan.Names = t.topNames()
	if t.Format == format.CSVRows {
		p.plan.Width = len(t.model().Fields)
	}
	if t.header >= 0 {
		p.plan.HeaderEnd, p.plan.Width = t.row(t.header).End, len(t.row(t.header).Fields)
	}
	if len(t.model().Fields) == 0 { // the reader will say why
		f.Column, f.GoalColumn, f.AnswerColumn = "", "", ""
	}
	p.chooseColumns()

	if t.blank != f.Blank {
		p.notes = append(p.notes, f.blankNote(t.model().line, t.blank))
	}
	if first := t.row(t.first); first != nil && t.header < 0 && f.Header == Unset && isNumbering(first.Fields) {
		p.notes = append(p.notes, f.pandasNote(first.line))
	}
	if titles := t.titles(); len(titles) > 0 {
		p.notes = append(p.notes, f.titleNote(titles))
	}
	plan.Notes = p.notes
	return plan, p.err
}

// topNames returns the names that a new field must not have.
func (t *table) topNames() (names []string) {
	if t.header >= 0 {
		return t.names()
	}
	for n := range t.rows {
		for _, path := range t.rows[n].Paths {
			if !slices.Contains(names, path[0]) {
				names = append(names, path[0])
			}
		}
	}
	return names
}

func (t *table) titles() (titles []line) {
	for n := range t.first {
		if r := t.row(n); n != t.header && !r.IsEmpty() {
			titles = append(titles, line{at: fault.Position{Line: r.line}, text: t.file.peek(r.End)[r.start:r.End]})
		}
	}
	return titles
}

// planLines reads nothing: each line stands alone.
func (f *file) planLines() *Plan {
	plan := &rows.Plan{
		Dialect: rows.Dialect{Format: format.LineRows, LineEnd: f.lineEnd()},
		Grammar: syntax.Grammar{Shape: f.Shape, Blank: f.Blank}, Board: rows.Column{Count: 1}, GoalRows: f.Paired, Width: 1,
	}
	return &Plan{At: startOfText, Rows: plan, Shape: f.Shape}
}
