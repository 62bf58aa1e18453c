package sniff

import (
	"batch/internal/format"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// trialBoards is how far two readings of a file are compared.
const trialBoards = 8

// counter decides whether the first queued token counts boards or starts one.
type counter struct {
	syntax.Parser
	format    *format.Format
	keepGoing bool
}

// isCount applies the first rule that fits.
func (c counter) isCount() bool {
	first := *c.Peek(0)
	if first.Class != syntax.Digit {
		return false
	}
	alone := c.EndsLine(0)
	if !alone && (c.Serial || !c.boardFollows()) {
		return false
	}
	asBoard := c.WithShape(usualShape(c.Parser, 0))
	own := asBoard.Width(&first)
	cellsBelow := func() int {
		below := c.WithShape(shapeOfLine(c.Parser, 1))
		return below.LineFrom(1, own+1).Cells
	}
	var cells syntax.Case
	if own == asBoard.Shape.Cells() && asBoard.ReadBoard(0, cells[:]).Flaw == syntax.NoFlaw {
		if below := cellsBelow(); below == 0 || below >= own {
			return false
		}
	}
	// Going on past errors must not take a bad first board for a count: all answers would shift.
	if c.keepGoing && c.format.Header != format.Count && asBoard.NearlyBoard(&first) && cellsBelow() >= own {
		return false
	}
	if alone && (c.Peek(1).Class == syntax.End && first.Value == 0 || cellsBelow() > own) {
		return true
	}

	uncounted := trial{Parser: asBoard, left: -1}
	counted := trial{Parser: c.WithShape(usualShape(c.Parser, 1)), next: 1, left: int64(first.Value)}
	for range trialBoards {
		validUncounted, validCounted := uncounted.advance(), counted.advance()
		if validUncounted != validCounted {
			return validCounted
		}
		if !validCounted {
			break
		}
	}

	if c.format.Name != format.Auto {
		return c.format.Header == format.Count
	}
	start := asBoard.ReadBoard(0, cells[:])
	cannotStartBoard := start.Flaw != syntax.NoFlaw && start.Token == 0
	return c.Peek(1).Breaks > 1 || cannotStartBoard
}

// boardFollows reports whether the rest of the first token's line has a board's worth of cells.
func (c counter) boardFollows() bool {
	holds := func(shape puzzle.Shape) bool {
		r := c.WithShape(shape)
		return r.LineFrom(1, shape.Cells()).Cells >= shape.Cells()
	}
	return holds(shapeOfLine(c.Parser, 1)) || !c.Shape.Known() && holds(threeByThree)
}

// trial is one way of reading the first cases.
type trial struct {
	syntax.Parser
	next int
	left int64 // of the count; negative without one
}

// advance reports whether one more valid case follows.
func (t *trial) advance() bool {
	for sections := 0; t.left == 0; sections++ {
		count := *t.Peek(t.next)
		if sections == trialBoards || count.Class != syntax.Digit || count.Breaks == 0 || !t.EndsLine(t.next) {
			return false
		}
		t.next, t.left = t.next+1, int64(count.Value)
	}
	var cells syntax.Case
	read := t.ReadCase(t.next, &cells)
	if read.Flaw != syntax.NoFlaw {
		return false
	}
	t.next, t.left = read.Next, t.left-1
	return true
}

// countsExactLayout reports whether a first number, though it is a valid board, is
// a count: many boards follow it in the exact layout of a format that has one,
// which never spells a board as a number.
func (a *attempt) countsExactLayout() bool {
	const enough = 64 // boards; the smallest such count is 1023
	first := *a.Peek(0)
	r := a.WithShape(usualShape(a.Parser, 0))
	if first.Class != syntax.Digit || r.Width(&first) != r.Shape.Cells() || first.Bytes()[0] == '0' || !a.EndsLine(0) {
		return false
	}
	afterCount := int(first.Offset) + int(first.Size)
	var cells syntax.Case
	for _, f := range format.All() {
		if f.Header != format.Count {
			continue
		}
		layout, exact, matches := f.Layout.For(r.Shape), []byte("\n"), true
		for next, boards := 1, 0; matches && boards < enough; boards++ {
			read := r.ReadBoard(next, cells[:r.Shape.Cells()])
			exact = layout.Append(exact, r.Shape, cells[:r.Shape.Cells()])
			matches = read.Flaw == syntax.NoFlaw && a.file.hasAt(afterCount, exact)
			next = read.Next
		}
		if matches {
			return true
		}
	}
	return false
}
