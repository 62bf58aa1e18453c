// Package solve picks the method for a size and goal, and joins it to a format's
// wording as the step of package io's pipeline.
//
// Boards of up to 12 cells are looked up in a complete table, 4x4 boards are
// searched with pattern databases, and all others, like any whose tables do not
// fit in memory, with Manhattan distance. Every method gives the same answers
// and the same paths. No table is built before a board needs it.
package solve

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"batch/internal/frontier"
	"batch/internal/io"
	"batch/internal/mem"
	"batch/internal/pattern"
	"batch/internal/puzzle"
	"batch/internal/quote"
	"batch/internal/rank"
	"batch/internal/simd"
	"batch/internal/store"
	"batch/internal/table"
)

// Config is the resources that an Engine may use, and who hears of its work.
type Config struct {
	Workers   int
	Kernel    simd.Kernel
	Store     *store.Store  // nil for no cache
	Memory    mem.Size      // for tables; 0 for what the machine allows
	TimeLimit time.Duration // for each searched board; 0 for the default
	// KeepTier stops a run from building the large 4x4 tables on the way.
	KeepTier bool

	Note    func(string)
	OnLevel func(Level)
}

// Level reports the progress of a table's search. The last has Found equal to States.
type Level struct {
	Table         string
	Depth         int
	Found, States int64
}

// Engine holds the tables of a run. It is safe for concurrent use.
type Engine struct {
	Config

	mutex     sync.Mutex
	held      map[recipe][]uint64
	tables    map[table.Key]*table.Table
	fifteens  map[string]*fifteen
	used      mem.Size
	available func() mem.Size
	unwritten bool // the cache has refused a table

	tableTime atomic.Int64
	smallWork atomic.Int64 // states expanded with the small 4x4 tables
}

// recipe is the key of a table that a frontier search builds.
type recipe interface {
	fmt.Stringer
	States() int64
	Words() int
	Memory() mem.Size
	BuildMemory() mem.Size
	Search(context.Context, frontier.Options) (frontier.Result, error)
}

// NewEngine returns an engine with no tables yet.
func NewEngine(c Config) *Engine {
	if c.Note == nil {
		c.Note = func(string) {}
	}
	return &Engine{
		Config: c, available: sync.OnceValue(func() mem.Size { room := mem.Available(); return min(room.Free, room.Hard) }),
		held: map[recipe][]uint64{}, tables: map[table.Key]*table.Table{}, fifteens: map[string]*fifteen{},
	}
}

// TableTime returns the time spent on building and loading tables.
func (e *Engine) TableTime() time.Duration { return time.Duration(e.tableTime.Load()) }

func (e *Engine) timeSince(start time.Time) { e.tableTime.Add(int64(time.Since(start))) }

// MemoryError refuses a table before anything is allocated.
type MemoryError struct {
	Table         string
	Need, Allowed mem.Size
}

func (e *MemoryError) Error() string {
	return fmt.Sprintf("the %s table needs %v of memory, but only %v may be used (see --memory)", e.Table, e.Need, e.Allowed)
}

// alwaysFits is too little to ask the system about, which would slow every start.
const alwaysFits = 4 * mem.MiB

// admit returns a MemoryError unless so much more memory may be used.
func (e *Engine) admit(r recipe, more mem.Size) error {
	allowed := e.Memory
	if allowed == 0 {
		if more <= alwaysFits {
			return nil
		}
		allowed = e.available()
	}
	if e.used+more > allowed {
		return &MemoryError{r.String(), e.used + more, allowed}
	}
	return nil
}

func (e *Engine) storeFor(r recipe) *store.Store {
	if k, ok := r.(table.Key); ok && k.Shape.Cells() <= table.SmallCells {
		return nil
	}
	return e.Store
}

func (e *Engine) ready(r recipe) bool {
	s := e.storeFor(r)
	return e.held[r] != nil || s != nil && s.Has(r.String())
}

