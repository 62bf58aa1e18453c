package ida

import "batch/internal/puzzle"

// Manhattan solves boards of any size for one goal, one at a time and with no table.
//
// The estimate is the tiles' Manhattan distance plus linear conflicts. Tiles
// that are in their home row can pass each other only if some leave it, at two
// more moves each; the fewest that must leave are those outside a longest
// increasing subsequence. Counting pairs instead would overestimate. Columns
// add likewise, since they charge for moves in the other direction.
type Manhattan struct {
	shape     puzzle.Shape
	at, home  [puzzle.MaxCells]place // of each cell, and of each tile
	next      [][puzzle.Moves]int8
	goal      puzzle.Board
	board     puzzle.Board
	conflicts [2][puzzle.MaxSide]int // in each row, and in each column
	path      []byte                 // backwards
	limits    limits
	untilPoll int // boards
	poll      func(boards int) error
	err       error
}

// place is a row and a column.
type place [2]int8

// NewManhattan returns a searcher for a goal.
func NewManhattan(shape puzzle.Shape, goal puzzle.Board) *Manhattan {
	return newManhattan(shape, goal, defaultLimits())
}

func newManhattan(shape puzzle.Shape, goal puzzle.Board, l limits) *Manhattan {
	s := &Manhattan{shape: shape, goal: goal, next: shape.Neighbours(), limits: l, untilPoll: l.pollEvery}
	for cell, tile := range goal {
		s.at[cell] = place{int8(cell / shape.Cols), int8(cell % shape.Cols)}
		s.home[tile] = s.at[cell]
	}
	s.home[0] = place{-1, -1}
	return s
}

// Estimate returns a lower bound on the moves that b needs.
func (s *Manhattan) Estimate(b puzzle.Board) (estimate int) {
	s.board = append(s.board[:0], b...)
	for cell, tile := range b {
		if tile != 0 {
			estimate += away(s.at[cell][0], s.home[tile][0]) + away(s.at[cell][1], s.home[tile][1])
		}
	}
	for axis, lines := range [2]int{s.shape.Rows, s.shape.Cols} {
		for line := range lines {
			s.conflicts[axis][line] = s.conflictsIn(axis, int8(line))
			estimate += s.conflicts[axis][line]
		}
	}
	return estimate
}

func away(a, b int8) int { return int(max(a-b, b-a)) }

// conflictsIn returns the extra moves that a row (axis 0) or a column needs.
func (s *Manhattan) conflictsIn(axis int, line int8) (moves int) {
	cell, stride, length := int(line)*s.shape.Cols, 1, s.shape.Cols
	if axis == 1 {
		cell, stride, length = int(line), s.shape.Cols, s.shape.Rows
	}
	// Patience sorting: each pile's top is a bit, and a tile that starts no pile must leave.
	piles := uint(0)
	for ; length > 0; cell, length = cell+stride, length-1 {
		if home := s.home[s.board[cell]]; home[axis] == line {
			bit := uint(1) << home[1-axis]
			if above := piles &^ (bit - 1); above != 0 {
				lowestAbove := above & -above
				piles ^= lowestAbove
				moves += 2
			}
			piles |= bit
		}
	}
	return moves
}

// reaches reports whether the goal lies within left moves, the first of which is not back.
func (s *Manhattan) reaches(blank int, back puzzle.Move, estimate, left int) bool {
	if estimate == 0 {
		return true
	}
	s.untilPoll--
	if s.untilPoll == 0 {
		s.untilPoll = s.limits.pollEvery
		s.err = s.poll(s.limits.pollEvery)
	}
	for move := range puzzle.Moves {
		from := int(s.next[blank][move])
		if from == puzzle.NoCell || move == back || s.err != nil {
			continue
		}
		axis := 0
		if move == puzzle.Left || move == puzzle.Right {
			axis = 1
		}
		// The tile changes its line on one axis, and only its home line can see a change.
		home, was, now := s.home[s.board[from]][axis], s.at[from][axis], s.at[blank][axis]
		after, before := estimate+away(now, home)-away(was, home), s.conflicts[axis][home]
		s.board.Slide(blank, from)
		if home == was || home == now {
			s.conflicts[axis][home] = s.conflictsIn(axis, home)
			after += s.conflicts[axis][home] - before
		}
		if after < left && s.reaches(from, move.Reverse(), after, left-1) {
			s.path = append(s.path, move.Letter())
			return true
		}
		s.conflicts[axis][home] = before
		s.board.Slide(from, blank)
	}
	return false
}
