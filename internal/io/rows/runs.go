package rows

import (
	"bytes"
	"encoding/binary"
	"slices"

	"batch/internal/format"
	"batch/internal/io/batch"
	"batch/internal/puzzle"
)

const (
	// A shorter run costs more than it saves.
	minRun = puzzle.Lanes / 2
	maxRun = 8 * stageRows
	// maxPause is the most rows that are read plainly before a skeleton is tried again.
	maxPause = 4096
)

// runs is the state of a parser's fast path. After each try that fails, it pauses for twice as many rows.
type runs struct {
	skeleton     *skeleton // or nil
	stage        stage
	runRows      []batch.Row
	pause, until int
	wantsSample  bool
}

// readRun converts as many rows as match the skeleton, and reports whether it took any.
func (p *Parser) readRun() bool {
	if p.until > 0 {
		p.until--
		return false
	}
	if p.skeleton != nil && p.takeRun(p.skeleton) {
		p.pause = 0
		return true
	}
	// The end of a block is no fault of the skeleton's.
	if p.skeleton == nil || len(p.text)-int(p.row.Next) > minRun*int(p.stage.rows[0].Next-p.stage.rows[0].Start) {
		p.wantsSample = p.skeleton == nil || p.pause > 0
		p.until, p.pause = p.pause, min(2*p.pause+1, maxPause)
	} else {
		p.until = minRun
	}
	return false
}

func (p *Parser) takeRun(k *skeleton) bool {
	cells, next := k.shape.Cells(), int(p.row.Next)
	room := puzzle.GroupBytes(min(maxRun, (len(p.text)-next)/k.board.Size()+1), cells)
	space := p.out.RunRoom(2 * room)
	boards, goals := space[:room], space[room:]
	p.runRows = p.runRows[:0]
	n := 0
	// The first stage is short, since it may be in vain.
	for want, whole := puzzle.Lanes, true; whole && n*cells < room; want = min(stageRows, room/cells-n) {
		valid := k.board.Gather(boards[n*cells:], p.stage.boards, stride(k.board), p.match(k, next, want))
		if k.goal != nil {
			valid = k.goal.Gather(goals[n*cells:], p.stage.goals, stride(k.goal), valid)
		}
		if valid > 0 {
			next = int(p.stage.rows[valid-1].Next)
		}
		if p.options.KeepRows {
			p.runRows = append(p.runRows, p.stage.rows[:valid]...)
		}
		n, whole = n+valid, valid == want
	}
	if n < minRun {
		return false
	}

	size := puzzle.GroupBytes(n, cells)
	run := batch.Batch{Boards: puzzle.Boards{Cells: cells, Len: n, Data: boards[:size]}, Shape: k.shape, Lines: batch.EvenLines{First: p.line, Step: 1}}
	if k.goal != nil {
		copy(space[size:], goals[:size])
		run.Goals = puzzle.Boards{Cells: cells, Len: n, Data: space[size : 2*size]}
	}
	if p.options.KeepRows {
		run.Rows = p.runRows
	}
	p.out.AddRun(run, size+len(run.Goals.Data))
	p.row.Next = int32(next)
	p.line += int64(n)
	p.fast += int64(n)
	return true
}

// learnSkeleton takes the row in hand, which is valid, for the sample.
func (p *Parser) learnSkeleton() {
	p.wantsSample = false
	row, plan := &p.row, p.plan
	isRegular := row.lineEnds == 1 && row.Form == batch.HasFields && len(row.fields) >= plan.Width && p.text[row.Next-1] == plan.LineEnd
	isReordered := plan.Board.Order != nil || plan.Goal.Order != nil
	// In JSON, keys stand between the fields of a run.
	isKeyed := plan.Format == format.JSONRows && max(plan.Board.Count, plan.Goal.Count) > 1
	if !isRegular || isReordered || isKeyed || plan.Delimiter == ' ' || row.Next-row.Start > maxSampleRow {
		return
	}
	k := &skeleton{tail: row.Next - row.End}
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
	if k.bones = p.bonesAround(p.withOtherValues(values)); k.bones != nil {
		p.skeleton, p.until = k, 0
		p.stage.makeRoom(k)
		clear(p.stage.rows[:])
	}
}

