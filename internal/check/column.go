package check

import (
	"batch/internal/answer"
	"batch/internal/io/rows"
)

// Column judges answers that are a field of the input's own rows. A row needs no
// other, so the workers judge them, and flag the wrong ones. Only the first few of
// those are judged again, in order, to be shown.
type Column struct {
	inOrder *Lines
	labels  Labels
}

// NewColumn returns a judge whose writers add the fields of some labels, if those have rows.
func NewColumn(dialect *rows.Dialect, rules Rules, labels Labels) *Column {
	c := &Column{inOrder: newLines(rules), labels: labels}
	c.inOrder.dialect = dialect
	return c
}

// NewWriter must be that of the Request.
func (c *Column) NewWriter() answer.Writer {
	w := &columnWriter{Lines: newLines(c.inOrder.Rules), labels: c.labels}
	w.dialect, w.MaxShown, w.sample.wantsMore = c.inOrder.dialect, 0, false
	if w.labels.Rows != nil {
		w.OnVerdict = w.labels.Add
	}
	return w
}

type columnWriter struct {
	*Lines
	labels Labels
}

func (w *columnWriter) Append(text []byte, p *answer.Part) []byte {
	w.labels.Text, w.score = text, Score{}
	w.checkPart(p)
	p.Flagged = w.score.Wrong
	return w.labels.Text
}

// Check implements Judge.
func (c *Column) Check(chunk *answer.Chunk) error {
	score := &c.inOrder.score
	for i := range chunk.Parts {
		p := &chunk.Parts[i]
		if p.Flagged > 0 && (c.inOrder.shows() || c.inOrder.sample.wantsMore) {
			c.inOrder.checkPart(p)
			continue
		}
		c.inOrder.sampleAllRight(p)
		score.Boards += int64(p.Len)
		score.Wrong += p.Flagged
		score.Unshown += p.Flagged
	}
	return nil
}

// Finish implements Judge.
func (*Column) Finish() error { return nil }

// Score implements Judge.
func (c *Column) Score() Score { return c.inOrder.score }
