package solve

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"batch/internal/puzzle"
	"batch/internal/solve/beam"
	"batch/internal/solve/cache"
	"batch/internal/solve/ida"
	"batch/internal/sys/mem"
)

// beamsMemory is what the beams of a run may take together, unless one needs more.
// Workers that get no beam of their own help with the others.
const beamsMemory = 512 * mem.MiB

var errEnoughProof = errors.New("the exact search has had its share")

// beams lends out the solvers of a run, which bounds their memory.
type beams struct {
	shared mem.Size // that all may take
	lent   *semaphore.Weighted

	mutex   sync.Mutex
	idle    []*loan
	largest mem.Size // that one has taken, and the next can use again
}

type loan struct {
	*beam.Solver
	shape  puzzle.Shape
	effort beam.Effort
}

func newBeams(spare mem.Size) *beams {
	shared := min(spare, beamsMemory)
	return &beams{shared: shared, lent: semaphore.NewWeighted(int64(shared))}
}

// solveByBeam waits until there is memory for a beam, and runs it.
func (e *Engine) solveByBeam(ctx context.Context, p *Problem, board puzzle.Board, effort beam.Effort) (path []byte, expanded int64, err error) {
	b, need := e.beams(), effort.Memory(p.Shape)
	if allowed := b.allow(need, e.Tables); need > allowed {
		return nil, 0, cache.TooLarge(fmt.Sprintf("effort %d at %v", effort, p.Shape), need, allowed)
	}
	share := int64(min(need, b.shared))
	if err := b.lent.Acquire(ctx, share); err != nil {
		return nil, 0, err
	}
	defer b.lent.Release(share)
	l := b.borrow(p.Shape, effort, e.pool())
	defer b.giveBack(l)
	e.pool().Join()
	defer e.pool().Leave()
	path, expanded, err = l.Solve(ctx, p.Shape, board, p.Goal)
	e.states.Add(expanded)
	return path, expanded, err
}

// allow returns what one beam may take, which is enough or else all there is. Tables may have come since the last.
func (b *beams) allow(need mem.Size, tables *cache.Keeper) mem.Size {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if need <= b.largest {
		return need
	}
	allowed := max(b.largest, tables.Spare())
	if need <= allowed {
		b.largest = need
	}
	return allowed
}

func (b *beams) borrow(shape puzzle.Shape, effort beam.Effort, pool *ida.Pool) *loan {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for len(b.idle) > 0 {
		l := b.idle[len(b.idle)-1]
		b.idle = b.idle[:len(b.idle)-1]
		if l.shape == shape && l.effort == effort {
			return l
		}
	}
	return &loan{beam.NewSolver(shape, effort, pool), shape, effort}
}

func (b *beams) giveBack(l *loan) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.idle = append(b.idle, l)
}

// approximate is the method that gives a short path at once. It uses no tables,
// so that its answers do not depend on the cache.
type approximate struct {
	engine  *Engine
	problem Problem
	parity  parity
}

type approximateWorker struct {
	*approximate
	exact *ida.Manhattan
}

func (a *approximate) NewWorker() Worker {
	return &approximateWorker{a, ida.NewManhattan(a.problem.Shape, a.problem.Goal)}
}

func (w *approximateWorker) Solve(ctx context.Context, b puzzle.Board, _ Want) (Result, error) {
	if !w.parity.solvable(b) {
		return Result{Outcome: Unsolvable}, nil
	}
	start, effort := time.Now(), beam.Effort(w.engine.Effort)
	r, err := w.prove(ctx, b, effort)
	if errors.Is(err, errEnoughProof) {
		var expanded int64
		r.Path, expanded, err = w.engine.solveByBeam(ctx, &w.problem, b, effort)
		r.Moves = len(r.Path)
		r.Nodes += expanded
	}
	r.Took = time.Since(start)
	return r, err
}

// prove runs the exact search for a fixed number of states, on this worker alone.
// That solves an easy board, and raises the lower bound of any other.
func (w *approximateWorker) prove(ctx context.Context, b puzzle.Board, effort beam.Effort) (r Result, err error) {
	const statesPerWidth = 8 // about a twentieth of the beam's time
	allowed := int64(statesPerWidth * effort.Width(w.problem.Shape))
	alone := ida.NewPool(1)
	alone.Join()
	r.Moves, r.Path, err = w.exact.Solve(b, true, &ida.Control{
		Pool:    alone,
		OnBound: func(lower int) int { r.Lower = lower; return 0 },
		Poll: func(states int) error {
			r.Nodes += int64(states)
			if r.Nodes > allowed {
				return errEnoughProof
			}
			return ctx.Err()
		},
	})
	r.Lower = max(r.Lower, r.Moves)
	return r, err
}

// upperBound is the shortest path that a beam has found for a board in an exact
// search. If it is tight, the last and largest round is not needed.
type upperBound struct {
	effort beam.Effort
	moves  int
}

// improve tries a wider beam, if that costs a small part of what the search has so far.
func (u *upperBound) improve(ctx context.Context, w *watch) int {
	lower, tried := w.lower.Load(), u.effort
	if u.moves == int(lower) {
		return u.moves
	}
	isRepaid := func(e beam.Effort) bool {
		return w.engine.boundRepaid*lower*int64(e.Width(w.problem.Shape)) <= w.states.Load()
	}
	for next := max(tried+1, 2); next <= w.engine.maxBoundEffort && isRepaid(next); next++ {
		u.effort = next
	}
	if u.effort == tried {
		return u.moves
	}
	// This worker is in the pool already, and the beam counts it again.
	w.engine.pool().Leave()
	defer w.engine.pool().Join()
	// Without memory for a beam, the search simply goes on.
	if path, _, err := w.engine.solveByBeam(ctx, &w.problem, w.board, u.effort); err == nil && (u.moves == 0 || len(path) < u.moves) {
		u.moves = len(path)
	}
	return u.moves
}
