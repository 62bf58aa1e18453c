package sniff

import (
	"bytes"
	"slices"

	"batch/internal/format"
	"batch/internal/io/rows"
	"batch/internal/io/syntax"
)

// This file has the candidates that are rows, but for JSON documents.

const (
	delimiters = ",;\t|"
	spaces     = " "
)

// lines looks at nothing but the first line end: each line stands alone.
func lines(e *evidence) *attempt {
	plan := &rows.Plan{
		Dialect: rows.Dialect{Format: format.LineRows, LineEnd: e.lineEnd()}, Guesses: fieldGuesses(e.file.Blank),
		Grammar: syntax.Grammar{Shape: e.file.Shape, Blank: e.file.Blank}, Board: rows.Column{Count: 1}, GoalRows: e.file.Paired, Width: 1,
	}
	return &attempt{plan: &Plan{At: startOfText, Rows: plan, Shape: e.file.Shape}, isConclusive: true, ready: e.knowsLineEnd()}
}

func (f *file) knowsLineEnd() bool {
	return bytes.IndexByte(f.text, '\n') >= 0 || bytes.IndexByte(bytes.TrimRight(f.text, "\r"), '\r') >= 0
}

func jsonLines(e *evidence) *attempt {
	t := e.newTable(format.JSONRows, 0)
	t.top = e.belowComments()
	isNamed := e.file.Format.Rows == format.JSONRows
	if !isNamed && !opensObject(e.text[t.top.start:]) && (!bytes.Contains(t.top.text, []byte(`":`)) || !opensObject(e.text[e.lineAfter(t.top).start:])) {
		return nil
	}
	if t.findData(0, sampleRows); t.data < 0 && !isNamed && !slices.ContainsFunc(t.rows, func(r *row) bool { return len(r.Paths) > 0 }) {
		return nil
	}
	return t.attempt(true)
}

// namedTable is one that a flag calls a table.
func namedTable(e *evidence) *attempt {
	return e.bestDialect(delimiters+spaces, headRows+sampleRows).attempt(true)
}

// headedTable has a header that tells more than a title above a stream would.
func headedTable(e *evidence) *attempt {
	t := e.bestDialect(delimiters, min(int(e.data.at.Line)+2, headRows))
	if t.data < 0 || !t.hasEvenHeader() {
		return nil
	}
	found := t.columns()
	if !t.isConvincing() || !t.PreferRows && !t.hasFieldsBeside(t.row(t.header), found) && len(found) == 1 && !t.indexed {
		return nil
	}
	return t.attempt(true)
}

// otherTable is one that cannot be read as a stream. Without a header, most rows must bear it out.
func otherTable(e *evidence) *attempt {
	t := e.bestDialect(delimiters+spaces, headRows+sampleRows)
	if t.data < 0 || !t.isConvincing() {
		return nil
	}
	found := t.columns()
	hasEmptyCell := func(r *row) bool {
		c := found[0]
		return c.count > 1 && c.first+c.count <= len(r.Fields) && slices.ContainsFunc(r.Fields[c.first:][:c.count], isEmpty)
	}
	if t.hasEvenHeader() {
		isOneColumn := len(t.model().Fields) == 1
		if isOneColumn && !namesStart(t.names()[0]) {
			return nil
		}
		return t.attempt(!isOneColumn || t.PreferRows)
	}

	filled, bearing := 0, 0
	for n := t.first; n < t.data+sampleRows && t.row(n) != nil; n++ {
		r := t.row(n)
		if slices.ContainsFunc(r.Fields, func(field []byte) bool { return len(field) < 40 && namesGoal(string(field)) }) {
			return nil // that is a label
		}
		if !t.isFiller(r) {
			filled++
		}
		if t.hasFieldsBeside(r, found) && len(t.boards(r)) > 0 || hasEmptyCell(r) {
			bearing++
		}
	}
	isLabelled := t.Delimiter == ' ' && t.prose.labelSize(t.textOf(t.model())) > 0
	// Alone, a line of cells with more beside them may as well be a damaged board.
	isLoneLine := filled == 1 && !hasEmptyCell(t.model()) && (found[0].count > 1 || t.Delimiter == ' ')
	if 2*bearing <= filled && (bearing == 0 || filled > 2 || t.Delimiter == ' ' || found[0].count > 1) || isLabelled || isLoneLine {
		return nil
	}
	return t.attempt(t.Delimiter != ' ')
}

// hasFieldsBeside reports whether a row fills a field that is in none of some columns.
func (t *table) hasFieldsBeside(r *row, found []column) bool {
	for i, field := range r.Fields {
		if !isEmpty(field) && !slices.ContainsFunc(found, func(c column) bool { return c.covers(i) }) {
			return true
		}
	}
	return false
}
