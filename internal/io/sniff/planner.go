package sniff

import (
	"fmt"
	"slices"
	"strings"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/rows"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/sys/quote"
)

// planner gives a table's columns their parts: the board, the goal and the answer.
type planner struct {
	*table
	left  []column // that have none yet
	plan  *rows.Plan
	notes []fault.Message
	err   *fault.Input
}

func (p *planner) fail(lacks fault.Lack, layout string, args ...any) {
	if p.err == nil {
		p.err = fault.At(fault.LineStart(p.model().line), fmt.Sprintf(layout, args...)).Lacking(lacks)
	}
}

func (p *planner) tell(lacks fault.Lack, layout string, args ...any) {
	p.notes = append(p.notes, p.note(p.model().line, lacks, fmt.Sprintf(layout, args...)))
}

func (p *planner) listFields() string {
	var names []string
	for i := range min(len(p.names), 40) {
		names = append(names, p.nameOf(place{first: i, count: 1}))
	}
	if len(names) == 0 {
		return "there are no fields"
	}
	return "the fields are " + quote.List(names, "and")
}

// named returns the column that a flag names, if it is given.
func (p *planner) named(text string, lacks fault.Lack) rows.Column {
	if text == "" {
		return rows.Column{}
	}
	at, found := p.resolve(text)
	// The first row may be a bad one, and its sender waiting.
	if mayCome := p.starved || len(p.names) == 0; !found && mayCome && p.dialect.Format == format.JSONRows {
		at, found = place{first: p.addKey(strings.Split(text, ".")), count: 1}, true
	}
	if !found {
		p.fail(lacks, "%s names no field; %s", quote.Text(text), p.listFields())
		return rows.Column{}
	}
	p.left = slices.DeleteFunc(p.left, func(c column) bool { return c.overlaps(at) })
	return p.take(at)
}

func (p *planner) take(at place) rows.Column {
	c := rows.Column{First: at.first, Count: at.count, Name: p.nameOf(at), Order: numberedOrder(p.names[at.first:][:at.count])}
	if at.count > 1 {
		if p.plan.Shape = at.shape; !at.shape.Known() {
			bad := syntax.NoSize(startOfText, at.count, puzzle.Shape{})
			if bad.Lacks == fault.SizeOrRows {
				bad.Lacks = fault.Size // fields cannot show rows
			}
			p.fail(bad.Lacks, "in the fields %s, %s", c.Name, bad.Message)
		}
	}
	if c.Order != nil {
		p.tell(fault.Nothing, "taking the fields %s in the order of their numbers", c.Name)
	}
	if p.dialect.Format == format.JSONRows {
		if isBare := len(p.paths[at.first]) == 0; isBare {
			c.Name = ""
		}
		c.First = len(p.plan.Paths)
		p.plan.Paths = append(p.plan.Paths, p.paths[at.first:][:at.count]...)
	}
	return c
}

// only takes the one column that there must be.
func (p *planner) only(found []column, what string, lacks fault.Lack) rows.Column {
	var names []string
	for _, c := range found {
		names = append(names, p.nameOf(c.place))
	}
	if len(found) > 1 {
		p.fail(lacks, "the fields %s each hold %s", quote.List(names, "and"), what)
	}
	return p.take(found[0].place)
}

// likeliest returns the field that should hold the boards, though none does. The reader will say what is wrong with it.
func (p *planner) likeliest() rows.Column {
	start := slices.IndexFunc(p.names, namesStart)
	switch {
	case len(p.names) == 0:
		start = p.addKey([]string{"board"})
	case len(p.names) == 1 && len(p.columns) == 0:
		start = 0
	case start < 0:
		p.fail(fault.FieldWithBoards, "no field of the first %d rows holds a valid board that is no goal; %s", sampleRows, p.listFields())
		return rows.Column{}
	}
	return p.take(place{first: start, count: 1})
}

