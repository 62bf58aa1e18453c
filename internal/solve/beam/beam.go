// Package beam finds a short path for a board of any size, and counts the first
// levels of one.
//
// A beam search is the level-synchronous BFS with a sparse frontier that is cut to
// its best boards by a score. A narrow beam can get lost on a large board. Then a
// constructive method puts one row or column in place, and the beam starts again
// on the rest, so every board is solved in the end.
//
// A board is a byte for each cell, and a path is the cells that the blank visits.
// Levels are split among workers in pieces of a fixed size and merged in order, so
// a path depends on the board and the effort alone.
package beam

import (
	"context"
	"slices"

	"batch/internal/puzzle"
	"batch/internal/solve/ida"
	"batch/internal/sys/mem"
)

// Effort trades time for length.
type Effort int

// The efforts run from 1.
const (
	DefaultEffort = 5
	MaxEffort     = 9
)

var widths = [MaxEffort + 1]int{1: 700, 3000, 10_000, 30_000, 80_000, 200_000, 500_000, 1_200_000, 3_000_000}

// Width returns about how many boards a level keeps. Beyond 7x7 it shrinks, since
// boards take more room and paths more levels.
func (e Effort) Width(shape puzzle.Shape) int {
	const fullWidthCells = 49
	cells := max(shape.Cells(), fullWidthCells)
	return widths[e] * fullWidthCells / cells * fullWidthCells / cells
}

// Memory returns the most that a Solver holds.
func (e Effort) Memory(shape puzzle.Shape) mem.Size { return searchMemory(shape, e.Width(shape)) }

// Solver solves boards one at a time, and keeps its buffers between them.
type Solver struct{ search search }

// NewSolver returns a solver for boards of one size. Idle members of the pool help it.
func NewSolver(shape puzzle.Shape, effort Effort, pool *ida.Pool) *Solver {
	return &Solver{newSearch(effort.Width(shape), pool)}
}

// Solve returns a path from a solvable board to the goal, and the boards that it expanded.
func (s *Solver) Solve(ctx context.Context, shape puzzle.Shape, b, goal puzzle.Board) (path []byte, expanded int64, err error) {
	rest := newRegion(shape, b, goal)
	route := []uint8{uint8(b.Blank())}
	s.search.expanded = 0
	for !rest.isSolved() {
		cells, err := s.search.run(ctx, rest.shape, rest.board, rest.goal)
		if err != nil {
			return nil, 0, err
		}
		route = append(route, rest.slide(cells)...)
		if !rest.isSolved() {
			cells = placeTopRow(rest.shape, rest.board, rest.goal)
			route = append(route, rest.slide(cells)...)
		}
		if !rest.isSolved() {
			rest = rest.withoutTopRow()
		}
	}
	return letters(shape, route), s.search.expanded, nil
}

// letters spells a route, less any moves that are undone at once.
func letters(shape puzzle.Shape, route []uint8) (path []byte) {
	var kept []uint8
	for _, cell := range route {
		if n := len(kept); n >= 2 && kept[n-2] == cell {
			kept = kept[:n-1]
		} else {
			kept = append(kept, cell)
		}
	}
	neighbours := shape.Neighbours()
	for i, to := range kept[1:] {
		move := slices.Index(neighbours[kept[i]][:], int8(to))
		path = append(path, puzzle.Move(move).Letter())
	}
	return path
}

// region is the part of a board that is still to be solved, in its canonical frame:
// no wider than tall, and with the goal's blank below the top row.
type region struct {
	shape       puzzle.Shape
	board, goal puzzle.Board
	source      []uint8 // each cell's place on the whole board
}

func newRegion(shape puzzle.Shape, b, goal puzzle.Board) region {
	frame := puzzle.Canonical(shape, goal)
	r := region{frame.Shape, make(puzzle.Board, len(b)), frame.Shape.Ordered(frame.Blank), frame.Source}
	frame.Turn(r.board, b)
	return r
}

func (r *region) isSolved() bool { return slices.Equal(r.board, r.goal) }

// slide takes the blank through some cells, and returns their places on the whole board.
func (r *region) slide(cells []uint8) (places []uint8) {
	blank := r.board.Blank()
	for _, to := range cells {
		r.board.Slide(blank, int(to))
		blank = int(to)
		places = append(places, r.source[to])
	}
	return places
}

func (r *region) withoutTopRow() region {
	cols := r.shape.Cols
	below := func(b puzzle.Board) puzzle.Board {
		b = slices.Clone(b[cols:])
		for cell, tile := range b {
			if tile != 0 {
				b[cell] = tile - uint8(cols)
			}
		}
		return b
	}
	rest := newRegion(puzzle.Shape{Rows: r.shape.Rows - 1, Cols: cols}, below(r.board), below(r.goal))
	for cell, from := range rest.source {
		rest.source[cell] = r.source[cols+int(from)]
	}
	return rest
}
