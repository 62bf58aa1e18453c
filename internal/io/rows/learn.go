package rows

import (
	"bytes"
	"encoding/binary"
	"slices"

	"batch/internal/format"
	"batch/internal/io/cases"
)

// learnSkeleton takes the row in hand, which is valid, for the sample.
func (p *Parser) learnSkeleton() {
	p.wantsSample = false
	row, plan := &p.row, p.plan
	isRegular := row.lineEnds == 1 && row.Form == cases.HasFields && len(row.fields) >= plan.Width && !p.needsAccounting() && p.text[row.Next-1] == plan.LineEnd
	isReordered := plan.Board.Order != nil || plan.Goal.Order != nil
	// In JSON, keys stand between the fields of a run.
	isKeyed := plan.Format == format.JSONRows && max(plan.Board.Count, plan.Goal.Count) > 1
	if !isRegular || isReordered || isKeyed || plan.Delimiter == ' ' || plan.Delimiter == '|' || row.Next-row.Start > maxSampleRow {
		return
	}
	k := &skeleton{tail: row.Next - row.End}
	if p.suitsMarks() {
		k.rowMarks = len(row.fields)
	}
	values := []value{{Span: p.spanOf(plan.Board), kind: boardValue}}
	if k.board, k.shape = p.board.templateOf(p.text[values[0].Start:values[0].End], plan.Shape); k.board == nil {
		return
	}
	if plan.Goal.Count > 0 {
		goal := value{Span: p.spanOf(plan.Goal), kind: goalValue}
		if k.goal, _ = p.goal.templateOf(p.text[goal.Start:goal.End], k.shape); k.goal == nil {
			return
		}
		values = append(values, goal)
	}
	if k.segments = p.segmentsAround(p.withOtherValues(values)); k.segments != nil {
		p.skeleton, p.until = k, 0
		p.stage.makeRoom(k)
		clear(p.stage.rows[:])
	}
}

// suitsMarks reports whether rows like the one in hand are for matchUnquoted.
func (p *Parser) suitsMarks() bool {
	row := &p.row
	isUnquotedCSV := p.plan.Format == format.CSVRows && bytes.IndexByte(p.text[row.Start:row.End], '"') < 0
	return p.findMarks != nil && isUnquotedCSV && len(row.goals) == 0 && len(row.fields) <= maxRowMarks
}

func (p *Parser) spanOf(c Column) cases.Span {
	if c.Count == 0 || c.Fixed != nil || c.First+c.Count > len(p.row.fields) {
		return cases.Span{}
	}
	return cases.Span{Start: p.row.fields[c.First].Start, End: p.row.fields[c.First+c.Count-1].End}
}

// value is a part of the sample that other rows may differ in.
type value struct {
	cases.Span
	kind  valueKind
	depth int
}

// withOtherValues adds to the boards of a row the values beside them, and sorts all.
func (p *Parser) withOtherValues(boards []value) []value {
	var others []value
	switch p.plan.Format { //nolint:exhaustive // a line has no other values
	case format.JSONRows:
		others = p.jsonValues(p.row.Start, 1, boards)
	case format.CSVRows:
		for _, field := range p.row.fields {
			if !slices.ContainsFunc(boards, func(b value) bool { return b.Start <= field.Start && field.End <= b.End }) {
				others = append(others, value{Span: field, kind: csvValue})
			}
		}
	}
	all := slices.Concat(others, boards)
	slices.SortFunc(all, func(a, b value) int { return int(a.Start - b.Start) })
	return all
}

// jsonValues lists those of an object in the row, but for some boards. It enters the objects within, unless one is the answer.
func (p *Parser) jsonValues(object int32, depth int, boards []value) (values []value) {
	for _, at := range members(p.text[:p.row.Next], object) {
		switch first := p.text[at.Start]; {
		case slices.ContainsFunc(boards, func(b value) bool { return b.Span == at }):
		case first == '{' && at != p.spanOf(p.plan.Answer):
			values = append(values, p.jsonValues(at.Start, depth+1, boards)...)
		case first == '"':
			values = append(values, value{at, stringValue, depth})
		case isDigit(first):
			values = append(values, value{at, integerValue, depth})
		default:
			values = append(values, value{at, otherValue, depth})
		}
	}
	return values
}

// segmentsAround returns nil if the values overlap, or if the answer is not one of them.
func (p *Parser) segmentsAround(values []value) (segments []segment) {
	at, answer, hasAnswer := p.row.Start, p.spanOf(p.plan.Answer), p.plan.Answer.Count == 0
	for _, v := range append(values, value{Span: cases.Span{Start: p.row.Next, End: p.row.Next}}) {
		if v.Start < at {
			return nil
		}
		fixed := p.text[at:v.Start]
		for ; len(fixed) > maxLiteral; fixed = fixed[maxLiteral:] {
			segments = append(segments, newSegment(fixed[:maxLiteral]))
		}
		b := newSegment(fixed)
		b.then, b.depth, b.isAnswer = v.kind, v.depth, p.plan.Answer.Count > 0 && v.Span == answer && v.kind != noValue
		b.isShort = slices.Contains(p.row.goals, v.Span)
		segments, at, hasAnswer = append(segments, b), v.End, hasAnswer || b.isAnswer
	}
	if !hasAnswer {
		return nil
	}
	return segments
}

func newSegment(fixed []byte) segment {
	var literal, mask [maxLiteral]byte
	copy(literal[:], fixed)
	copy(mask[:], bytes.Repeat([]byte{0xff}, len(fixed)))
	words := func(b [maxLiteral]byte) [2]uint64 {
		return [2]uint64{binary.LittleEndian.Uint64(b[:]), binary.LittleEndian.Uint64(b[8:])}
	}
	return segment{literal: words(literal), mask: words(mask), size: uint(len(fixed))}
}
