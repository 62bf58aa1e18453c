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
	"batch/internal/solve/lookup"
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
	Unique    bool // no board twice
	// PerDistance, in place of Count, picks so many different boards at each distance.
	PerDistance int64
	Distances   []lookup.Range // for AtDistance: rising and apart
	Moves       int64          // for Scrambled
}

// ErrNoBoards means that no board meets the selection.
var ErrNoBoards = errors.New("no board lies at that distance")

// Generator makes the boards of a Spec.
type Generator struct {
	Spec
	batches []choiceBatch
	parity  int            // of Goal
	bands   []*lookup.Band // for Goal, or for each cell of a drawn goal's blank
	inBands uint64
	// picks, if boards must differ, has each case's number among the selected boards, or else its draw.
	picks    []int64
	numbered bool
	// Short lists the distances that have fewer boards than PerDistance.
	Short []int
}

// New prepares a generator, with tables from the engine if the selection needs them.
func New(ctx context.Context, spec Spec, engine *solve.Engine) (*Generator, error) {
	g := &Generator{Spec: spec, batches: choiceBatches(spec.Shape.Cells())}
	if spec.Goal != nil {
		g.parity = spec.Shape.Parity(spec.Goal)
	}
	var distances []int
	if spec.Selection == AtDistance {
		var err error
		if distances, err = g.findBands(ctx, engine); err != nil {
			return nil, err
		}
	}
	switch {
	case spec.All:
		g.Count, g.numbered = g.selected(), true
	case spec.PerDistance > 0:
		return g, g.pickPerDistance(engine.Tables, distances)
	case spec.Unique:
		return g, g.pickDifferent(ctx, engine.Tables)
	}
	return g, nil
}

// findBands makes a band for each goal, or for each distance if each has its own count. It returns those distances.
func (g *Generator) findBands(ctx context.Context, engine *solve.Engine) (distances []int, err error) {
	goals := []puzzle.Board{g.Goal}
	if g.Goal == nil {
		goals = nil
		for blank := range g.Shape.Cells() {
			goals = append(goals, g.Shape.Ordered(blank))
		}
	}
	add := func(band *lookup.Band) {
		g.bands = append(g.bands, band)
		g.inBands += uint64(band.Len())
	}
	for _, goal := range goals {
		view, err := engine.View(ctx, g.Shape, goal)
		if err != nil {
			return nil, err
		}
		if g.PerDistance == 0 {
			add(view.Band(g.Distances...))
			continue
		}
		for _, span := range g.Distances {
			for distance := span.Low; distance <= span.High; distance++ {
				band := view.Band(lookup.Range{Low: distance, High: distance})
				if band.Len() == 0 {
					break // and so is every level beyond
				}
				add(band)
				distances = append(distances, distance)
			}
		}
	}
	if g.inBands == 0 {
		return nil, ErrNoBoards
	}
	return distances, nil
}

// board makes case k. It writes goal only if the goal is drawn.
func (g *Generator) board(k int64, b, goal puzzle.Board) {
	if g.picks != nil {
		k = g.picks[k]
	}
	if g.numbered {
		g.nth(int(k), b)
	} else {
		g.draw(k, b, goal)
	}
}

// draw makes the kth random board.
func (g *Generator) draw(k int64, b, goal puzzle.Board) {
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
	blank := g.fromBands(int(r.below(g.inBands)), b)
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

// fromBands makes the nth board of all bands, and returns the band that it is in.
func (g *Generator) fromBands(n int, b puzzle.Board) (band int) {
	for ; n >= g.bands[band].Len(); band++ {
		n -= g.bands[band].Len()
	}
	g.bands[band].Board(b, n)
	return band
}

// nth makes the nth of all selected boards.
func (g *Generator) nth(n int, b puzzle.Board) {
	switch g.Selection {
	case Any:
		rank.Arrange(b, n)
	case AtDistance:
		g.fromBands(n, b)
	default:
		// For each cell of the blank, one of every two neighbouring orders has the right parity.
		orders := rank.Factorial(len(b)-1) / 2
		for half := range 2 {
			rank.Arrange(b[:len(b)-1], 2*(n%orders)+half)
			b.InsertBlank(n / orders)
			if g.meets(b, g.parity) {
				return
			}
		}
	}
}
