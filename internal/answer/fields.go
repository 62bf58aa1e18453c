package answer

import (
	"slices"
	"strconv"

	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/solve"
)

// Field is something that solve can add to a row.
type Field string

// The fields.
const (
	MovesField    Field = "moves"
	PathField     Field = "path"
	FirstField    Field = "first"
	SolvableField Field = "solvable"
	OptimalField  Field = "optimal"
	LowerField    Field = "lower"
	NodesField    Field = "nodes"
	MillisField   Field = "ms"
)

// AllFields lists the fields.
func AllFields() []Field {
	return []Field{MovesField, PathField, FirstField, SolvableField, OptimalField, LowerField, NodesField, MillisField}
}

// Labels writes rows back with fields of their answers.
type Labels struct {
	*Rows
	Fields   []Field
	Notation format.Notation
}

// Need returns what the fields must know.
func (l *Labels) Need() Need {
	first := slices.Contains(l.Fields, FirstField)
	moves := slices.ContainsFunc(l.Fields, func(f Field) bool { return f != SolvableField })
	return Need{Moves: moves, Path: first || slices.Contains(l.Fields, PathField), First: first}
}

// Writers returns a Request's NewWriter.
func (l *Labels) Writers() func() Writer {
	var byDistance *suffixTable
	if !l.Need().Path && l.plan != nil {
		byDistance = l.newSuffixTable()
	}
	return func() Writer { return &labelWriter{Labels: l, byDistance: byDistance} }
}

type labelWriter struct {
	*Labels
	byDistance *suffixTable // or nil
	board      cases.Cells
	spelled    []byte
}

func (w *labelWriter) Append(text []byte, p *Part) []byte {
	switch {
	case p.Count() == 0:
		return w.AppendEmptyRow(text, &p.Batch)
	case w.byDistance != nil && len(p.Distances) > 0:
		return w.appendByDistance(text, p)
	}
	for i := range p.Count() {
		text = w.appendRow(text, p, i)
	}
	return text
}

func (w *labelWriter) appendRow(text []byte, p *Part, i int) []byte {
	var r *solve.Result // nil for a bad board
	if p.Fault == nil {
		result := p.Result(i)
		r = &result
	}
	text = w.appendValues(w.Open(text, &p.Batch, i), r, &p.Batch, i)
	if p.Err != nil && w.isJSON {
		text = format.AppendJSONString(append(text, `,"error":`...), p.explain(p.Err))
	}
	return w.Close(text, &p.Batch, i)
}

func (w *labelWriter) appendValues(text []byte, r *solve.Result, b *cases.Batch, i int) []byte {
	for n, field := range w.Fields {
		if n > 0 {
			text = w.Key(text, n)
		}
		switch {
		case r == nil:
			text = w.AppendNull(text, "invalid")
		case field == SolvableField:
			text = strconv.AppendBool(text, r.Outcome != solve.Unsolvable)
		case field == NodesField:
			text = AppendNumber(text, r.Nodes)
		case field == MillisField:
			text = strconv.AppendFloat(text, r.Took.Seconds()*1000, 'f', 3, 64)
		case r.Outcome == solve.Unsolvable && field == MovesField:
			text = w.AppendNull(text, "-1")
		case r.Outcome == solve.Unsolvable:
			text = w.AppendNull(text, "")
		case field == LowerField:
			text = AppendNumber(text, int64(r.Lower))
		case r.Outcome == solve.TimedOut:
			text = w.AppendNull(text, "unknown")
		case field == MovesField:
			text = AppendNumber(text, int64(r.Moves))
		case field == OptimalField:
			text = strconv.AppendBool(text, r.Optimal())
		default:
			text = w.appendMoves(text, field, r, b, i)
		}
	}
	return text
}

func (w *labelWriter) appendMoves(text []byte, field Field, r *solve.Result, b *cases.Batch, i int) []byte {
	switch {
	case field == FirstField:
		w.spelled = w.Notation.AppendEach(w.spelled[:0], b.ShapeOf(i), b.Board(&w.board, i), r.First)
	case w.Notation.IsBlank():
		return w.AppendWord(text, r.Path)
	default:
		w.spelled = w.Notation.Append(w.spelled[:0], b.ShapeOf(i), b.Board(&w.board, i), r.Path)
	}
	return w.AppendText(text, w.spelled)
}

// suffixTable holds the new fields, keys and all, of a board at each distance.
type suffixTable struct {
	text  [256][maxSuffix]byte
	sizes [256]uint8
}

const maxSuffix = 32

// newSuffixTable returns nil if the fields are too long for one.
func (l *Labels) newSuffixTable() *suffixTable {
	table, w := new(suffixTable), labelWriter{Labels: l}
	for distance := range table.text {
		r := solve.Result{Moves: distance, Lower: distance}
		if distance == solve.Unreachable {
			r.Outcome = solve.Unsolvable
		}
		suffix := w.appendValues(l.Key(nil, 0), &r, nil, 0)
		if len(suffix) > maxSuffix {
			return nil
		}
		table.sizes[distance] = uint8(copy(table.text[distance][:], suffix))
	}
	return table
}

// appendByDistance is the fast path of appendRow for fields that follow from the distance.
func (w *labelWriter) appendByDistance(text []byte, p *Part) []byte {
	for i := 0; i < len(p.Distances); i++ {
		rows := p.Rows[i:len(p.Distances)]
		n := len(text)
		text = slices.Grow(text, int(rows[len(rows)-1].Next-rows[0].Start)+len(rows)*maxSuffix+len(rowWindow{}))
		done, size := w.byDistance.copyRows(text[n:cap(text)], p.Text[:cap(p.Text)], rows, p.Distances[i:])
		text = text[:n+size]
		if i += done; i < len(p.Distances) {
			text = w.appendRow(text, p, i)
		}
	}
	return text
}

// rowWindow has room for all that is written of a row after any offset that a byte holds.
type rowWindow [256 + maxSuffix]byte

// copyRows writes rows with their suffixes, up to the first that needs more care.
// It copies pieces of a fixed size, and then steps on by their true length.
func (t *suffixTable) copyRows(dst, text []byte, rows []cases.Row, distances []uint8) (done, size int) {
	const piece, shortRow = 16, 3 * 16
	move := func(to, from []byte) { *(*[piece]byte)(to) = [piece]byte(from) }
	for i, distance := range distances[:len(rows)] {
		row := &rows[i]
		length, tail := int(row.End-row.Start), int(row.Next-row.End)
		if row.Missing > 0 || tail > piece || int(row.End)+shortRow > len(text) {
			return i, size
		}
		if length <= shortRow {
			to, from := (*[shortRow]byte)(dst[size:]), (*[shortRow]byte)(text[row.Start:])
			move(to[:], from[:])
			move(to[piece:], from[piece:])
			move(to[2*piece:], from[2*piece:])
		} else {
			copy(dst[size:], text[row.Start:row.End])
		}
		size += length
		after, suffix, suffixSize := (*rowWindow)(dst[size:]), &t.text[distance], t.sizes[distance]
		move(after[:], suffix[:])
		move(after[piece:], suffix[piece:])
		move(after[suffixSize:], text[row.End:int(row.End)+piece])
		size += int(suffixSize) + tail
	}
	return len(rows), size
}
