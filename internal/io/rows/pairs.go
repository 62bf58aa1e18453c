package rows

import (
	"fmt"
	"slices"

	"batch/internal/fault"
	"batch/internal/io/cases"
	"batch/internal/puzzle"
)

// Pairer joins every second row to the one before, as its goal. It must see all rows in order.
type Pairer struct {
	Name string

	waiting bool // for a goal
	board   puzzle.Board
	shape   puzzle.Shape
	line    int64
	bad     *fault.Input
}

// Pair adds to out the pairs that some more batches complete, and at the end the fault of a board that has no goal.
func (p *Pairer) Pair(out *cases.Collector, batches []cases.Batch, atEnd bool) {
	var room cases.Cells
	for b := range batches {
		in := &batches[b]
		if in.Fault != nil {
			p.takeFault(out, in.Fault)
		}
		for i := range in.Len {
			p.take(out, in.Board(&room, i), in.ShapeOf(i), in.Line(i))
		}
	}
	if atEnd && p.waiting && p.bad == nil {
		out.AddWithoutBoard(&fault.Input{Name: p.Name, Position: fault.LineStart(p.line), Message: "the input ends before its goal"}, nil)
	}
}

func (p *Pairer) takeFault(out *cases.Collector, bad *fault.Input) {
	if p.waiting && p.bad != nil && !bad.LostSync {
		p.waiting = false
		return // the pair is reported already
	}
	if p.waiting {
		bad.Message = "in its goal, " + bad.Message
	}
	out.AddWithoutBoard(bad, nil)
	p.waiting, p.bad = !p.waiting, bad
}

func (p *Pairer) take(out *cases.Collector, b puzzle.Board, shape puzzle.Shape, line int64) {
	switch {
	case !p.waiting:
		p.board, p.shape, p.line, p.bad = slices.Clone(b), shape, line, nil
	case p.bad != nil:
	case shape != p.shape:
		message := fmt.Sprintf("it is %v, but its goal is %v", p.shape, shape)
		out.AddWithoutBoard(&fault.Input{Name: p.Name, Position: fault.LineStart(line), Message: message}, nil)
	default:
		out.Add(shape, p.board, b, p.line, nil)
	}
	p.waiting = !p.waiting
}
