package solve

import (
	"context"
	"sync"
	"sync/atomic"

	"batch/internal/puzzle"
	"batch/internal/solve/lookup"
)

// parity is the method that tells only whether a board is solvable.
type parity struct {
	shape  puzzle.Shape
	ofGoal int
}

func newParity(p Problem) parity { return parity{p.Shape, p.Shape.Parity(p.Goal)} }

func (p parity) solvable(b puzzle.Board) bool { return p.shape.Parity(b) == p.ofGoal }

func (p parity) NewWorker() Worker { return p }

func (parity) Outcome() Outcome { return Solvable }

func (p parity) Solve(_ context.Context, b puzzle.Board, _ Want) (Result, error) {
	if p.solvable(b) {
		return Result{Outcome: Solvable}, nil
	}
	return Result{Outcome: Unsolvable}, nil
}

func (p parity) Distances(_ context.Context, dst []uint8, paths *puzzle.Paths, boards *puzzle.Boards) error {
	var room [puzzle.MaxCells]uint8
	for i := range boards.Len {
		boards.Get(room[:], i)
		dst[i] = Unreachable
		if p.solvable(room[:p.shape.Cells()]) {
			dst[i] = 0
		}
		if paths != nil {
			paths.Add(nil)
		}
	}
	return nil
}

func (p parity) anySolvable(boards *puzzle.Boards) bool {
	var room [puzzle.MaxCells]uint8
	for i := range boards.Len {
		boards.Get(room[:], i)
		if p.solvable(room[:p.shape.Cells()]) {
			return true
		}
	}
	return false
}

// table returns a complete table that has been reserved. Goals that are alike share it.
func (e *Engine) table(ctx context.Context, key lookup.Key) (*lookup.Table, error) {
	words, err := e.Tables.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.complete[key] == nil {
		e.complete[key] = lookup.New(key, words)
	}
	return e.complete[key], nil
}

// lookUp is the method for a size whose complete table has been reserved.
type lookUp struct {
	engine  *Engine
	problem Problem
	parity  parity
	views   atomic.Pointer[views] // once a solvable board has come
}

func newLookUp(e *Engine, p Problem) *lookUp {
	return &lookUp{engine: e, problem: p, parity: newParity(p)}
}

type views struct {
	plain *lookup.View
	paths func() *lookup.View // remembers paths, if there is memory for that
}

func (l *lookUp) open(ctx context.Context) (*views, error) {
	e, p := l.engine, &l.problem
	t, err := e.table(ctx, p.Tables())
	if err != nil {
		return nil, err
	}
	v := &views{plain: t.View(p.Shape, p.Goal, e.Kernel), paths: sync.OnceValue(func() *lookup.View {
		view := t.View(p.Shape, p.Goal, e.Kernel)
		if size := t.PathMemory(); size > 0 && e.Tables.Allow(size) {
			view.RememberPaths()
		}
		return view
	})}
	l.views.CompareAndSwap(nil, v)
	return l.views.Load(), nil
}

// scratches outlive the workers, of which each small file has its own.
var scratches = sync.Pool{New: func() any { return new(lookup.Scratch) }}

type lookUpWorker struct {
	*lookUp
	path []byte
}

func (l *lookUp) NewWorker() Worker { return &lookUpWorker{lookUp: l} }

func (*lookUpWorker) Outcome() Outcome { return Solved }

func (w *lookUpWorker) Solve(ctx context.Context, b puzzle.Board, want Want) (r Result, err error) {
	v := w.views.Load()
	if v == nil {
		if !w.parity.solvable(b) {
			return Result{Outcome: Unsolvable}, nil
		}
		if v, err = w.open(ctx); err != nil {
			return r, err
		}
	}
	distance := v.plain.Distance(b)
	if distance == Unreachable {
		return Result{Outcome: Unsolvable}, nil
	}
	r = Result{Moves: int(distance), Lower: int(distance)}
	if want.Path {
		w.path, err = v.paths().AppendPath(w.path[:0], b)
		r.Path = w.path
	}
	return r, err
}

func (w *lookUpWorker) Distances(ctx context.Context, dst []uint8, paths *puzzle.Paths, boards *puzzle.Boards) (err error) {
	v := w.views.Load()
	if v == nil {
		if !w.parity.anySolvable(boards) {
			return w.parity.Distances(ctx, dst, paths, boards)
		}
		if v, err = w.open(ctx); err != nil {
			return err
		}
	}
	scratch, _ := scratches.Get().(*lookup.Scratch)
	defer scratches.Put(scratch)
	if paths != nil {
		return v.paths().Paths(paths, dst, boards, scratch)
	}
	v.plain.Distances(dst, boards, scratch)
	return nil
}
