package answer

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/io/cases"
	"batch/internal/io/rows"
	"batch/internal/puzzle"
	"batch/internal/sys/quote"
)

// Rows writes an input's rows back with new fields at their ends. Input that has
// no fields becomes CSV with a column of boards, and one of any goals.
type Rows struct {
	plan      *rows.Plan // nil if the input has no fields
	names     []string
	keys      []string // what goes before each new value
	delimiter byte
	isJSON    bool
	hasGoals  bool
}

// NewRows prepares to add fields of the given names.
func NewRows(source *io.Source, names []string, withGoals bool) (*Rows, error) {
	r := &Rows{names: names, delimiter: ',', hasGoals: withGoals && source.HasGoals()}
	taken := r.ownNames()
	if plan := source.Rows; plan != nil && plan.Format != format.LineRows && !plan.GoalRows && !plan.IsBare() {
		r.plan, r.isJSON, taken = plan, plan.Format == format.JSONRows, plan.Names
		if !r.isJSON {
			r.delimiter = plan.Delimiter
		}
	}
	for _, name := range names {
		if slices.Contains(taken, name) {
			return nil, fault.AnotherFieldName.Usagef("%s already has a field %s; give the new one another name", quote.Name(source.Name), quote.Text(name))
		}
		key := []byte{r.delimiter}
		if r.isJSON {
			key = r.appendJSONKey(key, name)
		}
		r.keys = append(r.keys, string(key))
	}
	return r, nil
}

// appendJSONKey indents a key as those of a document are.
func (r *Rows) appendJSONKey(dst []byte, name string) []byte {
	if d := r.plan.Document; d != nil && d.KeyIndent != "" {
		return append(format.AppendJSONString(append(dst, d.KeyIndent...), name), ": "...)
	}
	return append(format.AppendJSONString(dst, name), ':')
}

func (r *Rows) ownNames() []string {
	if r.hasGoals {
		return []string{"board", "goal"}
	}
	return []string{"board"}
}

// Head returns the text above the rows, with the new names in any header.
func (r *Rows) Head() []byte {
	var names []byte
	for _, name := range r.names {
		names = r.AppendText(append(names, r.delimiter), []byte(name))
	}
	switch {
	case r.plan == nil:
		return slices.Concat([]byte(strings.Join(r.ownNames(), ",")), names, []byte("\n"))
	case r.plan.HeaderEnd == 0:
		return r.plan.Head
	}
	return slices.Concat(r.plan.Head[:r.plan.HeaderEnd], names, r.plan.Head[r.plan.HeaderEnd:])
}

// Continues reports whether these rows can stand below those of another input.
func (r *Rows) Continues(first *Rows) bool {
	switch {
	case r.plan == nil || first.plan == nil:
		return r.plan == first.plan && r.hasGoals == first.hasGoals
	case r.isJSON || first.isJSON:
		return r.isJSON == first.isJSON && r.plan.Document == nil && first.plan.Document == nil
	}
	return r.delimiter == first.delimiter && r.plan.Width == first.plan.Width && slices.Equal(r.plan.Names, first.plan.Names)
}

var boardField = format.Layout{CellGap: " ", RowGap: " ", OblongRowGap: "/", Blank: '0'}

// Open writes row i of a batch as far as its new fields, and the key of the first of those.
func (r *Rows) Open(dst []byte, b *cases.Batch, i int) []byte {
	if r.plan == nil {
		return append(r.appendBoards(dst, b, i), r.keys[0]...)
	}
	row := &b.Rows[i]
	text := b.Text[row.Start:row.End]
	switch {
	case r.isJSON && row.Form == cases.Malformed:
		return append(format.AppendJSONString(append(dst, `{"text":`...), string(text)), r.keys[0]...)
	case row.Form == cases.Element:
		value := bytes.TrimLeft(text, ", \t\r\n")
		return slices.Concat(dst, text[:len(text)-len(value)], []byte(`{"value":`), value, []byte(r.keys[0]))
	case r.isJSON && row.Form == cases.NoFields:
		return append(append(dst, text...), r.keys[0][1:]...)
	}
	dst = append(dst, text...)
	for range row.Missing { // so that the new fields stand under their names
		dst = r.AppendText(append(dst, r.delimiter), nil)
	}
	return append(dst, r.keys[0]...)
}

