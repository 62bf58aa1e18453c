package sniff

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"batch/internal/format"
	"batch/internal/io/cases"
)

// afterGivenHeader returns the first row that may hold data, if a flag says that there is a header.
func (t *table) afterGivenHeader() int {
	if t.file.Header != On || t.Dialect.Format != format.CSVRows {
		return 0
	}
	first := -1
	for n := 0; n < headRows && t.row(n) != nil; n++ {
		r := t.row(n)
		if t.isFiller(r) {
			continue
		}
		if first < 0 {
			first = n
		}
		if below := t.filledAfter(n); !t.isTitleAbove(t.row(n), below) {
			return n + 1
		}
	}
	return first + 1
}

// isTitleAbove reports whether a row is prose rather than one of a table that has the row below.
func (t *table) isTitleAbove(r, below *row) bool {
	filled := 0
	for _, field := range r.Fields {
		if !isEmpty(field) {
			filled++
		}
	}
	text := bytes.Join(r.Fields, []byte(" "))
	isProse := IsWordy(text) || t.prose.isComment(bytes.TrimSpace(text)) || len(bytes.Trim(text, "# ")) == 0
	if below == nil || !isProse || t.mayBeData(r) {
		return false
	}
	width := len(below.Fields)
	padded := filled == 1 && width > 1 && !isEmpty(r.Fields[0]) && !isNumber(r.Fields[0])
	return len(r.Fields) != width || padded && !t.lacksBoard(r, below)
}

// mayBeData reports whether a row holds a board, a damaged one or a missing value, or has lost a quote.
func (t *table) mayBeData(r *row) bool {
	text := t.textOf(r)
	return len(t.boards(r)) > 0 || r.Form == cases.Malformed || resembles(text, t.file.Shape) || isMissing(text)
}

// lacksBoard reports whether a row of one filled field may be data whose board is missing.
func (t *table) lacksBoard(r, below *row) bool {
	return t.header >= 0 || len(t.boards(below)) > 0 && t.file.Header != On && !bytes.ContainsAny(r.Fields[0], " ")
}

// findHeader tells the titles, the header and the data above the first board apart.
func (t *table) findHeader() {
	t.header, t.first = -1, 0
	switch {
	case t.Dialect.Format != format.CSVRows || t.file.Header == Off:
		return
	case t.file.Header == On:
		t.first = t.afterGivenHeader()
		t.header = t.first - 1
		t.findIndex()
		return
	case t.data < 0:
		if r := t.row(0); r != nil && IsWordy(bytes.Join(r.Fields, nil)) {
			t.header, t.first = 0, 1
		}
		return
	}
	defer t.findIndex()
	t.passDamagedRow()
	data, parted := t.row(t.data), false
	for n := range t.data {
		r := t.row(n)
		switch {
		case t.isFiller(r):
			parted = true
		case t.header < 0 && (t.isTitleAbove(r, data) || t.isCaption(n, data)):
			t.first = n + 1
		case t.isHeader(r, data) && (t.header < 0 || parted || hasWordForNumber(r, data) || t.namesColumn(r)):
			t.header, t.first, parted = n, n+1, false
		default:
			return
		}
	}
}

// findIndex takes an empty first name for that of an index, as pandas and R write it.
func (t *table) findIndex() {
	if t.header < 0 || t.indexed {
		return
	}
	names := t.row(t.header).Fields
	if t.indexed = len(names) > 1 && isEmpty(names[0]) && !isEmpty(names[1]); t.indexed {
		for _, r := range t.rows {
			r.searched = false
		}
	}
}

// isGuessedHeader reports whether nothing shows a header but a word in the board's place.
func (t *table) isGuessedHeader() bool {
	isGuessed := t.header >= 0 && t.data >= 0 && t.file.Header == Unset && !t.indexed
	return isGuessed && !t.namesColumn(t.row(t.header)) && !hasWordForNumber(t.row(t.header), t.model())
}

