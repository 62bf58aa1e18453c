package sniff

import (
	"bytes"
	"slices"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/rows"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// This file has the candidates that are rows, but for JSON, and makes the plan of a table.

const delimiters = ",;\t|"

// lines looks at nothing but the first line end: each line stands alone.
func lines(e *evidence) *attempt {
	plan := &rows.Plan{
		Dialect: rows.Dialect{Format: format.LineRows, LineEnd: e.lineEnd()}, Guesses: fieldGuesses,
		Grammar: syntax.Grammar{Shape: e.file.Shape, Blank: e.file.Blank}, Board: rows.Column{Count: 1}, GoalRows: e.file.Paired, Width: 1,
	}
	return &attempt{plan: &Plan{At: startOfText, Rows: plan, Shape: e.file.Shape}, isConclusive: true, ready: e.knowsLineEnd()}
}

// namedTable is one that a flag calls a table.
func namedTable(e *evidence) *attempt { return e.bestCSV(delimiters + " ").attempt(true) }

// headedTable has a header that tells more than a title above a stream would.
func headedTable(e *evidence) *attempt {
	t := e.bestCSV(delimiters)
	if t.needsHeader() {
		return t.attempt(true)
	}
	if t.header == nil || !t.convincing && !t.namesBoardField() || !t.data[0].hasBoard && len(t.data[0].Fields) != t.width() {
		return nil
	}
	if !t.PreferRows && !t.indexed && !t.header.hasBoard && len(t.columns) == 1 && !t.hasFieldsBeside(t.header) {
		return nil
	}
	return t.attempt(true)
}

// spacedTable has a header of words that its cells cannot be read without.
func spacedTable(e *evidence) *attempt {
	// Sampling by spaces is slow, so it waits for a line with a word for each cell of the smallest board.
	mayBeHeader := func(l line) bool {
		return len(bytes.Fields(l.text)) >= puzzle.MinSide*puzzle.MinSide && !holdsOnlyCells(l.text)
	}
	if len(e.titles) == 0 || !slices.ContainsFunc(e.titles, mayBeHeader) && !mayBeHeader(e.data) {
		return nil
	}
	if t := e.bestCSV(delimiters + " "); t.needsHeader() {
		return t.attempt(true)
	}
	return nil
}

// needsHeader reports whether a stream would misread the cells: the header reorders them, or names some as a goal.
func (t *table) needsHeader() bool {
	return slices.ContainsFunc(t.columns, func(c column) bool {
		isReordered := numberedOrder(t.names[c.first:][:c.count]) != nil
		return isReordered || c.count > 1 && t.isGoal(c)
	})
}

// otherTable is one that cannot be read as a stream. Without a header, most rows must bear it out.
func otherTable(e *evidence) *attempt {
	if e.lineEnd(); !bytes.ContainsAny(e.text[:min(len(e.text), maxTitles)], delimiters+"\r\n") && len(e.text) >= maxTitles {
		return nil // so long a line with no delimiter is no row
	}
	t := e.bestCSV(delimiters + " ")
	first := t.textOf(t.model())
	isOpenList := opensWith(first, '[') && bytes.Count(first, []byte("[")) > bytes.Count(first, []byte("]"))
	switch {
	case !t.convincing, isOpenList:
		return nil
	case t.header != nil && (t.width() > 1 || t.namesColumn(t.header)):
		return t.attempt(t.width() > 1)
	}
	bearing, board, isSpaced := 0, t.columns[0], t.dialect.Delimiter == ' '
	hasEmptyCell := func(r *row) bool {
		return board.count > 1 && board.first+board.count <= len(r.Fields) && slices.ContainsFunc(r.Fields[board.first:][:board.count], isEmpty)
	}
	for _, r := range t.data {
		if slices.ContainsFunc(r.Fields, func(field []byte) bool { return namesGoal(string(field)) }) {
			return nil // that is a label
		}
		if r.hasBoard && t.hasFieldsBeside(&r) || hasEmptyCell(&r) {
			bearing++
		}
	}
	// A line of cells with more beside them may as well be a damaged board.
	mayBeDamaged := (board.count > 1 || isSpaced) && !hasEmptyCell(t.model())
	isBorneOut := 2*bearing >= len(t.data) && (bearing > 1 || !mayBeDamaged)
	if isLabelled := isSpaced && t.prose.labelSize(first) > 0; isLabelled || !isBorneOut {
		return nil
	}
	return t.attempt(!isSpaced)
}

// hasFieldsBeside reports whether a row fills a field that holds no board.
func (t *table) hasFieldsBeside(r *row) bool {
	for i, field := range r.Fields {
		if !isEmpty(field) && !slices.ContainsFunc(t.columns, func(c column) bool { return c.covers(i) }) {
			return true
		}
	}
	return false
}

// needsBlank reports whether the first board has the blank that is guessed. If that is a number, all must.
func (t *table) needsBlank() bool {
	plain := table{evidence: &evidence{file: t.file}, indexed: t.indexed, reader: NewField(syntax.Grammar{})}
	isValidWithout := func(r row) bool {
		return slices.ContainsFunc(plain.boardsIn(r.Fields), func(p place) bool { return p.cells >= t.columns[0].cells })
	}
	if !t.convincing || t.needsSecondBoard(t.columns[0].cells) && len(t.data) == 1 {
		return false
	}
	return !isValidWithout(*t.model()) && (!t.guessesNumber() || !slices.ContainsFunc(t.data, isValidWithout))
}

// attempt returns the plan of a table, which the file or a flag may have stated to be one.
func (t *table) attempt(stated bool) *attempt {
	if t.guessesBlank() && !t.needsBlank() {
		return nil
	}
	r := &rows.Plan{Dialect: t.dialect, Grammar: syntax.Grammar{Shape: t.file.Shape, Blank: t.prose.blank}, Guesses: fieldGuesses, TakesText: t.mayGuess()}
	plan := &Plan{Start: t.top.start, At: t.top.at, Rows: r, Shape: t.file.Shape, Notes: t.blankNotes(t.model().line)}
	t.planHead(plan)
	if len(t.columns) > 0 {
		plan.Shape, plan.HashBlank = t.columns[0].shape, t.columns[0].hash
		r.UsualCells = plan.Shape.Cells()
	}
	if len(t.data) == 1 && t.width() > 1 && !t.file.Shape.Known() {
		r.UsualCells = threeByThree.Cells()
	}
	p := &planner{table: t, left: slices.Clone(t.columns), plan: r}
	p.checkFirstRow()
	p.chooseColumns(t.boardColumn, t.goalColumn)
	plan.Notes = append(plan.Notes, p.notes...)
	// A header that is nothing but a board is one wherever else it stands.
	if t.header != nil && (!t.header.hasBoard || r.Width > r.Board.Count) {
		r.Header, r.HeaderHasBoard = slices.Clone(t.textOf(t.header)), t.header.hasBoard
	}

	a := &attempt{plan: plan, refusal: p.err, stated: stated, isConclusive: stated && t.convincing}
	if len(t.data) > 0 {
		a.sample = t.sample[plan.Start:t.data[len(t.data)-1].Next]
		// A small board in the first row may be there by chance.
		isLarge := plan.Shape.Cells() >= threeByThree.Cells() || plan.Shape.Known() && !plan.Shape.IsSquare()
		isNamed := t.Column != "" && t.convincing || t.dialect.Format == format.JSONRows && !t.mayGuess()
		a.ready = t.knowsLineEnd() && !t.guessesNumber() && (t.convincing && (isLarge || t.width() == 1) || isNamed)
	}
	return a
}

// planHead starts a plan below the titles and the header.
func (t *table) planHead(plan *Plan) {
	r, above := plan.Rows, t.header
	for i, title := range t.titles {
		plan.Titles.Add(syntax.SkippedLine(title.line, t.textOf(&title)))
		if t.header == nil {
			above = &t.titles[i]
		}
	}
	if above != nil {
		plan.Start, plan.At = above.Next, fault.LineStart(above.line+above.LineEnds)
	}
	r.Head = slices.Clone(t.text[:plan.Start])
	for _, path := range t.paths {
		r.Names = append(r.Names, path[:min(len(path), 1)]...)
	}
	if t.dialect.Format == format.CSVRows {
		r.Width = t.width()
	}
	if t.header == nil {
		plan.Notes = append(plan.Notes, t.pandasNotes(t.textOf(t.model()), t.model().line)...)
		return
	}
	r.Names, r.HeaderEnd = t.names, t.header.End
	if t.Header == Unset && !t.indexed && t.convincing && !t.isPlainlyHeader(t.header, t.data) {
		plan.Notes = append(plan.Notes, t.note(t.header.line, fault.NoHeader, "taking this row for a header"))
	}
}
