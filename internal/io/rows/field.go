package rows

import (
	"bytes"
	"slices"

	"batch/internal/fault"
	"batch/internal/io/fastpath"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/sys/simd"
)

// fieldReader converts the boards of one column, and learns their templates.
type fieldReader struct {
	Column
	plain  syntax.Field
	kernel simd.Kernel
	// known holds the latest templates, by the length of their text.
	known  [64][]learned
	credit int // for learning
	joined []byte
	cells  []syntax.Cell
}

type learned struct {
	fastpath.Template
	shape puzzle.Shape
}

const (
	maxAlike = 4 // templates for one length
	// Learning costs many plain readings. Each of those earns one credit, so that
	// a file in which no two boards are written alike is not slowed down.
	learningCost = 64
	firstCredit  = 32 * learningCost
)

// text returns the column's text in a row, or false if the row is short of its fields.
func (f *fieldReader) text(row *split, text []byte, d *Dialect) ([]byte, bool) {
	if f.Fixed != nil {
		return f.Fixed, true
	}
	if f.First+f.Count > len(row.fields) {
		return nil, false
	}
	if f.Count == 1 {
		field := row.fields[f.First]
		return text[field.Start:field.End], true
	}
	joined := f.joined[:0]
	fields := row.fields[f.First:][:f.Count]
	for i, field := range fields {
		if f.Order != nil {
			field = fields[f.Order[i]]
		}
		if cell := text[field.Start:field.End]; len(cell) == 1 && cell[0] > ' ' {
			joined = append(joined, cell[0], ',')
		} else if cell = d.Unquote(cell); isBlank(cell) {
			joined = append(joined, "0,"...)
		} else {
			joined = append(append(joined, cell...), ',')
		}
	}
	f.joined = slices.Grow(joined, fastpath.Slack)
	return f.joined, true
}

func (f *fieldReader) templates(text []byte) []learned { return f.known[len(text)%len(f.known)] }

// parse reads a field the plain way, as a board of the given size if that is known.
func (f *fieldReader) parse(text []byte, at fault.Position, shape puzzle.Shape, d *Dialect) syntax.Parsed {
	f.plain.Shape = shape
	hasEscapes := bytes.IndexByte(text, '\\') >= 0
	if hasEscapes || string(text) == "null" {
		text = d.Unquote(text)
	}
	parsed := f.plain.Parse(text, at)
	f.credit++
	if parsed.Board != nil && !hasEscapes && f.plain.Tokens.ProseEnd == 0 && f.credit >= learningCost {
		f.credit -= learningCost
		if t := f.learn(text, parsed.Shape, false); t != nil {
			alike := &f.known[len(text)%len(f.known)]
			*alike = append([]learned{{t, parsed.Shape}}, (*alike)[:min(len(*alike), maxAlike-1)]...)
		}
	}
	return parsed
}

// templateOf returns the template of a text as it stands in its row, or nil. Another
// spelling of the blank might not be valid there.
func (f *fieldReader) templateOf(text []byte, shape puzzle.Shape) (fastpath.Template, puzzle.Shape) {
	f.plain.Shape = shape
	parsed := f.plain.Parse(text, fault.LineStart(1))
	if parsed.Board == nil || f.plain.Tokens.ProseEnd > 0 || bytes.IndexByte(text, '\\') >= 0 {
		return nil, shape
	}
	return f.learn(text, parsed.Shape, true), parsed.Shape
}

// learn returns the template of the text that was parsed last, or nil.
func (f *fieldReader) learn(text []byte, shape puzzle.Shape, oneBlank bool) fastpath.Template {
	g, tokens := f.plain.Grammar, &f.plain.Tokens
	g.Shape, f.cells = shape, f.cells[:0]
	for i := range tokens.Len() - 1 {
		f.cells = g.AppendCells(f.cells, tokens.Peek(i))
	}
	return fastpath.Learn(fastpath.Sample{Text: text, Cells: f.cells, OneBlank: oneBlank}, f.kernel)
}