// isCaption reports whether a row is one word above a header, as Excel's sep=, is.
func (t *table) isCaption(n int, data *row) bool {
	r, below := t.row(n), t.filledAfter(n)
	filled := slices.DeleteFunc(slices.Clone(r.Fields), isEmpty)
	return len(filled) == 1 && IsWordy(filled[0]) && !t.mayBeData(r) && below != data && len(below.Fields) > 1 &&
		!slices.ContainsFunc(below.Fields[1:], isEmpty) && t.isHeader(below, data)
}

// passDamagedRow takes the next row for the first with a board, if that one alone
// is as wide as the row above: a stray delimiter has then moved the other's fields.
func (t *table) passDamagedRow() {
	if t.data == 0 {
		return
	}
	width := len(t.row(t.data - 1).Fields)
	if width == 1 || width == len(t.row(t.data).Fields) || t.Delimiter == ' ' {
		return
	}
	if below := t.row(t.data + 1); below != nil && len(below.Fields) == width && len(t.boards(below)) > 0 {
		t.data++
	}
}

func (t *table) namesColumn(r *row) bool {
	return slices.ContainsFunc(r.Fields, func(name []byte) bool {
		text := string(bytes.TrimSpace(name))
		return namesStart(text) || namesGoal(text) || text == t.file.Column && text != ""
	})
}

// isHeader reports whether a row names the fields of the data. A row of data
// whose board is bad must never pass for one, or every answer would move up.
func (t *table) isHeader(r, data *row) bool {
	isSeries := len(r.Fields) == 2 && isEmpty(r.Fields[0]) && string(r.Fields[1]) == "0"
	if isNumbering(r.Fields) || isSeries {
		return hasWordForNumber(r, data) || len(t.boards(r)) == 0
	}
	if len(t.boards(r)) > 0 || r.Form == cases.Malformed {
		return false
	}
	words := 0
	for i, field := range r.Fields[:min(len(r.Fields), len(data.Fields))] {
		isBoard := slices.ContainsFunc(t.boards(data), func(p place) bool { return p.count == 1 && p.first == i })
		switch {
		case isBoard && !isName(field), resembles(field, t.file.Shape):
			return false
		case isBoard, isNumber(data.Fields[i]) && !isNumber(field):
			words++
		case isNumber(data.Fields[i]):
			words--
		}
	}
	return words > 0
}

// isName reports whether a field is neither cells nor a mark of a missing value.
func isName(field []byte) bool { return IsWordy(field) && !isMissing(field) }

func isNumber(field []byte) bool {
	text := strings.TrimSpace(string(field))
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && strings.ContainsAny(text, "0123456789")
}

// hasWordForNumber reports whether a row has a word or an empty name where the data has a number that is no board.
func hasWordForNumber(r, data *row) bool {
	for i, field := range r.Fields[:min(len(r.Fields), len(data.Fields))] {
		isBoard := slices.ContainsFunc(data.boards, func(p place) bool { return p.count == 1 && p.first == i })
		if !isBoard && isNumber(data.Fields[i]) && !isNumber(field) {
			return true
		}
	}
	return false
}

// isNumbering reports whether a row's numbers count up from 0, or from 1 beside a name, as default headers do.
func isNumbering(fields [][]byte) bool {
	first := slices.IndexFunc(fields, isNumber)
	if first < 0 {
		return false
	}
	start, _ := strconv.Atoi(strings.TrimSpace(string(fields[first])))
	count := 0
	for first+count < len(fields) && strings.TrimSpace(string(fields[first+count])) == strconv.Itoa(start+count) {
		count++
	}
	others := slices.Concat(fields[:first], fields[first+count:])
	hasName := slices.ContainsFunc(others, isName)
	return count >= 2 && (start == 0 || start == 1 && count >= 4 && hasName) && !slices.ContainsFunc(others, isNumber)
}

// isPandasHeader reports whether a line is exactly 0,1,2 and so on, which is a board too.
func isPandasHeader(line []byte) bool {
	fields := bytes.FieldsFunc(line, isDelimiter)
	return len(fields) >= 4 && string(fields[0]) == "0" && isNumbering(fields) && isNumber(fields[len(fields)-1])
}

func (f *file) pandasNote(line int64) string {
	return f.note(line, "answering 0,1,2,... as a board; if it is a header, give --header")
}
