package sniff

import (
	"bytes"
	"slices"

	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/io/rows"
	"batch/internal/io/syntax"
)

const (
	// sampleRows is how many rows of data are looked at.
	sampleRows = 20
	// headRows is how many more may stand above them.
	headRows = 30
)

// table is the evidence about a file of rows: the first ones, in one dialect.
type table struct {
	*evidence
	rows.Dialect
	text  []byte // that the rows are cut from
	whole bool   // no more rows will come
	top   line   // at which they start
	rows  []*row // as far as they have been needed
	ended bool

	header  int  // or -1
	first   int  // the first row of data
	data    int  // the first row that holds a board, or -1
	indexed bool // the first field numbers the rows

	documentStart int         // in the file
	fixed         rows.Column // a goal that stands beside the list
}

type row struct {
	rows.Sample
	line     int64
	boards   []place
	searched bool
}

func (e *evidence) newTable(kind format.Rows, delimiter byte) *table {
	dialect := rows.Dialect{Format: kind, Delimiter: delimiter, LineEnd: e.lineEnd()}
	top := line{start: e.afterByteOrderMark(), at: startOfText}
	return &table{evidence: e, Dialect: dialect, text: e.text, whole: e.file.ended, top: top, header: -1, data: -1}
}

// lineEnd returns CR if the first line ends in that alone.
func (f *file) lineEnd() byte {
	end, found := f.lineEndFrom(0, maxTitles)
	rest := bytes.TrimLeft(f.text[end:], "\r")
	if found && len(rest) == 0 {
		f.reachEnd()
	}
	if found && len(rest) > 0 && rest[0] != '\n' {
		return '\r'
	}
	return '\n'
}

func (f *file) afterByteOrderMark() int {
	if mark := string(syntax.ByteOrderMark); !f.Strict && bytes.HasPrefix(f.text, []byte(mark)) {
		return len(mark)
	}
	return 0
}

// row returns the nth row, or nil past the end.
func (t *table) row(n int) *row {
	for len(t.rows) <= n && !t.ended {
		start, next := t.top.start, &row{line: t.top.at.Line}
		if len(t.rows) > 0 {
			last := t.rows[len(t.rows)-1]
			start, next.line = last.Next, last.line+last.LineEnds
		}
		var isWhole bool
		text, isCut := t.rowText()
		if start < len(text) {
			next.Sample, isWhole = t.Sample(text, start, t.whole && !isCut)
		}
		if t.ended = !isWhole; isWhole {
			t.rows = append(t.rows, next)
		} else if !t.whole && !isCut {
			t.reachEnd()
		}
	}
	if n >= len(t.rows) {
		return nil
	}
	return t.rows[n]
}

// rowText returns the text in which the next row must end, and whether it is cut there.
func (t *table) rowText() (text []byte, isCut bool) {
	switch {
	case t.Document != nil:
		return t.text, false
	case t.data >= 0:
		return t.sampleFrom(t.rows[t.data].Next)
	case len(t.rows) == 0 && t.mayGuess() && len(t.text) >= maxTitles && !bytes.ContainsAny(t.text[:maxTitles], delimiters+"{\r\n"):
		return nil, true // so long a line with no delimiter is no row
	}
	return t.text, false
}

func (t *table) textOf(r *row) []byte { return t.text[r.Start:r.End] }

// isFiller reports whether a row is empty, or the rule of a Markdown table.
func (t *table) isFiller(r *row) bool {
	isRule := t.Delimiter == '|' && len(bytes.Trim(t.textOf(r), "|:- ")) == 0
	return r.IsEmpty() && r.Form != cases.Malformed || isRule
}

func (t *table) filledAfter(n int) *row {
	for n++; n < headRows+sampleRows && t.row(n) != nil; n++ {
		if !t.isFiller(t.row(n)) {
			return t.row(n)
		}
	}
	return nil
}

// findData looks among so many rows for the first that holds a board and is not a header of numbers.
func (t *table) findData(from, end int) bool {
	t.data = -1
	for n := from; n < end && t.row(n) != nil; n++ {
		r, isCSV := t.row(n), t.Dialect.Format == format.CSVRows
		found := t.boards(r)
		if len(found) == 0 || isCSV && t.prose.isComment(bytes.TrimSpace(r.Fields[0])) && found[len(found)-1].first == 0 {
			continue
		}
		isNumbers := isNumbering(r.Fields) || len(r.Fields) == 1 && isNumbering(bytes.FieldsFunc(r.Fields[0], isDelimiter))
		if t.data >= 0 || !isCSV || !isNumbers {
			t.data = n
			return true
		}
		t.data = n
	}
	return t.data >= 0 && t.ended
}

// bestDialect looks at one more row at a time, until some dialect finds a board. Otherwise
// it returns the one that makes the first row widest.
func (e *evidence) bestDialect(delimiters string, most int) (best *table) {
	var tables []*table
	for _, delimiter := range []byte(delimiters) {
		tables = append(tables, e.newTable(format.CSVRows, delimiter))
	}
	for end := 1; end <= most && best == nil; end++ {
		for _, t := range tables {
			if t.findData(t.afterGivenHeader(), end) {
				if t.findHeader(); best == nil || t.rank() > best.rank() {
					best = t
				}
			}
		}
	}
	if best == nil {
		best = slices.MaxFunc(tables, func(a, b *table) int { return a.widthOfFirstRow() - b.widthOfFirstRow() })
		best.data = -1
		best.findHeader()
	}
	return best
}

func (t *table) widthOfFirstRow() int {
	if r := t.row(0); r != nil && t.Delimiter != ' ' {
		return len(r.Fields)
	}
	return 0
}

// rank prefers a dialect that the header bears out, and any other to runs of spaces.
func (t *table) rank() int {
	data, rank := t.row(t.data), 0
	if len(data.Fields) > 1 && t.Delimiter != ' ' {
		rank += 2
	} else if t.Delimiter != ' ' {
		rank++
	}
	if len(data.Fields) > 1 && t.hasEvenHeader() {
		rank += 4
	}
	if slices.ContainsFunc(t.boards(data), func(p place) bool { return p.shape.Known() }) {
		rank += 8
	}
	return rank
}

func (t *table) hasEvenHeader() bool {
	return t.header >= 0 && len(t.row(t.header).Fields) == len(t.model().Fields)
}

func isEmpty(field []byte) bool { return len(bytes.TrimSpace(field)) == 0 }

func isDelimiter(r rune) bool { return r == ',' || r == ';' || r == '\t' }
