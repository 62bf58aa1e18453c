package check

import (
	"batch/internal/answer"
	"batch/internal/solve"
)

// Field is something that check can add to a row.
type Field string

// The fields.
const (
	VerdictField Field = "verdict"
	LengthField  Field = "length"
	BestField    Field = "best"
	ExcessField  Field = "excess"
	ReasonField  Field = "reason"
)

// AllFields lists the fields.
func AllFields() []Field {
	return []Field{VerdictField, LengthField, BestField, ExcessField, ReasonField}
}

// Labels writes rows back with fields of their verdicts.
type Labels struct {
	*answer.Rows
	Fields []Field
	Text   []byte // written so far
}

// Add is a Rules.OnVerdict.
func (l *Labels) Add(p *answer.Part, i int, v *Verdict) {
	if v == nil {
		l.Text = l.AppendEmptyRow(l.Text, &p.Batch)
		return
	}
	text := l.Open(l.Text, &p.Batch, i)
	for n, field := range l.Fields {
		if n > 0 {
			text = l.Key(text, n)
		}
		text = l.appendValue(text, field, v, p, i)
	}
	l.Text = l.Close(text, &p.Batch, i)
}

func (l *Labels) appendValue(text []byte, field Field, v *Verdict, p *answer.Part, i int) []byte {
	switch {
	case field == VerdictField:
		return l.AppendWord(text, []byte(v.Kind))
	case field == ReasonField:
		return l.AppendText(text, []byte(v.reason()))
	case field == LengthField && v.HasLength:
		return answer.AppendNumber(text, v.Length)
	case field == BestField && p.Result(i).Outcome == solve.Unsolvable:
		return l.AppendNull(text, "-1")
	case field == BestField:
		return answer.AppendNumber(text, int64(p.Result(i).Moves))
	case field == ExcessField && v.Reaches:
		return answer.AppendNumber(text, v.Length-int64(p.Result(i).Moves))
	}
	return l.AppendNull(text, "")
}

// reason holds nothing of the answer's own text, so no spreadsheet takes it for a formula.
func (v *Verdict) reason() string {
	switch {
	case v.Why != "":
		return v.Why
	case v.Kind == Right:
		return "it is right"
	case v.Kind == Unreadable:
		return "it answers no board"
	}
	return "it is not the answer"
}
