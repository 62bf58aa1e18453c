package sniff

import (
	"bytes"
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
	found []column
	plan  *rows.Plan
	notes []string
	err   error
}

func (p *planner) fail(message string) {
	if p.err == nil {
		p.err = p.fault(fault.Position{Line: p.model().line, Column: 1}, 0, message)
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
		p.found = slices.DeleteFunc(p.found, func(c column) bool { return c.overlaps(at) })
		return p.planned(at)
	}
	// A key may be absent from the first row, and from that alone.
	for n := 0; p.Dialect.Format == format.JSONRows && n < sampleRows && p.row(n) != nil; n++ {
		for _, path := range p.row(n).Paths {
			if strings.Join(path, ".") == text {
				p.plan.Paths = append(p.plan.Paths, path)
				return rows.Column{First: len(p.plan.Paths) - 1, Count: 1, Name: quote.Text(text)}
			}
		}
	}
	// More rows may bring it.
	if p.Dialect.Format == format.JSONRows && (!p.file.ended && p.ended || len(p.model().Fields) == 0) {
		p.plan.Paths = append(p.plan.Paths, strings.Split(text, "."))
		return rows.Column{First: len(p.plan.Paths) - 1, Count: 1, Name: quote.Text(text)}
	}
	p.fail(fmt.Sprintf("%s %s names no field; %s", flag, quote.Text(text), p.listFields()))
	return rows.Column{}
}