func (r *Rows) appendBoards(dst []byte, b *cases.Batch, i int) []byte {
	if b.Len > 0 {
		dst = appendLane(dst, b.ShapeOf(i), b.Lane(i))
	}
	if r.hasGoals {
		dst = append(dst, ',')
	}
	if r.hasGoals && b.Len > 0 {
		dst = appendLane(dst, b.ShapeOf(i), b.Goals.Lane(i))
	}
	return dst
}

func appendLane(dst []byte, shape puzzle.Shape, lane []uint8) []byte {
	rowGap := boardField.For(shape).RowGap[0]
	for cell := 0; cell < shape.Cells(); {
		for range shape.Cols {
			dst = append(puzzle.AppendTile(dst, lane[cell*puzzle.Lanes]), ' ')
			cell++
		}
		dst[len(dst)-1] = rowGap
	}
	return dst[:len(dst)-1]
}

// Key writes what goes before a later field's value.
func (r *Rows) Key(dst []byte, field int) []byte { return append(dst, r.keys[field]...) }

// Close writes the rest of row i.
func (r *Rows) Close(dst []byte, b *cases.Batch, i int) []byte {
	if r.plan == nil {
		return append(dst, '\n')
	}
	row := &b.Rows[i]
	if r.isJSON && row.Form == cases.Malformed || row.Form == cases.Element {
		dst = append(dst, '}')
	}
	return append(dst, b.Text[row.End:row.Next]...)
}

// AppendEmptyRow writes back a batch that is an empty row.
func (r *Rows) AppendEmptyRow(dst []byte, b *cases.Batch) []byte {
	if r.plan == nil {
		return dst
	}
	row := &b.Rows[0]
	// A blank line of JSON has no object to add to, and spaces part no empty fields.
	if text := b.Text[row.Start:row.Next]; r.isJSON && !bytes.Contains(text, []byte("}")) || r.delimiter == ' ' || row.Form == cases.Verbatim || row.Start == row.End {
		return append(dst, text...)
	}
	if row.Form == cases.Rule {
		dst = append(dst, b.Text[row.Start:row.End]...)
		return r.Close(append(dst, strings.Repeat("|---", len(r.keys))...), b, 0)
	}
	dst = r.AppendNull(r.Open(dst, b, 0), "")
	for field := 1; field < len(r.keys); field++ {
		dst = r.AppendNull(r.Key(dst, field), "")
	}
	return r.Close(dst, b, 0)
}

// AppendNull writes a value that is not there: null in JSON, and the given word in CSV.
func (r *Rows) AppendNull(dst []byte, word string) []byte {
	switch {
	case r.isJSON:
		word = "null"
	case word == "" && r.delimiter == ' ':
		word = `""`
	}
	return append(dst, word...)
}

// AppendNumber writes a whole number.
func AppendNumber(dst []byte, n int64) []byte { return strconv.AppendInt(dst, n, 10) }

// AppendWord writes a text of letters alone.
func (r *Rows) AppendWord(dst, word []byte) []byte {
	if r.isJSON || r.delimiter == ' ' && len(word) == 0 {
		return append(append(append(dst, '"'), word...), '"')
	}
	return append(dst, word...)
}

// AppendText writes any text.
func (r *Rows) AppendText(dst, text []byte) []byte {
	switch {
	case r.isJSON:
		return format.AppendJSONString(dst, string(text))
	case bytes.IndexByte(text, r.delimiter) < 0 && !bytes.ContainsAny(text, "\"\r\n"):
		return r.AppendWord(dst, text)
	}
	return append(append(append(dst, '"'), bytes.ReplaceAll(text, []byte(`"`), []byte(`""`))...), '"')
}
