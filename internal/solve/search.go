package solve

import (
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"batch/internal/puzzle"
	"batch/internal/solve/ida"
	"batch/internal/solve/pdb"
)

// NoTimeLimit is the Config.TimeLimit that lets a search take as long as it needs.
const NoTimeLimit time.Duration = math.MaxInt64

// defaultTimeLimit is for boards of more than exactCells cells.
const defaultTimeLimit = time.Minute

var errTimeLimit = errors.New("the time limit is reached")

// search is the exact method for any size: IDA*, with pattern databases where there are any.
type search struct {
	engine  *Engine
	problem Problem
	parity  parity
	limit   time.Duration
	tierSet *tierSet
	tiers   []pdb.Tier
	tables  []func() (*pdb.Tables, error) // of each tier, once the tierSet has got it
	// complete takes over from the search, if the size's one tier is a complete table.
	complete *lookUp
}

// newSearch needs the engine's mutex.
func newSearch(e *Engine, p Problem) *search {
	key := p.Tables()
	if e.tierSets[key] == nil {
		e.tierSets[key] = newTierSet(e, p)
	}
	s := &search{engine: e, problem: p, parity: newParity(p), tierSet: e.tierSets[key], limit: e.TimeLimitAt(p.Shape)}
	if hasLargeCompleteTable(p.Shape) {
		s.complete = newLookUp(e, p)
	}
	s.tiers = pdb.Tiers(p.Shape, p.Goal)
	for _, tier := range s.tiers {
		s.tables = append(s.tables, sync.OnceValues(func() (*pdb.Tables, error) {
			words, err := e.databases(context.Background(), tier.Keys())
			if err != nil {
				return nil, err
			}
			return tier.Tables(p.Shape, words, e.Kernel), nil
		}))
	}
	return s
}

// databases returns the words of some that are reserved.
func (e *Engine) databases(ctx context.Context, keys []pdb.Key) (words map[pdb.Key][]uint64, err error) {
	words = map[pdb.Key][]uint64{}
	for _, key := range keys {
		if words[key], err = e.Tables.Get(ctx, key); err != nil {
			return nil, err
		}
	}
	return words, nil
}

// TimeLimitAt returns the time that a searched board of a size may take.
func (e *Engine) TimeLimitAt(shape puzzle.Shape) time.Duration {
	switch {
	case e.Effort > 0 || e.TimeLimit == 0 && shape.Cells() <= exactCells:
		return NoTimeLimit
	case e.TimeLimit == 0:
		return defaultTimeLimit
	}
	return e.TimeLimit
}

type searchWorker struct {
	*search
	manhattan *ida.Manhattan
	lookUp    Bulk // once the complete table is reserved
}

func (s *search) NewWorker() Worker { return &searchWorker{search: s} }

// AsBulk returns a worker as a Bulk, or nil. One that searches may become one, the sooner the more boards are coming.
func AsBulk(w Worker, coming int64) Bulk {
	if searcher, searches := w.(*searchWorker); searches {
		return searcher.bulk(coming)
	}
	bulk, _ := w.(Bulk)
	return bulk
}

func (w *searchWorker) bulk(coming int64) Bulk {
	if w.lookUp != nil || w.complete == nil {
		return w.lookUp
	}
	stage := w.tierSet.stage.Load()
	if stage.next != noTables && stage.boards.Load()+coming >= w.engine.manyBoards {
		stage.due.Store(true)
		stage, _ = w.tierSet.current(context.Background()) // which waits for no complete table, and so cannot fail
	}
	if stage.tier != noTables {
		w.lookUp = &lookUpWorker{lookUp: w.complete}
	}
	return w.lookUp
}

func (w *searchWorker) Solve(ctx context.Context, b puzzle.Board, want Want) (Result, error) {
	if !w.parity.solvable(b) {
		w.tierSet.stage.Load().boards.Add(1)
		return Result{Outcome: Unsolvable}, nil
	}
	watch := &watch{search: w.search, board: b, want: want}
	defer watch.end()
	for {
		stage, err := w.tierSet.current(ctx)
		if err != nil {
			return Result{Lower: int(watch.lower.Load())}, err
		}
		if lookUp := w.bulk(0); lookUp != nil {
			return lookUp.Solve(ctx, b, want)
		}
		r, err := w.solveOn(ctx, stage, watch)
		r.Lower, r.Nodes, r.Took = max(r.Moves, int(watch.lower.Load())), watch.states.Load(), watch.took
		switch {
		case errors.Is(err, errUpgrade):
			continue
		case errors.Is(err, errTimeLimit) && stage.rescues():
			stage.due.Store(true)
			continue
		case errors.Is(err, errTimeLimit):
			r.Outcome, r.Limit, err = TimedOut, w.limit, nil
		case errors.Is(err, ida.ErrBeyond):
			r.Outcome, err = Solvable, nil
		}
		stage.boards.Add(1)
		return r, err
	}
}