// checkFirstRow refuses one such as name,0,1,...,8, which is as likely pandas' header as a board.
func (p *planner) checkFirstRow() {
	fields := p.model().Fields
	if p.dialect.Format == format.CSVRows && p.header == nil && p.Header == Unset && isNumbering(fields) && slices.ContainsFunc(fields, isName) {
		p.fail(fault.HeaderOrNone, "this row may be a header or a board")
	}
}

// damagedRivals returns the fields that may be boards with a typo, if no name or second row tells them from a column.
func (p *planner) damagedRivals(board column) (rivals []column) {
	model := p.model()
	if namesStart(p.names[board.first]) || board.count > 1 || board.first >= len(model.Fields) {
		return nil
	}
	last := &p.data[len(p.data)-1]
	if isBorneOut := model != last && len(model.Fields) <= len(last.Fields); isBorneOut {
		return nil
	}
	for i, field := range model.Fields[:min(len(model.Fields), len(p.names))] {
		isTaken := slices.ContainsFunc(p.columns, func(c column) bool { return c.covers(i) })
		isSpokenFor := isTaken || namesGoal(p.names[i]) || p.AnswerColumn != ""
		isOtherNumber := isNumber(field) && (!isNumber(model.Fields[board.first]) || tilesIn(field, board.cells) < board.cells-1)
		if !isSpokenFor && !isOtherNumber && holdsOnlyCells(field) && resembles(field, board.shape) {
			rivals = append(rivals, column{place: place{first: i, count: 1}})
		}
	}
	return rivals
}

func (p *planner) chooseColumns(boardColumn, goalColumn string) {
	plan, wantsGoal := p.plan, goalColumn == "" && !p.IgnoreGoals
	plan.Answer, plan.Goal = p.named(p.AnswerColumn, fault.AnswerField), p.named(goalColumn, fault.GoalField)
	plan.Board = p.named(boardColumn, fault.BoardField)
	boards := slices.DeleteFunc(slices.Clone(p.left), p.isGoal)
	goals := slices.DeleteFunc(p.left, func(c column) bool { return !p.isGoal(c) })
	if isPair := len(boards) == 2 || len(boards) == 1 && boardColumn != ""; isPair && p.file.Paired && wantsGoal && len(goals) == 0 {
		boards, goals = boards[:len(boards)-1], boards[len(boards)-1:]
	}
	if boardColumn == "" && len(boards) > 0 {
		plan.Board = p.only(append(boards, p.damagedRivals(boards[0])...), "boards", fault.BoardField)
	} else if boardColumn == "" {
		plan.Board = p.likeliest()
	}

	switch {
	case p.IgnoreGoals:
		plan.Goal = rows.Column{}
	case wantsGoal && len(goals) > 0:
		plan.Goal = p.only(goals, "goals", fault.GoalField)
	case wantsGoal:
		plan.Goal = p.fixedGoal
	}
	if wantsGoal && plan.Goal.Count > 0 && !p.file.Paired {
		p.tell(fault.SureGoal, "taking each board's goal from the field %s", plan.Goal.Name)
	}
	if wantsGoal {
		p.watchOtherGoals()
	}
	plan.GoalRows = p.file.Paired && plan.Goal.Count == 0
}

// watchOtherGoals has the reader refuse a board in a field that is named as a goal, and not taken for one.
func (p *planner) watchOtherGoals() {
	p.plan.NamesGoal = namesGoal
	for i, name := range p.names {
		isUsed := func(c rows.Column) bool {
			return c.Name == quote.Text(name) || c.Count > 1 && place{first: c.First, count: c.Count}.covers(i)
		}
		if !namesGoal(name) || isUsed(p.plan.Board) || isUsed(p.plan.Goal) || isUsed(p.plan.Answer) {
			continue
		}
		p.plan.OtherGoals = append(p.plan.OtherGoals, i)
		if fields := p.model().Fields; p.plan.Goal.Count == 0 && i < len(fields) && !isNumber(fields[i]) {
			p.tell(fault.Nothing, "the field %s holds no board, so it is not taken for the goal", quote.Text(name))
		}
	}
}
