package sniff

import (
	"bytes"
	"slices"

	"batch/internal/format"
	"batch/internal/io/rows"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

const (
	// sampleRows is how many rows of data are looked at, if the first leaves doubt.
	sampleRows = 20
	// headRows is how many more may stand above them.
	headRows = 30
)

// table is the first rows of a file, in one dialect.
type table struct {
	rows.Dialect
	file  *file
	blank string
	rows  []*row // as far as they have been needed
	ended bool

	header int // or -1
	first  int // the first row of data
	data   int // the first row that holds a board, or -1
}

type row struct {
	rows.Sample
	start  int
	line   int64
	boards []place // if searched
	near   bool    // a field is a board but for a slip
	// searched is the blank that boards were looked for with, plus a space.
	searched string
}

// place is where a row holds a board.
type place struct {
	first, count int // fields
	cells        int
	shape        puzzle.Shape // unknown if its cells do not tell
	hash         bool
}

func (f *file) newTable(kind format.Rows, delimiter byte) *table {
	return &table{Dialect: rows.Dialect{Format: kind, Delimiter: delimiter, LineEnd: f.lineEnd()}, file: f, blank: f.Blank, header: -1, data: -1}
}

// lineEnd returns CR if the first line ends in that alone.
func (f *file) lineEnd() byte {
	afterReturn := false
	for i := range maxTitles {
		text := f.peek(i + 1)
		switch {
		case i == len(text) || text[i] == '\n':
			return '\n'
		case afterReturn && text[i] != '\r':
			return '\r'
		}
		afterReturn = text[i] == '\r'
	}
	return '\n'
}

func (f *file) afterByteOrderMark() int {
	if mark := []byte(string(syntax.ByteOrderMark)); !f.Strict && f.hasAt(0, mark) {
		return len(mark)
	}
	return 0
}

// row returns the nth row, or nil past the end.
func (t *table) row(n int) *row {
	for len(t.rows) <= n && !t.ended {
		next := &row{start: t.file.afterByteOrderMark(), line: 1}
		if len(t.rows) > 0 {
			last := t.rows[len(t.rows)-1]
			next.start, next.line = last.Next, last.line+last.LineEnds
		}
		if t.ended = !t.split(next); !t.ended {
			t.rows = append(t.rows, next)
		}
	}
	if n >= len(t.rows) {
		return nil
	}
	return t.rows[n]
}

// split waits for a whole row, and reports whether there is one.
func (t *table) split(r *row) bool {
	for tries, have := 0, r.start; ; tries++ {
		text, atEnd := t.throughLineEnd(have, have+(have-r.start)*min(tries/16, 1))
		// Text that has no delimiter in a whole megabyte is no table.
		unbroken := len(text)-r.start > maxTitles && len(t.rows) == 0 && t.file.mayGuess() && !bytes.ContainsAny(text, ",;\t{")
		if len(text) == r.start || unbroken || atEnd && len(text) == maxPrefix {
			return false
		}
		var whole bool
		if r.Sample, whole = t.Sample(text, r.start, atEnd); whole {
			return true
		}
		have = len(text)
	}
}

// throughLineEnd waits for a line end after so many bytes, or another megabyte, and for at least some size.
func (t *table) throughLineEnd(have, least int) (text []byte, atEnd bool) {
	for searched := have; ; searched = len(text) {
		want := max(searched+1, least)
		text = t.file.peek(want)
		if len(text) < want || len(text)-have > maxTitles || bytes.IndexByte(text[searched:], t.LineEnd) >= 0 {
			return text, len(text) < want
		}
	}
}

// findData looks among so many rows for the first that holds a board and is not a header of numbers.
func (t *table) findData(from, end int) bool {
	t.data = -1
	for n := from; n < end && t.row(n) != nil; n++ {
		r := t.row(n)
		if len(t.boards(r)) == 0 || t.Format == format.CSVRows && t.file.isComment(bytes.TrimSpace(r.Fields[0])) && !r.holdsBoardAfterFirst() {
			continue
		}
		if t.data >= 0 || t.Format != format.CSVRows || !r.isNumberingInAnyDialect() {
			t.data = n
			return true
		}
		t.data = n
	}
	return t.data >= 0 && t.ended
}

// isNumberingInAnyDialect also cuts a row that this dialect leaves whole.
func (r *row) isNumberingInAnyDialect() bool {
	return isNumbering(r.Fields) || len(r.Fields) == 1 && isNumbering(bytes.FieldsFunc(r.Fields[0], isDelimiter))
}

func (r *row) holdsBoardAfterFirst() bool {
	return slices.ContainsFunc(r.boards, func(p place) bool { return p.first > 0 })
}