func (p *Parser) spanOf(c Column) batch.Span {
	if c.Count == 0 || c.First+c.Count > len(p.row.fields) {
		return batch.Span{}
	}
	return batch.Span{Start: p.row.fields[c.First].Start, End: p.row.fields[c.First+c.Count-1].End}
}

// value is a part of the sample that other rows may differ in.
type value struct {
	batch.Span
	kind  valueKind
	depth int
}

// withOtherValues adds to the boards of a row the values beside them, and sorts all.
func (p *Parser) withOtherValues(boards []value) []value {
	var others []value
	if j, isJSON := p.splitter.(*jsonSplitter); isJSON {
		others = j.leaves(p.text[:p.row.End], int(p.row.Start), p.spanOf(p.plan.Answer), boards)
	} else if p.plan.Format == format.CSVRows {
		for _, field := range p.row.fields {
			if !slices.ContainsFunc(boards, func(b value) bool { return b.Start <= field.Start && field.End <= b.End }) {
				others = append(others, value{Span: field, kind: csvValue})
			}
		}
		if last := len(others) - 1; last >= 0 && others[last].End == p.row.End && others[last].Span != p.spanOf(p.plan.Answer) {
			others[last].kind = lastCSVValue
		}
	}
	all := slices.Concat(others, boards)
	slices.SortFunc(all, func(a, b value) int { return int(a.Start - b.Start) })
	return all
}

// leaves lists the values of a valid object, but for some boards. It enters the objects within, unless one is the answer.
func (j *jsonSplitter) leaves(text []byte, at int, answer batch.Span, boards []value) (values []value) {
	j.text = text
	for depth := 0; at < len(text); {
		switch text[at] {
		case '{':
			depth++
		case '}':
			depth--
		case '"':
			at = j.space(j.space(j.str(at)) + 1) // past a key and its colon
			if text[at] == '{' && at != int(answer.Start) && !startsAt(boards, at) {
				continue
			}
			v := value{span(at, j.skipValue(text, at, depth)), otherValue, depth}
			if text[at] == '"' {
				v.kind = stringValue
			} else if isDigit(text[at]) {
				v.kind = integerValue
			}
			if !startsAt(boards, at) {
				values = append(values, v)
			}
			at = int(v.End) - 1
		}
		at++
	}
	return values
}

func startsAt(values []value, at int) bool {
	return slices.ContainsFunc(values, func(v value) bool { return int(v.Start) == at })
}

// bonesAround returns nil if the values overlap, or if the answer is not one of them.
func (p *Parser) bonesAround(values []value) (bones []bone) {
	at, answer, hasAnswer := p.row.Start, p.spanOf(p.plan.Answer), p.plan.Answer.Count == 0
	for _, v := range append(values, value{Span: batch.Span{Start: p.row.Next, End: p.row.Next}}) {
		if v.Start < at {
			return nil
		}
		fixed := p.text[at:v.Start]
		for ; len(fixed) > maxLiteral; fixed = fixed[maxLiteral:] {
			bones = append(bones, newBone(fixed[:maxLiteral]))
		}
		b := newBone(fixed)
		b.then, b.depth, b.isAnswer = v.kind, v.depth, p.plan.Answer.Count > 0 && v.Span == answer && v.kind != noValue
		bones, at, hasAnswer = append(bones, b), v.End, hasAnswer || b.isAnswer
	}
	if !hasAnswer {
		return nil
	}
	return bones
}

func newBone(fixed []byte) bone {
	var literal, mask [maxLiteral]byte
	copy(literal[:], fixed)
	copy(mask[:], bytes.Repeat([]byte{0xff}, len(fixed)))
	words := func(b [maxLiteral]byte) [2]uint64 {
		return [2]uint64{binary.LittleEndian.Uint64(b[:]), binary.LittleEndian.Uint64(b[8:])}
	}
	return bone{literal: words(literal), mask: words(mask), size: uint(len(fixed))}
}
