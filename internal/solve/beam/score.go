package beam

import (
	"math/rand/v2"

	"batch/internal/puzzle"
)

// Weights make up a score, which says how far a board looks from the goal, where it
// is 0. It is no bound. It is linear in the weights, but for rounding and for each
// misplaced tile's costing at least 1.
type Weights struct {
	// Each tile that is not at home costs:
	SquareStep int // times the square of its distance, which brings far tiles in first
	Diagonal   int // times the lesser of its distances down and across
	Corner     int // if its home is one
	NearlyHome int // is taken off, since its neighbours count that too
	// Each step of its distance costs:
	HomeEdge int // for each edge that its home lies on, where tiles are hard to bring in
	CellEdge int // for each that it lies on now
	FarHome  int // if its home is as far as can be from the blank's, and less in proportion
	// Two tiles in their home line in the wrong order cost:
	Conflict     int
	EdgeConflict int // instead, if that line is an edge
	// Two neighbours cost:
	Difference int // for each step by which their ways home differ, up to maxDifference
	Crossing   int // for each of those steps that leads them past each other, up to maxCrossing
}

const maxDifference, maxCrossing = 2, 3

// DefaultWeights returns a Solver's. They were fitted on random boards of 5x5 to 7x7, by
// logistic regression: at each level of a beam, the board that led to the goal should
// score below the rest. tools/fitbeam follows that method, but does not give these very numbers.
func DefaultWeights() Weights {
	return Weights{
		SquareStep: 6, Diagonal: 3, Corner: 12, NearlyHome: 9, HomeEdge: 8, CellEdge: 3, FarHome: 4,
		Conflict: 19, EdgeConflict: 50, Difference: 2, Crossing: 6,
	}
}

// Tables are indexed by bytes below this, so that they need no bounds checks.
const (
	tableSide = 128
	tableMask = tableSide - 1
)

// step is a move of the blank from some cell, with what its score needs to know.
type step struct {
	move puzzle.Move
	to   uint8
	// The tile that moves leaves one line, and enters the blank's: rows for a vertical move.
	axis           uint8
	leaves, enters uint8
	lines          [2][]lineCell       // the rest of those two
	before, after  [puzzle.Moves]uint8 // its neighbours' cells, or the spare cell
}

// scorer scores the boards of one size and goal. Each board has a spare cell after
// its last, which holds a blank and stands for whatever lies beyond an edge.
type scorer struct {
	shape puzzle.Shape
	steps [][]step
	home  [tableSide][2]uint8 // each tile's row and column
	cost  [tableSide][tableSide]int16
	salt  [tableSide][tableSide]uint64
	// beside[a][b][m] is the cost of tile b lying one move m away from tile a.
	beside  [tableSide][tableSide][puzzle.Moves]uint8
	offsets [noMove + 1]uint8 // what each move adds to the blank's cell
	// reversed is the same for tile b anywhere on that side of a, in the home line of both.
	reversed [tableSide][tableSide][puzzle.Moves]uint8
}

func away(a, b int) int { return max(a-b, b-a) }

func newScorer(shape puzzle.Shape, goal puzzle.Board, w Weights) *scorer {
	s, cols := &scorer{shape: shape}, shape.Cols
	random := rand.New(rand.NewPCG(1, 1))
	s.home[0] = [2]uint8{tableMask, tableMask}
	for home, tile := range goal {
		row, col := home/cols, home%cols
		if tile == 0 {
			continue
		}
		s.home[tile] = [2]uint8{uint8(row), uint8(col)}
		for cell, other := range goal {
			down, across := cell/cols-row, cell%cols-col
			s.salt[tile][cell] = random.Uint64()
			if cell == home {
				continue
			}
			s.cost[tile][cell] = int16(w.costOf(shape, cell, home, goal.Blank()))
			if other != 0 {
				s.beside[tile][other] = w.neighbourCosts(down, across)
				s.reversed[tile][other] = w.reversals(down, across, edgesAt(shape, home))
			}
		}
	}
	s.steps = stepsOf(shape)
	s.offsets = [...]uint8{puzzle.Down: uint8(cols), puzzle.Left: ^uint8(0), puzzle.Right: 1, puzzle.Up: -uint8(cols), noMove: 0}
	return s
}

// edges says whether a cell's row is the first or the last, and whether its column is.
type edges struct{ row, col bool }

func edgesAt(shape puzzle.Shape, cell int) edges {
	row, col := cell/shape.Cols, cell%shape.Cols
	return edges{row == 0 || row == shape.Rows-1, col == 0 || col == shape.Cols-1}
}

func (e edges) count() int { return int(bit(e.row) + bit(e.col)) }

// costOf returns that of a tile at a cell other than its home.
func (w Weights) costOf(shape puzzle.Shape, cell, home, blankHome int) int {
	apart := func(a, b int) (down, across int) {
		return away(a/shape.Cols, b/shape.Cols), away(a%shape.Cols, b%shape.Cols)
	}
	down, across := apart(cell, home)
	homeDown, homeAcross := apart(home, blankHome)
	homeEdges, steps := edgesAt(shape, home).count(), down+across

	cost := w.SquareStep*(down*down+across*across) + w.Diagonal*min(down, across) - w.NearlyHome
	cost += steps * (w.HomeEdge*homeEdges + w.CellEdge*edgesAt(shape, cell).count())
	cost += steps * w.FarHome * (homeDown + homeAcross) / (shape.Rows + shape.Cols - 2)
	if homeEdges == 2 {
		cost += w.Corner
	}
	return max(1, cost)
}

