package io

import (
	"bytes"
	"fmt"

	"batch/internal/format"
	"batch/internal/puzzle"
)

// trialBoards is how far the two readings of a first number are compared.
const trialBoards = 8

var threeByThree = puzzle.Square(3)

// line sums up the tokens from one of them to the end of its line.
type line struct {
	first, next int // tokens
	cells       int
	tiles       tileSet
	whole       bool // it was read to its end
}

func (l line) tokens() int { return l.next - l.first }

// widthOf returns the number of cells that a token is, or was meant to be.
func widthOf(t *token, shape puzzle.Shape) int {
	size := int(t.chars)
	if !shape.OneDigit() || t.class == junk && size != shape.Cols && size != shape.Cells() {
		return 1
	}
	return size
}

// lineFrom reads from token i to the end of its line, or until it has most tokens.
func (s *scanner) lineFrom(i int, shape puzzle.Shape, most int) line {
	l := line{first: i, next: i}
	for !l.whole && l.tokens() < most && s.peek(l.next).class != end {
		t := s.peek(l.next)
		l.cells += widthOf(t, shape)
		l.tiles.addToken(t, shape)
		l.whole = s.endsLine(l.next)
		l.next++
	}
	return l
}

// readHead settles the size, and takes any count or side.
func (s *scanner) readHead() {
	first := s.peek(0)
	if first.class == end && !s.single {
		s.fail(Position{1, 1}, 0, "no boards"+s.emptyHint)
		return
	}
	counted := s.format.Header == format.Count
	shape := s.shape
	switch {
	case s.single:
		counted = false
	case s.format.Header == format.Side:
		counted, shape = true, s.readSide()
	case !s.strict:
		counted = s.isCount()
	case counted && first.class != digit:
		s.fail(first.Position, 0, "want the number of boards, found "+first.quoted())
	}
	if s.done {
		return
	}
	start := 0
	if counted {
		start = 1
	}
	guessed, lineTokens := !shape.Known(), 0
	if guessed {
		shape, lineTokens = s.shapeFrom(start), s.lineFrom(start, threeByThree, 17).tokens()
	}
	hashBlank := false
	for i, cells := start, 0; cells < shape.Cells() && s.peek(i).class != end && (!counted || first.value > 0); i++ {
		hashBlank = hashBlank || bytes.ContainsRune(s.peek(i).bytes(), '#')
		cells += widthOf(s.peek(i), shape)
	}
	if s.starved {
		return
	}
	s.shape, s.guessedSize, s.firstLineTokens, s.hashBlank = shape, guessed, lineTokens, hashBlank
	s.exact = s.format.Layout.For(shape)
	if counted {
		s.openSection()
	}
	s.stage, s.paused = atBoard, true
}

// readSide reads the first token as the side of a square board.
func (s *scanner) readSide() puzzle.Shape {
	t := s.peek(0)
	shape := puzzle.Square(int(min(t.value, puzzle.MaxSide)))
	switch {
	case t.class != digit:
		s.fail(t.Position, 0, "want the side of the board, found "+t.quoted())
	case t.value < puzzle.MinSide || t.value > puzzle.MaxSide:
		s.fail(t.Position, 0, fmt.Sprintf("the side is %s, but must be from %d to %d", t.quoted(), puzzle.MinSide, puzzle.MaxSide))
	case s.shape.Known() && shape != s.shape:
		s.fail(t.Position, 0, fmt.Sprintf("the side is %d, but the boards of this input are %v", t.value, s.shape))
	}
	return shape
}

// guessShape returns the size that the line from token i on suggests.
func (s *scanner) guessShape(i int) puzzle.Shape {
	if s.shape.Known() {
		return s.shape
	}
	switch s.lineFrom(i, threeByThree, 17).tokens() {
	case 4, 16:
		return puzzle.Square(4)
	case 2:
		return puzzle.Square(2)
	}
	return threeByThree
}

// shapeFrom is guessShape, unless only 3x3 gives a valid board.
func (s *scanner) shapeFrom(i int) puzzle.Shape {
	shape := s.guessShape(i)
	if !s.shape.Known() && shape != threeByThree && s.readCase(i, shape).flaw != sound && s.readCase(i, threeByThree).flaw == sound {
		return threeByThree
	}
	return shape
}

// isCount decides whether the first queued token counts boards or starts one.
// The first rule that applies decides, and none looks further than it must.
func (s *scanner) isCount() bool {
	t := s.peek(0)
	if t.class != digit {
		return false
	}
	alone := s.endsLine(0)
	if !alone && (s.format.Serial || !s.boardFollows()) {
		return false
	}
	asBoard := s.shapeFrom(0)
	own := widthOf(t, asBoard)
	below := func() int { return s.lineFrom(1, s.guessShape(1), own+1).cells }
	if own == asBoard.Cells() && s.readBoard(0, asBoard, s.board[:]).flaw == sound {
		if cells := below(); cells == 0 || cells >= own {
			return false
		}
	}
	// Going on past errors must not take a bad first board for a count: all answers would shift.
	if s.keepGoing && s.format.Header != format.Count && nearlyBoard(t, asBoard) && below() >= own {
		return false
	}
	if alone && (s.peek(1).class == end && t.value == 0 || below() > own) {
		return true
	}

	uncounted, counted := trial{shape: asBoard, left: -1}, trial{shape: s.shapeFrom(1), next: 1, left: int64(t.value)}
	for range trialBoards {
		validUncounted, validCounted := uncounted.advance(s), counted.advance(s)
		if validUncounted != validCounted {
			return validCounted
		}
		if !validCounted {
			break
		}
	}

	if s.format.Name != format.Auto {
		return s.format.Header == format.Count
	}
	start := s.readBoard(0, asBoard, s.board[:])
	return s.peek(1).breaks > 1 || start.flaw != sound && start.token == 0
}

// boardFollows reports whether the rest of the first token's line has a board's worth of cells.
func (s *scanner) boardFollows() bool {
	holds := func(shape puzzle.Shape) bool { return s.lineFrom(1, shape, shape.Cells()).cells >= shape.Cells() }
	return holds(s.guessShape(1)) || !s.shape.Known() && holds(threeByThree)
}

// trial is one way of reading the first boards.
type trial struct {
	shape puzzle.Shape
	next  int
	left  int64 // of the count; negative without one
}

// advance reports whether one more valid board follows.
func (tr *trial) advance(s *scanner) bool {
	for sections := 0; tr.left == 0; sections++ {
		t := s.peek(tr.next)
		if sections == trialBoards || t.class != digit || t.breaks == 0 || !s.endsLine(tr.next) {
			return false
		}
		tr.next, tr.left = tr.next+1, int64(t.value)
	}
	r := s.readCase(tr.next, tr.shape)
	tr.next, tr.left = r.next, tr.left-1
	return r.flaw == sound
}
