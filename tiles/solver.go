// Package tiles tells the fewest moves for sliding-tile boards, on the engine of the
// batch command and with the same answers.
//
// Small boards are looked up in a complete table, and larger ones are searched. A large
// table is built once the boards so far would have repaid it, and is kept in the cache
// folder that the command uses.
//
// The package prints nothing, handles no signal and changes no setting of the process.
package tiles

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"

	"golang.org/x/sync/semaphore"

	"batch/internal/solve"
	"batch/internal/solve/beam"
	"batch/internal/sys/mem"
	"batch/internal/sys/simd"
)

// Options says what a Solver may use. Each zero value means the command's default.
type Options struct {
	// Workers is how many goroutines build a table or search at once, up to 1024.
	// The default is $BATCH_WORKERS, or else every CPU.
	Workers int
	// CacheDir keeps tables between runs. The default is $BATCH_CACHE_DIR, or else in the user's cache folder.
	CacheDir string
	// NoCache neither reads nor writes stored tables.
	NoCache bool
	// Memory is the most bytes that tables may take. Too few make an exact search slower, but change no answer.
	Memory int64
	// Effort, from 1 to 9, asks for a short path quickly in place of the shortest, on
	// boards of more than 16 cells. A higher one is slower, and finds shorter paths.
	Effort int
}

// Result is the answer to a board.
type Result struct {
	// Solvable reports whether the board can reach the goal.
	Solvable bool
	// Moves is the length of Path, or -1 if there is no path.
	Moves int
	// Path has a letter for each move of the blank: d, l, r or u. Without an Effort
	// it is the alphabetically first of the shortest paths.
	Path string
	// Optimal reports whether Moves is proved to be the fewest.
	Optimal bool
	// Lower is a number of moves that a solvable board is proved to need.
	Lower int
}

const noPath = -1

// Solver solves boards of any size. It is safe for many goroutines, which share its tables.
type Solver struct {
	// inUse is held for reading by each call, so that Close frees no table that one reads.
	inUse   sync.RWMutex
	shared  *shared // nil once it is closed
	closing context.CancelFunc
}

// shared is what the calls of an open Solver have in common.
type shared struct {
	engine   *solve.Engine
	lifetime context.Context
	searches func() *semaphore.Weighted // bounds the memory and the processors that they take
	workers  sync.Pool                  // of *worker
}

var errClosed = errors.New("tiles: the solver is closed, or is not from NewSolver")

// NewSolver returns a solver with no tables yet.
func NewSolver(o Options) (*Solver, error) {
	if text := os.Getenv("BATCH_WORKERS"); o.Workers == 0 && text != "" {
		var err error
		if o.Workers, err = strconv.Atoi(text); err != nil {
			return nil, fmt.Errorf("tiles: BATCH_WORKERS: %w", err)
		}
	}
	switch {
	case o.Workers < 0 || o.Workers > solve.MaxWorkers:
		return nil, fmt.Errorf("tiles: want from 0 to %d workers, not %d", solve.MaxWorkers, o.Workers)
	case o.Effort < 0 || o.Effort > beam.MaxEffort:
		return nil, fmt.Errorf("tiles: want an effort from 0 to %d, not %d", beam.MaxEffort, o.Effort)
	case o.Memory < 0:
		return nil, fmt.Errorf("tiles: want at least 0 bytes of memory, not %d", o.Memory)
	}
	config := solve.Config{Workers: o.Workers, Memory: mem.Size(o.Memory), Effort: o.Effort, Kernel: simd.Best(), TimeLimit: solve.NoTimeLimit}
	if !o.NoCache {
		config.CacheDir = cmp.Or(o.CacheDir, solve.DefaultCacheDir())
	}
	engine := solve.NewEngine(config)
	lifetime, closing := context.WithCancel(context.Background())
	context.AfterFunc(lifetime, engine.Tables.Stop)
	searches := sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(int64(engine.SearchWorkers())) })
	return &Solver{shared: &shared{engine: engine, lifetime: lifetime, searches: searches}, closing: closing}, nil
}

// Solve is SolveTo for the standard goal: the tiles in order, and then the blank.
func (s *Solver) Solve(ctx context.Context, board Board) (Result, error) {
	return s.solve(ctx, board, Board{})
}

// SolveTo returns the fewest moves from a board to a goal of the same size.
//
// Only the context limits its time. When that ends, it returns the context's error,
// with Solvable and Lower set.
func (s *Solver) SolveTo(ctx context.Context, board, goal Board) (Result, error) {
	if board.shape != goal.shape {
		return Result{Moves: noPath}, fmt.Errorf("tiles: the board is %v, but the goal is %v", board.shape, goal.shape)
	}
	return s.solve(ctx, board, goal)
}

// solve takes the zero Board for the standard goal.
func (s *Solver) solve(ctx context.Context, board, goal Board) (Result, error) {
	if s == nil || ctx == nil || board == (Board{}) {
		return Result{Moves: noPath}, errors.New("tiles: want a solver, a context, and a board from Parse or NewBoard")
	}
	s.inUse.RLock()
	defer s.inUse.RUnlock()
	if s.shared == nil {
		return Result{Moves: noPath}, errClosed
	}
	w, isReused := s.shared.workers.Get().(*worker)
	if !isReused {
		w = &worker{shared: s.shared, methods: map[target]*method{}}
	}
	defer s.shared.workers.Put(w)
	return w.solve(ctx, board, goal)
}

// Close stops all work, and gives the memory of the tables back. Calls that were
// waiting for it fail, as all later ones do. It always returns nil, and may be called again.
func (s *Solver) Close() error {
	if s == nil || s.closing == nil {
		return nil
	}
	s.closing()
	s.inUse.Lock()
	defer s.inUse.Unlock()
	if s.shared != nil {
		s.shared.engine.Tables.Close()
		s.shared = nil
	}
	return nil
}
