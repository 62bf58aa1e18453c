package sniff

import (
	"bytes"
	"fmt"
	"math"

	"batch/internal/format"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// hasHeader reports whether the first token is a count or a side, if the boards have this size.
func (l *layout) hasHeader() bool {
	if l.Format.Header == format.Side || l.file.Strict {
		return l.Format.Header != format.NoHeader
	}
	if isCutShort := l.Peek(1).Class == syntax.End && !l.knowsLineEnd(); isCutShort && l.Format.Header != format.Count {
		return false
	}
	r := l.WithShape(l.shape)
	if l.hasSizeLine {
		r.SizeLinesEnd = math.MaxInt64
	}
	return l.isCount(r) || l.countsExactLayout(r)
}

// isCount decides whether the first queued token counts boards or starts one, by the first rule that fits.
func (f *file) isCount(r syntax.Parser) bool {
	first := *r.Peek(0)
	if first.Class != syntax.Digit || first.Openers > 1 {
		return false
	}
	cells, own, alone := r.Shape.Cells(), r.Width(&first), r.EndsLine(0)
	isExpected, startsBoard := f.Format.Header == format.Count, isValid(r, r.Shape, 0)
	if !alone && (r.Serial || r.LineFrom(1, cells).Cells < cells) {
		return false
	}
	below := r.LineFrom(pastText(r, 1), own+1).Cells
	mayBeBoard := startsBoard && own == cells || !isExpected && r.NearlyBoard(&first)
	switch {
	case mayBeBoard && (below == 0 || below >= own):
		return false
	case alone && (below > own || below == 0 && first.Value == 0):
		return true
	}

	uncounted, counted := trial{Parser: r, left: -1}, trial{Parser: r, next: 1, left: int64(first.Value)}
	for range trialBoards {
		validUncounted, validCounted := uncounted.advance(), counted.advance()
		if validUncounted != validCounted {
			return validCounted
		}
		if !validCounted {
			break
		}
	}
	if !f.mayGuess() {
		return isExpected
	}
	start := readAs(r, r.Shape, 0)
	cannotStartBoard := start.Flaw != syntax.NoFlaw && start.Token == 0
	return r.Peek(1).Breaks > 1 || cannotStartBoard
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

// countsExactLayout reports whether a first number, though it may be a board, is a count: many
// boards follow it in the exact layout of a format that has one, which never spells a board as a number.
func (l *layout) countsExactLayout(r syntax.Parser) bool {
	const enough = 64 // boards; the smallest such count is 1023
	first := *r.Peek(0)
	if first.Class != syntax.Digit || first.Value < enough || first.Bytes()[0] == '0' || !r.EndsLine(0) {
		return false
	}
	afterCount := l.text[first.Offset+int64(first.Size):]
	board := make(puzzle.Board, r.Shape.Cells())
	for _, f := range format.All() {
		layout, exact, matches := f.Layout.For(r.Shape), []byte("\n"), f.Header == format.Count
		for next, boards := 1, 0; matches && boards < enough; boards++ {
			read := r.ReadBoard(next, board)
			exact = layout.Append(exact, r.Shape, board)
			matches = read.Flaw == syntax.NoFlaw && bytes.HasPrefix(afterCount, exact)
			next = read.Next
		}
		if matches {
			return true
		}
	}
	return false
}

// countHint says what else a count that was not met may be.
func (l *layout) countHint(count *syntax.Token, found int64) string {
	r := syntax.Grammar{Shape: l.shape}
	isJudges := l.Format.Header == format.Count || l.isParted
	switch {
	case count.Value == 0:
		return "; if that line is a header, give --header"
	case found == 1 && l.shape == puzzle.Square(int(count.Value)) && !isJudges:
		return fmt.Sprintf("; if it is the board's side, use --format %s", l.formatWithSide())
	case r.NearlyBoard(count) && r.LostZero(count):
		return "; if it is a board, a spreadsheet has dropped its leading 0"
	case r.NearlyBoard(count):
		return "; if it is a board, one of its cells is wrong"
	}
	return ""
}

func (l *layout) formatWithSide() string {
	if l.hasComments {
		return "npuzzle42, whose goal is the snail, or --format princeton"
	}
	return "princeton, or --format npuzzle42 if the goal is the snail"
}
