package suite

import (
	"slices"

	"batch/internal/puzzle"
	"batch/internal/solve/ida"
)

// measures are what the usual estimates of a board's moves are made of.
type measures struct {
	manhattan     int // each tile's distance from its home
	blankAway     int // the blank's
	misplaced     int // tiles
	reversedPairs int // of tiles that are both in their home row, or both in their home column
	blankPairs    int // the same, of a tile and the blank
}

// estimate is in hundredths of a move, since a weight has a fraction.
type estimate func(*measures) int

const oneMove = 100

func manhattan(m *measures) int { return oneMove * m.manhattan }

func withBlank(m *measures) int { return oneMove * (m.manhattan + m.blankAway) }

func withMisplaced(m *measures) int { return oneMove * (m.manhattan + m.misplaced) }

// withEachPair is linear conflict done wrong: three tiles in reverse are three pairs, but only two must give way.
func withEachPair(moves int) estimate {
	return func(m *measures) int { return oneMove * (m.manhattan + moves*m.reversedPairs) }
}

func withBlankPairs(m *measures) int {
	return oneMove * (m.manhattan + 2*m.reversedPairs + 2*m.blankPairs)
}

// weighted has a small weight, since a board that shows this one shows the larger ones too.
func weighted(m *measures) int { return 120 * m.manhattan }

// place is a row and a column.
type place struct{ row, col int }

func (p place) distance(to place) int {
	rows, cols := p.row-to.row, p.col-to.col
	return max(rows, -rows) + max(cols, -cols)
}

// ruler measures boards against a goal.
type ruler struct {
	cols     int
	at, home [puzzle.MaxCells]place // of each cell, and of each tile
}

func newRuler(shape puzzle.Shape, goal puzzle.Board) *ruler {
	r := &ruler{cols: shape.Cols}
	for cell, tile := range goal {
		r.at[cell] = place{cell / shape.Cols, cell % shape.Cols}
		r.home[tile] = r.at[cell]
	}
	return r
}

// apart returns the moves between two cells.
func (r *ruler) apart(cell, other int) int { return r.at[cell].distance(r.at[other]) }

func (r *ruler) measure(board puzzle.Board) (m measures) {
	for cell, tile := range board {
		at, home := r.at[cell], r.home[tile]
		if tile == 0 {
			m.blankAway = at.distance(home)
		} else if at != home {
			m.manhattan += at.distance(home)
			m.misplaced++
		}
		endOfRow := (at.row + 1) * r.cols
		for right := cell + 1; at.row == home.row && right < endOfRow; right++ {
			if other := r.home[board[right]]; other.row == home.row && other.col < home.col {
				m.addPair(tile, board[right])
			}
		}
		for below := cell + r.cols; at.col == home.col && below < len(board); below += r.cols {
			if other := r.home[board[below]]; other.col == home.col && other.row < home.row {
				m.addPair(tile, board[below])
			}
		}
	}
	return m
}

func (m *measures) addPair(tile, other uint8) {
	if tile == 0 || other == 0 {
		m.blankPairs++
	} else {
		m.reversedPairs++
	}
}

// estimates returns that of each board in the ball.
func (b *boards) estimates(of estimate) []int {
	all := make([]int, len(b.measured))
	for i := range all {
		all[i] = of(&b.measured[i])
	}
	return all
}

func (b *boards) farPastManhattan() []puzzle.Board {
	return b.underestimated(func(board puzzle.Board) int { return b.measure(board).manhattan })
}

func (b *boards) farPastLinearConflict() []puzzle.Board {
	return b.underestimated(ida.NewManhattan(b.Shape, b.Goal).Estimate)
}

// underestimated returns the boards whose moves exceed a bound most. A search with that bound is slowest on them.
func (b *boards) underestimated(bound func(puzzle.Board) int) []puzzle.Board {
	among, moves := slices.Clip(b.ball.Boards), slices.Clip(b.ball.Moves)
	for _, board := range slices.Concat(b.deepest, b.sample) {
		if b.ball.Index(board) == puzzle.Outside {
			among, moves = append(among, board), append(moves, b.moves(board))
		}
	}
	return highest(among, b.perKind, func(i int) int { return moves[i] - bound(among[i]) })
}

// greedyTraps returns the nearest boards on which some move lowers the Manhattan distance, and each that does leads away from the goal.
func (b *boards) greedyTraps() []puzzle.Board {
	return highest(b.ball.Boards, b.perKind, func(i int) (score int) {
		for _, next := range b.ball.Next[i] {
			switch {
			case next == puzzle.Outside || b.measured[next].manhattan > b.measured[i].manhattan:
			case b.ball.Moves[next] < b.ball.Moves[i]:
				return 0
			default:
				score = 1
			}
		}
		return score
	})
}