// admitAll is admit for obtaining tables one after the other, from the cache where it has them.
func (e *Engine) admitAll(recipes ...recipe) error {
	var kept, peak mem.Size
	for _, r := range recipes {
		if e.held[r] != nil {
			continue
		}
		if !e.ready(r) {
			peak = max(peak, kept+r.BuildMemory())
		}
		kept += r.Memory()
	}
	return e.admit(recipes[0], max(peak, kept))
}

// obtain loads a table or else builds and stores it. If it is built but cannot
// be stored, it comes with that error.
func (e *Engine) obtain(ctx context.Context, r recipe) ([]uint64, error) {
	if words := e.held[r]; words != nil {
		return words, nil
	}
	defer e.timeSince(time.Now())
	if err := e.admitAll(r); err != nil {
		return nil, err
	}
	s, name := e.storeFor(r), r.String()
	if s != nil {
		words, err := s.Load(name, r.Words(), func([]uint64) bool { return true })
		if err == nil {
			e.held[r], e.used = words, e.used+r.Memory()
			return words, nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			e.Note(fmt.Sprintf("%s %v, and is being rebuilt", quote.Name(s.Path(name)), err))
		}
	}
	words, _, err := e.search(ctx, r)
	if err != nil {
		return nil, err
	}
	e.held[r], e.used = words, e.used+r.Memory()
	if s != nil {
		err = io.Failed("write", s.Path(name), s.Save(name, words))
	}
	return words, err
}

// use is obtain for a run that has other work to do than fill the cache.
func (e *Engine) use(ctx context.Context, r recipe) ([]uint64, error) {
	words, err := e.obtain(ctx, r)
	if words == nil {
		return nil, err
	}
	if err != nil && !e.unwritten {
		e.unwritten = true
		e.Note(err.Error() + "; going on without storing it")
	}
	return words, nil
}

func (e *Engine) search(ctx context.Context, r recipe) ([]uint64, []int64, error) {
	if err := e.admit(r, r.BuildMemory()); err != nil {
		return nil, nil, err
	}
	if len(e.held) > 0 && r.BuildMemory() > alwaysFits {
		debug.FreeOSMemory() // the frontier of the last search
	}
	o, level := frontier.Options{Workers: e.Workers, InlineSmall: true}, Level{Table: r.String(), States: r.States()}
	if e.OnLevel != nil {
		o.OnLevel = func(depth int, states int64) {
			level.Depth, level.Found = depth, level.Found+states
			e.OnLevel(level)
		}
	}
	result, err := r.Search(ctx, o)
	return result.Distances.Words, result.Counts, err
}

// View returns the complete table for a goal of at most rank.MaxCells cells.
func (e *Engine) View(ctx context.Context, shape puzzle.Shape, goal puzzle.Board) (*table.View, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	key := table.KeyOf(shape, goal)
	if e.tables[key] == nil {
		words, err := e.use(ctx, key)
		if err != nil {
			return nil, err
		}
		e.tables[key] = table.New(key, words)
	}
	return e.tables[key].View(shape, goal, e.Kernel), nil
}

// Levels runs the search for such a goal, and returns the boards at each distance.
func (e *Engine) Levels(ctx context.Context, shape puzzle.Shape, goal puzzle.Board) ([]int64, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	defer e.timeSince(time.Now())
	_, counts, err := e.search(ctx, table.KeyOf(shape, goal))
	return counts, err
}

// Prebuild puts a goal's best tables in the cache, and returns their names.
// Sizes that store none return none.
func (e *Engine) Prebuild(ctx context.Context, shape puzzle.Shape, goal puzzle.Board) ([]string, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	var recipes []recipe
	switch {
	case shape == pattern.Shape:
		recipes = recipesOf(pattern.Large, goal)
	case table.SmallCells < shape.Cells() && shape.Cells() <= rank.MaxCells:
		recipes = []recipe{table.KeyOf(shape, goal)}
	default:
		return nil, nil
	}
	if err := e.admitAll(recipes...); err != nil {
		return nil, err
	}
	var names []string
	for _, r := range recipes {
		if _, err := e.obtain(ctx, r); err != nil {
			return nil, err
		}
		names = append(names, r.String())
	}
	return names, nil
}