// solver is a way to run the rounds of a board.
type solver interface {
	Solve(b puzzle.Board, wantPath bool, control *ida.Control) (moves int, path []byte, err error)
}

// solveOn searches with a stage's tables, from one end and then, once that is due, from both.
func (w *searchWorker) solveOn(ctx context.Context, stage *stage, watch *watch) (Result, error) {
	watch.spent = 0
	control := ida.Control{
		Pool: w.engine.pool(), Within: watch.want.Within,
		Poll:    func(states int) error { return watch.poll(ctx, stage, states) },
		OnBound: func(lower int) int { return watch.bound(ctx, stage, lower) },
	}
	if stage.tier == noTables {
		if w.manhattan == nil {
			w.manhattan = ida.NewManhattan(w.problem.Shape, w.problem.Goal)
		}
		return watch.run(w.manhattan, &control)
	}
	tables, err := w.tables[stage.tier]()
	if err != nil {
		return Result{}, err
	}
	if w.problem.Shape.Cells() < w.engine.twoSidedCells {
		return watch.run(tables, &control)
	}
	return watch.runUntilHard(ctx, stage.tier, tables, control)
}

// run times a solver. The clock starts once its tables are there.
func (w *watch) run(s solver, control *ida.Control) (Result, error) {
	control.Pool.Join()
	defer control.Pool.Leave()
	start := time.Now()
	w.resume(start)
	moves, path, err := s.Solve(w.board, w.want.Path, control)
	w.took += time.Since(start)
	if err != nil {
		return Result{}, err
	}
	return Result{Moves: moves, Path: path}, nil
}

// watch follows the search of one board.
type watch struct {
	*search
	board  puzzle.Board
	want   Want
	lower  atomic.Int64
	states atomic.Int64
	took   time.Duration
	upper  upperBound

	mutex    sync.Mutex
	start    time.Time
	lastPoll time.Time
	spent    time.Duration // towards the limit
	listed   bool
}

func (w *watch) resume(now time.Time) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.start.IsZero() {
		w.start = now
	}
	w.lastPoll = now
}

func (w *watch) poll(ctx context.Context, stage *stage, states int) error {
	const worthListing = 100 * time.Millisecond
	w.states.Add(int64(states))
	w.engine.states.Add(int64(states))
	w.tierSet.promoteIfDue(stage, states)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	// With more workers than processors, a board is charged only for its share of them.
	now := time.Now()
	w.spent += time.Duration(float64(now.Sub(w.lastPoll)) * w.engine.pool().CPUShare())
	w.lastPoll = now
	if !w.listed && now.Sub(w.start) > worthListing {
		w.listed = true
		w.engine.watches.Store(w, nil)
	}
	upgrade := stage.charge(states, &w.want)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case w.spent > w.limit:
		return errTimeLimit
	}
	return upgrade
}

func (w *watch) prove(lower int) { w.lower.Store(max(w.lower.Load(), int64(lower))) }

func (w *watch) bound(ctx context.Context, stage *stage, lower int) (upper int) {
	w.prove(lower)
	if w.want.Path || stage.tier == noTables && stage.next != noTables {
		return 0
	}
	return w.upper.improve(ctx, w)
}

func (w *watch) end() {
	if w.listed {
		w.engine.watches.Delete(w)
	}
}

// Progress is how far the search of one board has come.
type Progress struct {
	Input  string
	Board  int64
	Lower  int
	States int64
	Time   time.Duration
}

// Hardest returns the progress of the board that has been searched for longest, if any has been for a while.
func (e *Engine) Hardest() (p Progress, found bool) {
	for key := range e.watches.Range {
		w, _ := key.(*watch)
		if took := time.Since(w.start); !found || took > p.Time {
			p, found = Progress{w.want.Input, w.want.Number, int(w.lower.Load()), w.states.Load(), took}, true
		}
	}
	return p, found
}