// neighbourCosts returns the costs of two neighbours, whose homes are so far apart.
func (w Weights) neighbourCosts(down, across int) (costs [puzzle.Moves]uint8) {
	for move, by := range [...][2]int{puzzle.Down: {1, 0}, puzzle.Left: {0, -1}, puzzle.Right: {0, 1}, puzzle.Up: {-1, 0}} {
		difference := away(down, by[0]) + away(across, by[1])
		crossing := max(0, 1-down*by[0]-across*by[1])
		costs[move] = uint8(w.Difference*min(maxDifference, difference) + w.Crossing*min(maxCrossing, crossing))
	}
	return costs
}

// reversals returns the costs of a tile in its home line with another in that line, whose home is so far from its own.
func (w Weights) reversals(down, across int, home edges) (costs [puzzle.Moves]uint8) {
	cost := uint8(w.Conflict)
	if down == 0 && home.row || across == 0 && home.col {
		cost = uint8(w.EdgeConflict)
	}
	switch {
	case down == 0 && across > 0:
		costs[puzzle.Left] = cost
	case down == 0:
		costs[puzzle.Right] = cost
	case across == 0 && down > 0:
		costs[puzzle.Up] = cost
	case across == 0:
		costs[puzzle.Down] = cost
	}
	return costs
}

// lineCell is another cell of some cell's row or column, and the side that it lies on.
type lineCell struct {
	cell uint8
	side puzzle.Move
}

func lineOf(shape puzzle.Shape, cell int, axis uint8) (others []lineCell) {
	for _, side := range [2][2]puzzle.Move{{puzzle.Left, puzzle.Right}, {puzzle.Up, puzzle.Down}}[axis] {
		for next, ok := shape.Step(cell, side); ok; next, ok = shape.Step(next, side) {
			others = append(others, lineCell{uint8(next), side})
		}
	}
	return others
}

func stepsOf(shape puzzle.Shape) [][]step {
	neighbours := shape.Neighbours()
	around := func(cell, except int) (cells [puzzle.Moves]uint8) {
		for move, next := range neighbours[cell] {
			cells[move] = uint8(next)
			if next == puzzle.NoCell || int(next) == except {
				cells[move] = uint8(shape.Cells())
			}
		}
		return cells
	}
	place := func(cell int) [2]uint8 { return [2]uint8{uint8(cell / shape.Cols), uint8(cell % shape.Cols)} }
	steps := make([][]step, shape.Cells())
	for blank := range steps {
		for move := range puzzle.Moves {
			to, ok := shape.Step(blank, move)
			if !ok {
				continue
			}
			axis := uint8(0)
			if move == puzzle.Left || move == puzzle.Right {
				axis = 1
			}
			steps[blank] = append(steps[blank], step{
				move: move, to: uint8(to), axis: axis,
				leaves: place(to)[axis], enters: place(blank)[axis],
				lines:  [2][]lineCell{lineOf(shape, to, axis), lineOf(shape, blank, axis)},
				before: around(to, blank), after: around(blank, to),
			})
		}
	}
	return steps
}

// whole scores a board from scratch, and hashes it. It is the plain twin of change.
func (s *scorer) whole(b puzzle.Board) (score int32, hash uint64) {
	var pairs int32 // each is counted from both sides
	for cell, tile := range b {
		score += int32(s.cost[tile][cell])
		hash ^= s.salt[tile][cell]
		for _, st := range s.steps[cell] {
			pairs += int32(s.beside[tile][b[st.to]][st.move])
		}
		place := [2]uint8{uint8(cell / s.shape.Cols), uint8(cell % s.shape.Cols)}
		for axis := range uint8(2) {
			if s.home[tile][axis] == place[axis] {
				pairs += s.conflicts(b, tile, lineOf(s.shape, cell, axis))
			}
		}
	}
	return score + pairs/2, hash
}

// conflicts returns what a tile would cost at some place along its home row (axis 0) or column.
func (s *scorer) conflicts(b []uint8, tile uint8, others []lineCell) (cost int32) {
	reversed := &s.reversed[tile&tableMask]
	for _, other := range others {
		cost += int32(reversed[b[other.cell]&tableMask][other.side&3])
	}
	return cost
}

// bit compiles to no branch.
func bit(truth bool) int32 {
	if truth {
		return 1
	}
	return 0
}

// change returns what a step adds to the score of a board, and the bits that it flips in its hash.
func (s *scorer) change(b []uint8, blank uint8, st *step) (score int32, hash uint64) {
	tile, from, to := b[st.to]&tableMask, st.to&tableMask, blank&tableMask
	beside := &s.beside[tile]
	around := func(cells *[puzzle.Moves]uint8) int32 {
		return int32(beside[b[cells[0]]&tableMask][0]) + int32(beside[b[cells[1]]&tableMask][1]) +
			int32(beside[b[cells[2]]&tableMask][2]) + int32(beside[b[cells[3]]&tableMask][3])
	}
	score = int32(s.cost[tile][to]-s.cost[tile][from]) + around(&st.after) - around(&st.before)
	homeLine := s.home[tile][st.axis&1]
	if sign := bit(homeLine == st.enters) - bit(homeLine == st.leaves); sign != 0 {
		score += sign * s.conflicts(b, tile, st.lines[(sign+1)>>1&1])
	}
	return score, s.salt[tile][from] ^ s.salt[tile][to]
}
