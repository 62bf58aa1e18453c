package solve

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/solve/cache"
	"batch/internal/solve/ida"
	"batch/internal/solve/lookup"
	"batch/internal/solve/pdb"
	"batch/internal/sys/mem"
	"batch/internal/sys/simd"
)

// Config says how an Engine solves.
type Config struct {
	Tables  *cache.Keeper
	Workers int
	Kernel  simd.Kernel
	// TimeLimit is for each searched board: 0 for the default, or NoTimeLimit.
	TimeLimit time.Duration
	// Effort, if positive, allows approximate answers.
	Effort int
	// KeepTier stops a run from building any but the smallest pattern databases.
	KeepTier bool
}

// Engine holds the methods of a run. It is safe for concurrent use.
type Engine struct {
	Config
	// SearchWorkers returns how many boards may be searched at once.
	SearchWorkers func() int

	pool     func() *ida.Pool
	beams    beams
	beamRoom func() mem.Size
	states   atomic.Int64 // expanded
	watches  sync.Map     // the *watch of each board that has been searched for a while

	mutex    sync.Mutex
	methods  map[methodKey]Method
	complete map[lookup.Key]*lookup.Table
	tierSets map[lookup.Key]*tierSet
	noted    map[string]bool
}

// NewEngine returns an engine with no methods yet.
func NewEngine(c Config) *Engine {
	e := &Engine{Config: c, methods: map[methodKey]Method{}, complete: map[lookup.Key]*lookup.Table{}, tierSets: map[lookup.Key]*tierSet{}, noted: map[string]bool{}}
	e.SearchWorkers = sync.OnceValue(func() int {
		const readerMemory = 2 * mem.MiB
		fit := c.Tables.FitWorkers(c.Workers, readerMemory+pdb.SearcherMemory)
		if fit < c.Workers {
			c.Tables.Note(fmt.Sprintf("there is memory to search with only %d of the %d workers", fit, c.Workers))
		}
		return fit
	})
	e.pool = sync.OnceValue(func() *ida.Pool { return ida.NewPool(e.SearchWorkers()) })
	e.beams.freed = sync.NewCond(&e.beams.mutex)
	e.beamRoom = sync.OnceValue(c.Tables.Spare)
	return e
}

// Problem is what a Method is for.
type Problem struct {
	Shape puzzle.Shape
	Goal  puzzle.Board
	// OnlySolvable says that it is enough to know whether a board can reach the goal.
	OnlySolvable bool
}

type methodKey struct {
	shape        puzzle.Shape
	goal         string
	onlySolvable bool
}

// Method returns the method for a problem.
func (e *Engine) Method(p Problem) Method {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	key := methodKey{p.Shape, string(p.Goal), p.OnlySolvable}
	if e.methods[key] == nil {
		e.methods[key] = e.choose(p)
	}
	return e.methods[key]
}

// exactCells is the largest board whose answer is exact even if it need not be.
const exactCells = 16

func (e *Engine) choose(p Problem) Method {
	cells := p.Shape.Cells()
	switch {
	case p.OnlySolvable && cells > lookup.SmallCells:
		return newParity(p)
	case cells <= rank.MaxCells && e.reserve(lookup.KeyOf(p.Shape, p.Goal)):
		return newLookUp(e, p)
	case cells > exactCells && e.Effort > 0:
		return newApproximate(e, p)
	}
	return newSearch(e, p)
}

// reserve sets memory aside for tables, or says once that they do not fit. It needs the mutex.
func (e *Engine) reserve(recipes ...cache.Recipe) bool {
	err := e.Tables.Reserve(recipes...)
	if name := recipes[0].String(); err != nil && !e.noted[name] {
		e.noted[name] = true
		e.Tables.Note(err.Error() + "; using a slower method")
	}
	return err == nil
}

// HasPathsAtHand reports whether a problem's paths cost next to nothing.
func (e *Engine) HasPathsAtHand(p Problem) bool {
	p.OnlySolvable = true
	_, looksUp := e.Method(p).(*lookUp)
	return looksUp
}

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

// Prebuild puts a goal's best tables in the cache, and returns their names. Sizes that store none return none.
func (e *Engine) Prebuild(ctx context.Context, shape puzzle.Shape, goal puzzle.Board) (names []string, err error) {
	var recipes []cache.Recipe
	if shape.Cells() > rank.MaxCells {
		for _, tier := range pdb.Tiers(shape, goal) {
			if own := recipesOf(&tier); e.mayBuild(own, 0) {
				recipes = own
			}
		}
	} else if key := lookup.KeyOf(shape, goal); key.Stored() {
		recipes = append(recipes, key)
	}
	if len(recipes) == 0 {
		return nil, nil
	}
	for _, r := range recipes {
		names = append(names, r.String())
	}
	return names, e.Tables.Prebuild(ctx, recipes...)
}

// Stats is what an engine's searches have done.
type Stats struct {
	States  int64
	Workers int // the most that searched at once
}

// Stats returns what has been done so far.
func (e *Engine) Stats() Stats {
	if e.states.Load() == 0 {
		return Stats{}
	}
	return Stats{e.states.Load(), e.pool().MostBusy()}
}
