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
