package tiles

import (
	"context"

	"batch/internal/puzzle"
	"batch/internal/solve"
	"batch/internal/solve/ida"
	"batch/internal/sys/crash"
)

// target is a goal whose tiles are in order. Renaming them makes any goal such a one,
// so a solver's memory does not grow with the goals that it has seen.
type target struct {
	shape puzzle.Shape
	blank int
}

type method struct {
	solve.Worker
	goal     puzzle.Board
	searches bool
}

// worker is the room of one call, which later ones reuse.
type worker struct {
	*shared
	methods map[target]*method
	cells   [puzzle.MaxCells]uint8
	pair    puzzle.Boards
}

// rename returns a board as it is seen from its target.
func (w *worker) rename(board, goal Board) (puzzle.Board, target) {
	cells := append(w.cells[:0], board.cells...)
	if goal == (Board{}) {
		return cells, target{board.shape, len(cells) - 1}
	}
	w.pair.Cells, w.pair.Len = len(cells), 0
	w.pair.Add(cells)
	w.pair.Add(append(cells[:0], goal.cells...))
	return cells, target{board.shape, puzzle.Rename(cells, w.pair.Lane(0), w.pair.Lane(1))}
}

func (w *worker) methodFor(t target) *method {
	m := w.methods[t]
	if m == nil {
		m = &method{goal: t.shape.Ordered(t.blank)}
		m.Worker = w.engine.Method(solve.Problem{Shape: t.shape, Goal: m.goal}).NewWorker()
		_, looksUp := m.Worker.(solve.Bulk)
		m.searches = !looksUp
		w.methods[t] = m
	}
	return m
}

func (w *worker) solve(ctx context.Context, board, goal Board) (Result, error) {
	cells, t := w.rename(board, goal)
	m := w.methodFor(t)
	isSolvable := func() bool { return t.shape.Parity(cells) == t.shape.Parity(m.goal) }
	var found solve.Result
	err := crash.Guard(func() (err error) {
		switch {
		case ctx.Err() != nil:
			err = ctx.Err()
		case m.searches && isSolvable():
			found, err = w.search(ctx, m, cells)
		default:
			found, err = m.Solve(ctx, cells, solve.Want{Path: true})
		}
		return err
	})
	if err != nil && w.lifetime.Err() != nil {
		err = errClosed
	}
	switch {
	case err != nil && isSolvable():
		// The search may not have begun.
		estimate := ida.NewManhattan(t.shape, m.goal).Estimate(cells)
		return Result{Solvable: true, Moves: noPath, Lower: max(found.Lower, estimate)}, err
	case err != nil || found.Outcome == solve.Unsolvable:
		return Result{Moves: noPath}, err
	}
	return Result{Solvable: true, Moves: found.Moves, Path: string(found.Path), Optimal: found.Optimal(), Lower: found.Lower}, nil
}

// search waits for its turn, and ends early if the solver is closed.
func (w *worker) search(ctx context.Context, m *method, board puzzle.Board) (found solve.Result, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(w.lifetime, stop)()
	if err = w.searches().Acquire(ctx, 1); err == nil {
		defer w.searches().Release(1)
		found, err = m.Solve(ctx, board, solve.Want{Path: true})
	}
	return found, err
}
