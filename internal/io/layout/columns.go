package layout

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/grammar"
	"batch/internal/io/rows"
	"batch/internal/io/token"
	"batch/internal/puzzle"
	"batch/internal/quote"
)

var startOfText = fault.Position{Line: 1, Column: 1}

// candidate is a place in the row of the first board, and the sampled rows that have a board there.
type candidate struct {
	place
	rows int
}

func (p place) covers(field int) bool { return p.first <= field && field < p.first+p.count }

func (p place) overlaps(other place) bool { return p.covers(other.first) || other.covers(p.first) }

// model returns the row whose fields the columns are numbered by.
func (t *table) model() *row {
	for n := max(t.data, t.first); n < headRows+sampleRows && t.row(n) != nil; n++ {
		if !t.row(n).IsEmpty() {
			return t.row(n)
		}
	}
	return &row{line: 1}
}

// names returns those of the fields. They are empty where there is no header.
func (t *table) names() []string {
	model := t.model()
	names := make([]string, len(model.Fields))
	for i, path := range model.Paths {
		names[i] = strings.Join(path, ".")
	}
	if t.header >= 0 {
		header := t.row(t.header).Fields
		names = append(names, make([]string, max(0, len(header)-len(names)))...)
		for i, name := range header {
			names[i] = string(bytes.TrimSpace(name))
		}
	}
	return names
}

func (t *table) nameOf(p place) string {
	names := t.names()
	one := func(i int) string {
		if i < len(names) && names[i] != "" {
			return names[i]
		}
		return strconv.Itoa(i + 1)
	}
	if p.count > 1 {
		return quote.Text(one(p.first) + ".." + one(p.first+p.count-1))
	}
	return quote.Text(one(p.first))
}

func namesGoal(name string) bool { return token.LabelOf([]byte(name)) == token.GoalLabel }

func namesStart(name string) bool {
	name = strings.ToLower(name)
	return !namesGoal(name) && (name == "board" || strings.Contains(name, "start") || strings.Contains(name, "initial"))
}

func (t *table) isGoal(c candidate) bool {
	names := t.names()
	return c.first < len(names) && namesGoal(names[c.first])
}

// leavesDoubt reports whether the row of the first board may mislead about where boards are.
func (t *table) leavesDoubt() bool {
	data := t.row(t.data)
	found := t.boards(data)
	goals := 0
	for i, name := range t.names() {
		if !namesGoal(name) {
			continue
		}
		if !slices.ContainsFunc(found, func(p place) bool { return p.covers(i) }) {
			return true
		}
		goals = 1
	}
	isSmall := func(p place) bool { return p.cells < 9 && len(data.Fields) > 1 && !p.isGrouped(data) }
	return data.near || len(found) != 1+goals || slices.ContainsFunc(found, isSmall)
}

func (p place) isGrouped(r *row) bool {
	return p.count == 1 && bytes.ContainsAny(r.Fields[p.first], "/[ ")
}

// inModel returns the same place in the row of the first board. JSON rows may order their keys freely.
func (t *table) inModel(p place, r *row) (place, bool) {
	if t.Format != format.JSONRows {
		return p, true
	}
	p.first = slices.IndexFunc(t.model().Paths, func(path []string) bool { return slices.Equal(path, r.Paths[p.first]) })
	return p, p.first >= 0
}

// tally counts the boards at each place in the sample, and the rows of that.
func (t *table) tally() (all []candidate, sampled int) {
	most := 1
	if t.leavesDoubt() {
		most = sampleRows
	}
	for n := t.data; sampled < most && n < t.data+2*sampleRows && t.row(n) != nil; n++ {
		r := t.row(n)
		if shifted := t.Format == format.CSVRows && len(r.Fields) > len(t.model().Fields); shifted || r.IsEmpty() {
			continue
		}
		sampled++
		for _, p := range t.boards(r) {
			p, known := t.inModel(p, t.row(n))
			i := slices.IndexFunc(all, func(c candidate) bool { return c.first == p.first && c.count == p.count })
			if i >= 0 {
				all[i].rows++
			} else if known {
				all = append(all, candidate{p, 1})
			}
		}
	}
	return all, sampled
}

// candidates returns the places that hold boards, from left to right.
func (t *table) candidates() (found []candidate) {
	if t.data < 0 {
		return nil
	}
	all, _ := t.tally()
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Or(b.rows-a.rows, b.cells-a.cells) })
	for _, c := range all {
		// A serial number is now and then a small board by chance.
		byChance := c.cells < 9 && c.cells < all[0].cells && (c.rows < all[0].rows || c.count > 1 || c.cells == 4)
		isRare := 2*c.rows < all[0].rows && !t.isGoal(c)
		if !byChance && !isRare && !slices.ContainsFunc(found, func(f candidate) bool { return f.overlaps(c.place) }) {
			found = append(found, c)
		}
	}
	slices.SortFunc(found, func(a, b candidate) int { return a.first - b.first })
	return found
}

// isConvincing reports whether the boards found are more than chance.
func (t *table) isConvincing() bool {
	all, sampled := t.tally()
	return slices.ContainsFunc(all, func(c candidate) bool { return c.cells >= 9 || 2*c.rows > sampled })
}

// resolve finds the column that a flag names: by a name, a number from 1, or a range of either.
func (t *table) resolve(text string) (p place, found bool) {
	names := t.names()
	index := func(name string) int {
		if number, err := strconv.Atoi(name); err == nil && 1 <= number && number <= len(names) && !strings.HasPrefix(text, "0..") {
			return number - 1
		}
		if i := slices.Index(names, name); i >= 0 {
			return i
		}
		return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
	}
	if i := index(text); i >= 0 {
		return place{first: i, count: 1}, true
	}
	from, to, isRange := strings.Cut(text, "..")
	if first, last := index(from), index(to); isRange && 0 <= first && first <= last && from != "" {
		return place{first: first, count: last - first + 1, cells: last - first + 1, shape: t.runShape(last - first + 1)}, true
	}
	return place{}, false
}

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
			p.fail("in the fields " + column.Name + ", " + strings.TrimSuffix(grammar.NoSize(at.count, puzzle.Shape{}), ", or part its rows with /"))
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
	p := &planner{table: t, found: t.candidates(), plan: &rows.Plan{Dialect: t.Dialect, Grammar: grammar.Grammar{Shape: f.Shape, Blank: t.blank}}}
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
		Grammar: grammar.Grammar{Shape: f.Shape, Blank: f.Blank}, Board: rows.Column{Count: 1}, GoalRows: f.Paired, Width: 1,
	}
	return &Plan{At: startOfText, Rows: plan, Shape: f.Shape}
}
