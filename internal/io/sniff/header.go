package sniff

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"batch/internal/fault"
	"batch/internal/io/cases"
	"batch/internal/puzzle"
)

// findHeader takes the titles and the header off the top of the data.
func (t *table) findHeader() {
	for t.Header != Off && len(t.data) > 1 && t.isTitle(&t.data[0], t.data[1:]) {
		t.titles, t.data = append(t.titles, t.data[0]), t.data[1:]
	}
	if len(t.data) > 0 && (t.Header == On || t.Header == Unset && t.isHeader(&t.data[0], t.data[1:])) {
		t.header, t.data = &t.data[0], t.data[1:]
	}
	t.names = make([]string, t.width())
	if t.header == nil {
		return
	}
	for i, name := range t.header.Fields {
		t.names[i] = string(bytes.TrimSpace(name))
	}
	// pandas and R give their index no name.
	t.indexed = len(t.names) > 1 && t.names[0] == "" && t.names[1] != ""
}

// dataLike returns the first of some rows that holds a board and is as wide as another, or nil.
func dataLike(r *row, below []row) *row {
	for i, other := range below {
		if other.hasBoard && len(other.Fields) == len(r.Fields) && (i == len(below)-1 || !isNumbering(other.Fields)) {
			return &below[i]
		}
	}
	return nil
}

// isTitle reports whether a row is prose, and not one of the table below it.
func (t *table) isTitle(r *row, below []row) bool {
	text := bytes.TrimSpace(bytes.Join(r.Fields, []byte(" ")))
	if t.prose.isComment(text) && dataLike(r, below) == nil || len(bytes.Trim(text, "# ")) == 0 {
		return true
	}
	mayBeData := r.hasBoard || r.Form == cases.Malformed || resembles(text, t.file.Shape) || isMissing(text)
	next := &below[0]
	switch {
	case mayBeData || !IsWordy(text) || t.Header == On && next.hasBoard && !isNumbering(next.Fields):
		return false
	case dataLike(r, below) == nil:
		return slices.ContainsFunc(below, hasBoard) || len(r.Fields) < len(next.Fields)
	}
	// A spreadsheet pads a title to the width of the table.
	isPadded := len(r.Fields) > 1 && bytes.Equal(text, bytes.TrimSpace(r.Fields[0])) && bytes.ContainsRune(text, ' ')
	return isPadded || !t.namesColumn(r) && t.isHeader(next, below[1:]) && t.isPlainlyHeader(next, below[1:])
}

// isHeader reports whether a row names the fields of those below. A row of data
// whose board is bad must never pass for one, or every answer would move up.
func (t *table) isHeader(r *row, below []row) bool {
	data := dataLike(r, below)
	words, numbers := aboveNumbers(r, data)
	isSeries := len(r.Fields) == 2 && isEmpty(r.Fields[0]) && string(r.Fields[1]) == "0"
	switch {
	case isNumbering(r.Fields) || isSeries:
		return !r.hasBoard || words > 0 || r.aboveRule || isEmpty(r.Fields[0]) && data != nil && !isEmpty(data.Fields[0])
	case r.hasBoard || r.Form == cases.Malformed || resembles(t.textOf(r), t.file.Shape):
		return false
	case data == nil:
		return IsWordy(bytes.Join(r.Fields, nil))
	}
	for _, p := range t.boardsIn(data.Fields) {
		if p.count == 1 && !isName(r.Fields[p.first]) {
			return false
		} else if p.count == 1 {
			words++
		}
	}
	return words > numbers
}

// isPlainlyHeader reports whether a header has more to show than a word in the board's place.
func (t *table) isPlainlyHeader(r *row, below []row) bool {
	words, _ := aboveNumbers(r, dataLike(r, below))
	return t.namesColumn(r) || words > 0
}

// aboveNumbers counts what a row has where a row of data, which may be nil, has a number that is no board.
func aboveNumbers(r, data *row) (words, numbers int) {
	for i := 0; data != nil && i < len(r.Fields); i++ {
		switch {
		case !isNumber(data.Fields[i]) || resembles(data.Fields[i], puzzle.Square(2)):
		case isNumber(r.Fields[i]):
			numbers++
		default:
			words++
		}
	}
	return words, numbers
}

func (t *table) namesColumn(r *row) bool {
	return slices.ContainsFunc(r.Fields, func(name []byte) bool {
		text := string(bytes.TrimSpace(name))
		return namesStart(text) || namesGoal(text) || text == t.Column && text != ""
	})
}

func isEmpty(field []byte) bool { return len(bytes.TrimSpace(field)) == 0 }

func isName(field []byte) bool { return IsWordy(field) && !isMissing(field) }

func isNumber(field []byte) bool {
	_, err := strconv.ParseFloat(strings.TrimSpace(string(field)), 64)
	return err == nil && bytes.ContainsAny(field, digits)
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

func isDelimiter(r rune) bool { return r == ',' || r == ';' || r == '\t' }

// pandasNotes tells of a first line that is exactly 0,1,2 and so on, which is a board too.
func (f *file) pandasNotes(text []byte, line int64) []fault.Message {
	fields := bytes.FieldsFunc(text, isDelimiter)
	if f.Header != Unset || len(fields) < 4 || string(fields[0]) != "0" || !isNumbering(fields) {
		return nil
	}
	return []fault.Message{f.note(line, fault.HeaderForBoard, "answering 0,1,2,... as a board")}
}
