// Package gen writes reproducible boards.
//
// Board k depends only on the seed and k, through a stream of its own, so workers
// make chunks independently and the bytes are the same at any worker count.
// Draws are exactly uniform: an arrangement is a shuffle, one of a given parity
// is a shuffle with two tiles swapped if need be, and one at a given distance is
// a uniform number looked up in a table's band.
package gen

import (
	"context"
	"errors"
	"slices"

	"batch/internal/format"
	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/solve"
	"batch/internal/table"
)

// Selection is the kind of boards to write.
type Selection uint8

// The selections.
const (
	Any Selection = iota
	Solvable
	Unsolvable
	AtDistance
	Scrambled
)

// Spec says what to write.
type Spec struct {
	Format format.Format
	Shape  puzzle.Shape
	// Goal may be nil in a paired format, which then draws a goal for each case.
	Goal      puzzle.Board
	Seed      uint64
	Count     int64
	All       bool // each selected board once, in place of Count
	Selection Selection
	Low, High int   // for AtDistance
	Moves     int64 // for Scrambled
}

// ErrNoBoards means that no board meets the selection.
var ErrNoBoards = errors.New("no board lies at that distance")

// Generator makes the boards of a Spec.
type Generator struct {
	Spec
	batches []choiceBatch
	parity  int           // of Goal
	bands   []*table.Band // for Goal, or for each cell of a drawn goal's blank
	inBands uint64
}

// New prepares a generator, with tables from the engine if the selection needs them.
func New(ctx context.Context, spec Spec, engine *solve.Engine) (*Generator, error) {
	g := &Generator{Spec: spec, batches: choiceBatches(spec.Shape.Cells())}
	goals := []puzzle.Board{spec.Goal}
	if spec.Goal != nil {
		g.parity = spec.Shape.Parity(spec.Goal)
	} else {
		goals = nil
		for blank := range spec.Shape.Cells() {
			goals = append(goals, spec.Shape.Ordered(blank))
		}
	}
	if spec.Selection == AtDistance {
		for _, goal := range goals {
			view, err := engine.View(ctx, spec.Shape, goal)
			if err != nil {
				return nil, err
			}
			band := view.Band(spec.Low, spec.High)
			g.bands, g.inBands = append(g.bands, band), g.inBands+uint64(band.Len())
		}
		if g.inBands == 0 {
			return nil, ErrNoBoards
		}
	}
	if spec.All {
		switch g.Count = int64(rank.Factorial(spec.Shape.Cells())); spec.Selection {
		case Solvable, Unsolvable:
			g.Count /= 2
		case AtDistance:
			g.Count = int64(g.inBands)
		}
	}
	return g, nil
}

// board makes case k. It writes goal only if the goal is drawn.
func (g *Generator) board(k int64, b, goal puzzle.Board) {
	if g.All {
		g.nth(int(k), b)
		return
	}
	r, parity := streamOf(g.Seed, k), g.parity
	if g.Selection == AtDistance {
		g.drawFromBands(&r, b, goal)
		return
	}
	if g.Goal == nil {
		r.shuffle(goal, g.batches)
		parity = g.Shape.Parity(goal)
	}
	if g.Selection == Scrambled {
		copy(b, goal)
		r.scramble(b, g.Shape, g.Moves)
		return
	}
	r.shuffle(b, g.batches)
	if g.Selection != Any && !g.meets(b, parity) {
		b.SwapTiles()
	}
}

func (g *Generator) meets(b puzzle.Board, goalParity int) bool {
	return (g.Shape.Parity(b) == goalParity) == (g.Selection == Solvable)
}

func (g *Generator) drawFromBands(r *random, b, goal puzzle.Board) {
	n, blank := int(r.below(g.inBands)), 0
	for ; n >= g.bands[blank].Len(); blank++ {
		n -= g.bands[blank].Len()
	}
	g.bands[blank].Board(b, n)
	if g.Goal != nil {
		return
	}
	// The band's goal is ordered around its blank: give the tiles random names.
	r.shuffle(goal, g.batches)
	names := slices.DeleteFunc(slices.Clone(goal), func(tile uint8) bool { return tile == 0 })
	names = slices.Insert(names, 0, 0)
	for cell, tile := range g.Shape.Ordered(blank) {
		b[cell], goal[cell] = names[b[cell]], names[tile]
	}
}

// nth makes the nth of all selected boards.
func (g *Generator) nth(n int, b puzzle.Board) {
	switch g.Selection {
	case Any:
		rank.Arrange(b, n)
	case AtDistance:
		g.bands[0].Board(b, n)
	default:
		// For each cell of the blank, one of every two neighbouring orders has the right parity.
		orders := rank.Factorial(len(b)-1) / 2
		for half := range 2 {
			rank.Arrange(b[:len(b)-1], 2*(n%orders)+half)
			if b.InsertBlank(n / orders); g.meets(b, g.parity) {
				return
			}
		}
	}
}
