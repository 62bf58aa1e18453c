// Package solve answers single boards. It knows nothing of files or of wording.
//
// A Method solves the boards of one size and goal, and Engine.Method is the one
// place that chooses it: a look-up in a complete table, an exact search, or an
// approximate one. All exact methods give the same answers and the same paths.
// No table is built before a board needs it.
package solve

import (
	"context"
	"time"

	"batch/internal/puzzle"
	"batch/internal/solve/lookup"
)

// Method is a way to solve the boards of one size and goal. It is safe for concurrent use.
type Method interface {
	NewWorker() Worker
}

// Worker is one goroutine's use of a Method.
type Worker interface {
	// Solve fails only if the run cannot go on: a time limit is a Result.
	Solve(context.Context, puzzle.Board, Want) (Result, error)
}

// Bulk is a Worker that is quick enough to answer many boards at once. The boards
// of any other are worth spreading across goroutines one by one.
type Bulk interface {
	Worker
	// Distances writes each board's moves, or Unreachable. If paths is not nil, it appends each board's path.
	Distances(ctx context.Context, dst []uint8, paths *puzzle.Paths, boards *puzzle.Boards) error
	// Outcome is that of the boards that are not Unreachable.
	Outcome() Outcome
}

// Unreachable is the distance of an unsolvable board.
const Unreachable = lookup.Unsolvable

// MaxBulkMoves is more than any other distance that a Bulk gives.
const MaxBulkMoves = 99

// Want says what is asked about a board.
type Want struct {
	Path bool
	// Within, if positive, lets a search stop once it has proved that the board needs more moves.
	Within int

	Input  string // the name of the board's input
	Number int64  // of the board in its input
	// Coming, if set, returns how many more boards are known to need the same tables.
	Coming func() int64
}

// Outcome is what became of a board.
type Outcome uint8

// The outcomes.
const (
	Solved Outcome = iota
	Unsolvable
	TimedOut
	Solvable // and no more was asked, or it needs more moves than Want.Within
)

// Result is the answer to a board.
type Result struct {
	Outcome Outcome
	Moves   int    // of the path found
	Lower   int    // a proved bound; it equals Moves if those are the fewest
	Path    []byte // valid until the worker's next call
	First   puzzle.MoveSet

	Nodes int64 // states expanded
	Took  time.Duration
	Limit time.Duration // that was reached
}

// Optimal reports whether Moves is proved to be the fewest.
func (r *Result) Optimal() bool { return r.Outcome == Solved && r.Lower == r.Moves }

// FindFirstMoves fills in First, for a result that has its path. If that may not be
// a shortest one, its own first move is all that is known.
func FindFirstMoves(ctx context.Context, w Worker, shape puzzle.Shape, b puzzle.Board, r *Result, want Want) error {
	if r.Outcome != Solved || r.Moves == 0 {
		return nil
	}
	first, _ := puzzle.MoveOf(r.Path[0])
	r.First = r.First.With(first)
	if _, isApproximate := w.(*approximateWorker); isApproximate || r.Moves == 1 {
		return nil
	}
	var room [puzzle.MaxCells]uint8
	blank := b.Blank()
	want.Path, want.Within = false, r.Moves-1
	// The path is the alphabetically first, so no earlier move starts a shortest one.
	for move := first + 1; move < puzzle.Moves; move++ {
		to, ok := shape.Step(blank, move)
		if !ok {
			continue
		}
		next := puzzle.Board(append(room[:0], b...))
		next.Slide(blank, to)
		rest, err := w.Solve(ctx, next, want)
		r.Nodes += rest.Nodes
		r.Took += rest.Took
		switch {
		case err != nil:
			return err
		case rest.Outcome == TimedOut:
			r.Outcome, r.Limit = TimedOut, rest.Limit
			return nil
		case rest.Outcome == Solved && rest.Moves < r.Moves:
			r.First = r.First.With(move)
		}
	}
	return nil
}
