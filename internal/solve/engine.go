package solve

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"batch/internal/fault"
	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/solve/beam"
	"batch/internal/solve/cache"
	"batch/internal/solve/ida"
	"batch/internal/solve/lookup"
	"batch/internal/solve/pdb"
	"batch/internal/sys/links"
	"batch/internal/sys/mem"
	"batch/internal/sys/simd"
)

// MaxWorkers is the most that an engine takes.
const MaxWorkers = 1024

// EveryCPU returns the number of workers that keeps every processor busy.
func EveryCPU() int { return min(runtime.GOMAXPROCS(0), MaxWorkers) }

// DefaultCacheDir returns the folder for tables, or "" if the user has none.
func DefaultCacheDir() string {
	if dir := os.Getenv("BATCH_CACHE_DIR"); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "batch")
}

// Config says how an Engine solves.
type Config struct {
	Workers int // 0 for EveryCPU
	// WorkerMemory is what the caller needs for each worker. Fewer run if memory is short.
	WorkerMemory mem.Size
	Memory       mem.Size // for tables; 0 for what the machine allows
	CacheDir     string   // "" for no cache
	Kernel       simd.Kernel
	// TimeLimit is for each searched board: 0 for the default, or NoTimeLimit.
	TimeLimit time.Duration
	// Effort, if positive, allows approximate answers.
	Effort int
	cache.Listener
}

// thresholds decide when a search turns to something costlier. Tests lower them, so that small boards get there.
type thresholds struct {
	// maxUnasked is the most that is built for a goal unless the user allows more.
	maxUnasked mem.Size
	// maxBuiltTier is the largest tier that may be built rather than loaded.
	maxBuiltTier int
	// manyBoards get a large complete table however easy they are, since each costs a search some microseconds.
	manyBoards int64
	// A beam looks for an upper bound once the search has expanded boundRepaid states for each that the beam would.
	boundRepaid    int64
	maxBoundEffort beam.Effort
	// A board of at least twoSidedCells is hard once its rounds have taken hardStates, and is then searched from both ends.
	twoSidedCells int
	hardStates    int64
	// startTableState is the work that pays for one state of a table toward a start.
	startTableState time.Duration
}

// An effort of 7 keeps a beam within a few hundred MiB.
var usualThresholds = thresholds{
	maxUnasked: 2 * mem.GiB, maxBuiltTier: math.MaxInt, manyBoards: 10_000, boundRepaid: 8, maxBoundEffort: 7,
	twoSidedCells: 17, hardStates: 3_000_000, startTableState: builtState,
}

// Engine holds the methods of a run. It is safe for concurrent use.
type Engine struct {
	Config
	Tables *cache.Keeper
	// SearchWorkers returns how many boards may be searched at once.
	SearchWorkers func() int

	thresholds
	searchSlots func() *semaphore.Weighted // one for each of the SearchWorkers
	pool        func() *ida.Pool
	beams       func() *beams
	states      atomic.Int64 // expanded
	watches     sync.Map     // the *watch of each board that has been searched for a while

	mutex    sync.Mutex
	methods  map[methodKey]Method
	complete map[lookup.Key]*lookup.Table
	tierSets map[lookup.Key]*tierSet
	noted    map[string]bool
}

// NewEngine assembles an engine, with no tables or methods yet.
func NewEngine(c Config) *Engine {
	wanted := cmp.Or(c.Workers, EveryCPU())
	config := cache.Config{Workers: wanted, InlineSmall: c.Workers == 0, Memory: c.Memory, Listener: c.Listener}
	if c.CacheDir != "" {
		config.Store = &cache.Store{Dir: links.Joinable(c.CacheDir), Workers: wanted}
	}
	tables := cache.NewKeeper(config)
	c.Workers = tables.FitWorkers(wanted, c.WorkerMemory)
	tables.Workers = c.Workers
	e := newEngine(c, tables)
	if c.Workers < wanted {
		e.notef("there is memory for only %d of the %d workers", c.Workers, wanted)
	}
	return e
}

