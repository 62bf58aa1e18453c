package solve

import (
	"context"

	"batch/internal/fault"
	"batch/internal/puzzle"
	"batch/internal/solve/beam"
	"batch/internal/solve/cache"
	"batch/internal/solve/lookup"
	"batch/internal/sys/quote"
)

// This file is the uses of tables that solve no board.

// View returns the complete table for a goal of at most rank.MaxCells cells.
func (e *Engine) View(ctx context.Context, shape puzzle.Shape, goal puzzle.Board) (*lookup.View, error) {
	key := lookup.KeyOf(shape, goal)
	if err := e.Tables.Reserve(key); err != nil {
		return nil, err
	}
	t, err := e.table(ctx, key)
	if err != nil {
		return nil, err
	}
	return t.View(shape, goal, e.Kernel), nil
}

// Prebuild puts a goal's best tables in the cache, and tells of each.
func (e *Engine) Prebuild(ctx context.Context, shape puzzle.Shape, goal puzzle.Board) error {
	if shape.Cells() <= lookup.SmallCells {
		e.notef("nothing to store: the %v search is so quick that it runs at every start", shape)
		return nil
	}
	best, recipes := e.bestTier(shape, goal)
	if len(recipes) == 0 {
		e.notef("nothing to store: %v boards are searched without tables", shape)
		return nil
	}
	if err := e.Tables.Prebuild(ctx, recipes...); err != nil {
		return err
	}
	if more := e.tablesTowardStarts(shape, goal, best); len(more) > 0 && e.mayBuild(more, sizeOf(recipes)) {
		switch err := e.Tables.Prebuild(ctx, more...); {
		case err == nil:
			recipes = append(recipes, more...)
		case fault.LackOf(err) == fault.MoreMemory: // a search can do without them
			e.notef("too little memory for the tables toward a board's start, which a hard board would use")
		default:
			return err
		}
	}
	for _, r := range recipes {
		e.notef("%s is ready", quote.Name(e.Tables.Store.Path(r.String())))
	}
	return nil
}

func (e *Engine) bestTier(shape puzzle.Shape, goal puzzle.Board) (best int, recipes []cache.Recipe) {
	for number, tier := range tiersOf(shape, goal) {
		if e.mayBuild(tier.recipes, 0) {
			best, recipes = number, tier.recipes
		}
	}
	return best, recipes
}

const (
	// EveryLevel is the depth that counts all boards.
	EveryLevel = -1
	// MaxCountedCells is the largest board that has every level counted.
	MaxCountedCells = lookup.MaxCensusCells
)

// Levels counts the boards at each distance up to a depth. The counts that come with an error are still true.
func (e *Engine) Levels(ctx context.Context, shape puzzle.Shape, goal puzzle.Board, maxDepth int) ([]int64, error) {
	if maxDepth == EveryLevel {
		return e.Tables.Count(ctx, lookup.Census{Key: lookup.KeyOf(shape, goal)})
	}
	return e.Tables.Count(ctx, beam.Census{Shape: shape, Blank: goal.Blank(), MaxDepth: maxDepth, Memory: e.Tables.Spare()})
}