func (p *planner) planned(at place) rows.Column {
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
	if p.Dialect.Format == format.JSONRows {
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
	f := *p.file
	if len(p.model().Fields) == 0 && p.Dialect.Format == format.CSVRows { // the reader will say why
		f.Column, f.GoalColumn, f.AnswerColumn = "", "", ""
	}
	if f.AnswerColumn != "" {
		p.plan.Answer = p.named("--answer-column", f.AnswerColumn)
	}
	if f.GoalColumn != "" && p.fixed.Count == 0 {
		p.plan.Goal = p.named("--goal-column", f.GoalColumn)
	}
	if p.Document != nil && p.Document.List == f.Column {
		f.Column = ""
	}
	if f.Column != "" {
		p.plan.Board = p.named("--column", f.Column)
	}
	goals := slices.DeleteFunc(slices.Clone(p.found), func(c column) bool { return !p.isGoal(c) })
	switch start := slices.IndexFunc(p.names(), namesStart); {
	case len(goals) < len(p.found) || f.Column != "":
		p.found = slices.DeleteFunc(p.found, p.isGoal)
	case len(goals) > 0 && start >= 0:
		p.found = []column{{place: place{first: start, count: 1}}} // the reader will say what is wrong with it
	case len(goals) > 0:
		p.fail(fmt.Sprintf("only the field %s holds boards, and it is named as a goal; --column names the boards", p.nameOf(goals[0].place)))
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
	if p.plan.Goal.Count == 0 && p.fixed.Count > 0 {
		p.plan.Goal = p.fixed
		p.notes = append(p.notes, f.note(p.top.at.Line, "taking the goal from the key %s; --goal overrides it", p.fixed.Name))
	}
	if wantsGoal && f.AnswerColumn == "" {
		p.watchOtherGoals()
	}
	if f.IgnoreGoals {
		p.plan.Goal = rows.Column{}
	}
	p.plan.GoalRows = f.Paired && p.plan.Goal.Count == 0
}

// watchOtherGoals has the reader refuse a board in a field that is named as a goal, and not taken for one.
func (p *planner) watchOtherGoals() {
	p.plan.NamesGoal = namesGoal
	for i, name := range p.names() {
		isUsed := func(c rows.Column) bool { return place{first: c.First, count: c.Count}.covers(i) }
		if p.header >= 0 && namesGoal(name) && !isUsed(p.plan.Board) && !isUsed(p.plan.Goal) {
			p.plan.OtherGoals = append(p.plan.OtherGoals, i)
		}
		if fields := p.model().Fields; namesGoal(name) && p.plan.Goal.Count == 0 && i < len(fields) && !isNumber(fields[i]) {
			p.notes = append(p.notes, p.note(p.model().line, "the field %s holds no board, so it is not taken for the goal", quote.Text(name)))
		}
	}
}

// only returns the column of the one column, and fails if there is not exactly one.
func (p *planner) only(found []column, what, flag string) rows.Column {
	var names []string
	for _, c := range found {
		names = append(names, p.nameOf(c.place))
	}
	switch {
	case len(found) == 1:
		return p.planned(found[0].place)
	case len(found) > 1:
		p.fail(fmt.Sprintf("the fields %s each hold %s; choose one with %s", quote.List(names, "and"), what, flag))
	case len(p.model().Fields) <= 1 && p.Dialect.Format == format.CSVRows:
		return p.planned(place{count: 1}) // the reader will say what is wrong with it
	case p.Dialect.Format == format.JSONRows && (len(p.model().Fields) == 0 || slices.Contains(p.names(), "board")):
		p.plan.Paths = append(p.plan.Paths, []string{"board"})
		return rows.Column{First: len(p.plan.Paths) - 1, Count: 1, Name: `"board"`}
	default:
		if i := slices.Index(p.names(), "board"); i >= 0 {
			return p.planned(place{first: i, count: 1})
		}
		p.fail(fmt.Sprintf("no field of the first %d rows holds a valid board; %s; %s names the one that should", sampleRows, p.listFields(), flag))
	}
	return rows.Column{}
}

// attempt returns the one plan of a table.
func (t *table) attempt(stated bool) *attempt {
	if t.guessesBlank() && !t.needsBlank() {
		return nil
	}
	f, isCSV := t.file, t.Dialect.Format == format.CSVRows
	r := &rows.Plan{Dialect: t.Dialect, Grammar: syntax.Grammar{Shape: f.Shape, Blank: t.prose.blank}, Guesses: fieldGuesses(t.prose.blank), TakesText: f.mayGuess(), Names: t.topNames()}
	p := &planner{table: t, found: t.columns(), plan: r}
	plan := &Plan{Start: t.top.start, At: t.top.at, Rows: r, Shape: f.Shape, Titles: skippedLines(t.titleRows())}
	if t.first > 0 {
		above := t.row(t.first - 1)
		plan.Start, plan.At.Line = above.Next, above.line+above.LineEnds
	}
	a := &attempt{plan: plan, stated: stated, isConclusive: stated && t.isConvincing()}
	if t.row(t.first + sampleRows); len(t.rows) > t.first {
		a.sample = t.text[plan.Start:t.rows[min(len(t.rows)-1, t.first+sampleRows)].Next]
	}
	plan.Start += t.documentStart
	r.Head = slices.Clone(f.text[:plan.Start])
	if isCSV {
		r.Width = len(t.model().Fields)
	}
	if len(p.found) > 0 {
		plan.Shape, plan.HashBlank = p.found[0].shape, p.found[0].hash
	}
	if f.mayGuess() {
		r.FirstCells = plan.Shape.Cells()
	}
	p.chooseColumns()
	if t.header >= 0 {
		t.describeHeader(r)
	}
	plan.Notes, a.refusal = slices.Concat(p.notes, t.blankNotes(t.model().line), t.headerNotes()), p.err

	// A small board in the first row may be there by chance.
	isPlain := len(p.found) > 0 && (p.found[0].cells >= 9 || bytes.ContainsAny(t.model().Fields[min(p.found[0].first, len(t.model().Fields)-1)], "/[ "))
	isKeyed := !isCSV && (f.Column != "" || f.Format.Rows != "") && len(t.rows) > 0
	a.ready = f.knowsLineEnd() && !t.guessesNumber() && (t.data >= 0 && (isPlain || f.Column != "") || isKeyed)
	return a
}

func (t *table) describeHeader(r *rows.Plan) {
	header := t.row(t.header)
	r.HeaderEnd, r.Width = header.End, len(header.Fields)
	// A header that is nothing but a board is one wherever else it stands.
	if isBoard := len(t.boards(header)) > 0; !isBoard || r.Width > r.Board.Count {
		r.Header, r.HeaderHasBoard = slices.Clone(t.textOf(header)), isBoard
	}
}

func (t *table) headerNotes() []string {
	first := t.row(t.first)
	switch {
	case first != nil && t.header < 0 && t.Header == Unset && t.Dialect.Format == format.CSVRows && isNumbering(first.Fields):
		return []string{t.pandasNote(first.line)}
	case t.isGuessedHeader():
		return []string{t.note(t.row(t.header).line, "taking this row for a header; if it is data, give --header=false")}
	}
	return nil
}

// topNames returns the names that a new field must not have.
func (t *table) topNames() (names []string) {
	if t.header >= 0 {
		return t.names()
	}
	for n := range t.rows {
		for _, path := range t.rows[n].Paths {
			if len(path) > 0 && !slices.Contains(names, path[0]) {
				names = append(names, path[0])
			}
		}
	}
	return names
}

func (t *table) titleRows() (titles []line) {
	for n := range t.first {
		if r := t.row(n); n != t.header && !t.isFiller(r) {
			titles = append(titles, line{at: fault.Position{Line: r.line}, text: t.textOf(r)})
		}
	}
	return titles
}