// Trial returns an engine for timing some workers on e's tables. It has no time
// limit, builds every complete table and only the smallest pattern databases, and
// searches from one end, so that all its states cost alike.
func (e *Engine) Trial(workers int) *Engine {
	trial := newEngine(e.Config, e.Tables)
	trial.Workers, trial.TimeLimit, trial.maxBuiltTier, trial.manyBoards = workers, NoTimeLimit, 0, 0
	trial.twoSidedCells = math.MaxInt
	return trial
}

func newEngine(c Config, tables *cache.Keeper) *Engine {
	e := &Engine{
		Config: c, Tables: tables, thresholds: usualThresholds,
		methods: map[methodKey]Method{}, complete: map[lookup.Key]*lookup.Table{}, tierSets: map[lookup.Key]*tierSet{}, noted: map[string]bool{},
	}
	e.SearchWorkers = sync.OnceValue(func() int {
		const readerMemory = 2 * mem.MiB
		fit := tables.FitWorkers(e.Workers, readerMemory+pdb.SearcherMemory)
		if fit < e.Workers {
			e.notef("there is memory to search with only %d of the %d workers", fit, e.Workers)
		}
		return fit
	})
	e.searchSlots = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(int64(e.SearchWorkers())) })
	e.pool = sync.OnceValue(func() *ida.Pool { return ida.NewPool(e.SearchWorkers()) })
	e.beams = sync.OnceValue(func() *beams { return newBeams(tables.Spare()) })
	return e
}

// Admit waits until fewer than SearchWorkers boards are being searched, however many inputs they come from.
func (e *Engine) Admit(ctx context.Context) (release func(), err error) {
	if err := e.searchSlots().Acquire(ctx, 1); err != nil {
		return nil, err
	}
	return func() { e.searchSlots().Release(1) }, nil
}

func (e *Engine) notef(layout string, args ...any) {
	e.Tables.Note(fault.Message{Text: fmt.Sprintf(layout, args...)})
}

// Problem is what a Method is for.
type Problem struct {
	Shape puzzle.Shape
	Goal  puzzle.Board
	// OnlySolvable says that it is enough to know whether a board can reach the goal.
	OnlySolvable bool
}

// Tables returns what is equal for the problems that share their tables.
func (p Problem) Tables() lookup.Key { return lookup.KeyOf(p.Shape, p.Goal) }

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
	case cells <= rank.MaxCells && e.looksUpAtOnce(p) && e.reserve(p.Tables()):
		return newLookUp(e, p)
	case cells > exactCells && e.Effort > 0:
		return &approximate{engine: e, problem: p, parity: newParity(p)}
	}
	return newSearch(e, p)
}

// looksUpAtOnce reports whether a complete table is too cheap to search without it first.
func (e *Engine) looksUpAtOnce(p Problem) bool {
	return !hasLargeCompleteTable(p.Shape) || e.isReady(p.Tables())
}

// reserve sets memory aside for tables, or says that they do not fit. It needs the mutex.
func (e *Engine) reserve(recipes ...cache.Recipe) bool {
	err := e.Tables.Reserve(recipes...)
	if err != nil {
		e.fallBack(recipes[0], err)
	}
	return err == nil
}

// fallBack says, once, why a table is done without. It needs the mutex.
func (e *Engine) fallBack(table cache.Recipe, why error) {
	if name := table.String(); !e.noted[name] {
		e.noted[name] = true
		e.Tables.Note(fault.Message{Text: why.Error() + "; using a slower method", Lacks: fault.MoreMemory})
	}
}

// HasPathsAtHand reports whether a problem's paths cost next to nothing.
func (e *Engine) HasPathsAtHand(p Problem) bool {
	p.OnlySolvable = true
	_, looksUp := e.Method(p).(*lookUp)
	return looksUp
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
