package rows

import (
	"bytes"
	"encoding/json"
	"slices"

	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/io/syntax"
)

// Sample is one row with all its fields, for making a Plan.
type Sample struct {
	Start, End, Next int      // as in cases.Row
	LineEnds         int64    // within it and at its end
	Fields           [][]byte // unquoted
	Paths            [][]string
	Form             cases.RowForm
}

// IsEmpty reports whether every field is.
func (s *Sample) IsEmpty() bool {
	return !slices.ContainsFunc(s.Fields, func(field []byte) bool { return !isBlank(field) })
}

// isBlank reports whether a text is nothing but white space and the marks of a file's start and end.
func isBlank(text []byte) bool {
	return len(bytes.TrimFunc(text, func(r rune) bool { return r <= ' ' || r > '~' && syntax.ClassOfRune(r) == syntax.Separator })) == 0
}

// Sample splits the row that starts at some index, or returns false if its end has not arrived.
func (d Dialect) Sample(text []byte, start int, atEnd bool) (Sample, bool) {
	var row split
	(&Plan{Dialect: d}).newSplitter().split(&row, text, start, atEnd)
	s := Sample{Start: int(row.Start + row.indent), End: int(row.End), Next: int(row.Next), Form: row.Form, LineEnds: row.lineEnds}
	for _, field := range row.fields {
		s.Fields = append(s.Fields, d.Unquote(text[field.Start:field.End]))
	}
	switch {
	case row.Form == cases.Element:
		s.Fields, s.Paths = [][]byte{d.Unquote(text[s.Start:s.End])}, [][]string{nil}
	case d.Format == format.JSONRows && row.Form == cases.HasFields && !row.incomplete:
		s.addObject(d, text[s.Start:s.Next], nil)
	}
	return s, !row.incomplete
}

// addObject lists the values of a valid object, and of those within it.
func (s *Sample) addObject(d Dialect, object []byte, path []string) {
	for key, at := range members(object, 0) {
		var name string
		_ = json.Unmarshal(key, &name) // the splitter has checked it
		value, within := object[at.Start:at.End], append(slices.Clone(path), name)
		if value[0] == '{' {
			s.addObject(d, value, within)
		} else {
			s.Fields, s.Paths = append(s.Fields, d.Unquote(value)), append(s.Paths, within)
		}
	}
}
