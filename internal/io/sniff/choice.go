package sniff

import (
	"bytes"
	"slices"

	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// This file decides whether a file is a table or a stream of cells.

// headedTable returns the table of a file whose first line names a board's field and another,
// or nil. It needs only one row of data, which may be all that a program on a pipe sends.
func (f *file) headedTable() *table {
	h, err := f.readHead()
	if err != nil || len(h.lines) != 1 || !bytes.ContainsAny(h.lines[0].text, ",;\t") {
		return nil
	}
	t := f.bestTable(f.dialects(",;\t"), 2)
	if t == nil || t.header < 0 || !t.isConvincing() || len(t.row(t.header).Fields) != len(t.row(t.data).Fields) {
		return nil
	}
	if found := t.candidates(); len(found) != 1 || found[0].count > 1 || !t.hasContentBeside(found) {
		return nil
	}
	return t
}

// outranks reports whether a file that no flag calls a table is one, rather than the given stream.
func (t *table) outranks(s *stream) bool {
	if t.data < 0 || !t.isConvincing() {
		return false
	}
	data, found := t.row(t.data), t.candidates()
	taken := 0
	for _, c := range found {
		taken += c.count
	}
	hasHeader := t.header >= 0 && len(t.row(t.header).Fields) == len(data.Fields)
	besideOthers := taken < len(data.Fields)
	namesGoal := len(found) > 1 && slices.ContainsFunc(found, t.isGoal)
	if s.readsWell() {
		hasContent := hasHeader && besideOthers && t.hasContentBeside(found)
		return hasHeader && (namesGoal || hasContent || t.file.PreferRows || data.holdsEmptyCell(found) || isNumbering(t.row(t.header).Fields))
	}
	if hasHeader {
		return besideOthers || len(found) > 1 || data.holdsEmptyCell(found) || t.file.PreferRows
	}
	if !found[0].shape.Known() && found[0].count > 1 {
		return false
	}
	below := t.nonEmptyAfter(t.data)
	if below == nil && t.data == t.first {
		return besideOthers && found[0].count == 1 && t.Delimiter != ' ' || !besideOthers && data.holdsEmptyCell(found)
	}
	return (besideOthers || data.holdsEmptyCell(found)) && t.hasEvenRows()
}

func (r *row) holdsEmptyCell(found []candidate) bool {
	return slices.ContainsFunc(found, func(c candidate) bool {
		return c.count > 1 && c.first+c.count <= len(r.Fields) && slices.ContainsFunc(r.Fields[c.first:][:c.count], isEmpty)
	})
}

// hasContentBeside reports whether the header names a field that holds no board.
func (t *table) hasContentBeside(found []candidate) bool {
	for i, name := range t.row(t.header).Fields {
		if !isEmpty(name) && !slices.ContainsFunc(found, func(c candidate) bool { return c.covers(i) }) {
			return true
		}
	}
	return false
}

func (t *table) nonEmptyAfter(n int) *row {
	for n++; n < headRows+sampleRows && t.row(n) != nil; n++ {
		if !t.row(n).IsEmpty() {
			return t.row(n)
		}
	}
	return nil
}

// hasEvenRows reports whether another of the first rows is as wide as the one with the first board.
func (t *table) hasEvenRows() bool {
	for n := t.first; n < t.data+4 && t.row(n) != nil; n++ {
		if n != t.data && len(t.row(n).Fields) == len(t.row(t.data).Fields) {
			return true
		}
	}
	return false
}

func isEmpty(field []byte) bool { return len(bytes.TrimSpace(field)) == 0 }

// readsWell reports whether the first cases are valid, as far as one that ends its line.
func (s *stream) readsWell() bool {
	if s.err != nil {
		return false
	}
	a := s.best
	t, linesToEnd := a.trial(), 1
	if a.counted && !a.EndsLine(0) {
		linesToEnd = 2 // the count may be a row's first field
	}
	for range trialBoards {
		if !t.advance() {
			return a.Peek(t.next).Class == syntax.End && t.left <= 0 && t.next > 0
		}
		if a.EndsLine(t.next - 1) {
			linesToEnd--
		}
		if linesToEnd == 0 {
			break
		}
	}
	return true
}

// mayBeRows reports whether a look at the file's first rows is worth waiting for them.
func (s *stream) mayBeRows() bool {
	a := s.best
	if a == nil {
		return true
	}
	first := a.LineFrom(0, 2*puzzle.MaxCells)
	startsWithDelimiter := len(a.from.text) > 0 && bytes.ContainsAny(a.file.peek(a.from.start + 1)[a.from.start:][:1], ",;\t")
	if s.readsWell() {
		onOneLine := first.Cells >= a.Shape.Cells()
		return onOneLine && (len(s.titles) > 0 || startsWithDelimiter || a.file.PreferRows && a.counted)
	}
	// One line of no more cells than a board has is no board beside other fields.
	onlyCells := !bytes.ContainsFunc(a.from.text, func(r rune) bool { return syntax.ClassOfRune(r) == syntax.Junk })
	hasEmptyField := bytes.Contains(a.from.text, []byte(",,")) || bytes.HasSuffix(a.from.text, []byte(","))
	return len(s.titles) > 0 || !onlyCells || first.Cells > a.Shape.Cells() || startsWithDelimiter || hasEmptyField || s.err != nil
}
