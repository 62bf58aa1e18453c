// Package cache decides what is built, cached and allowed in memory.
//
// A caller first reserves the tables that it will need, which costs nothing and
// fails if they do not fit. A reservation is a promise: Get may come much later,
// when a board needs the table, and then loads it from the cache or builds it.
package cache

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"batch/internal/fault"
	"batch/internal/frontier"
	"batch/internal/sys/crash"
	"batch/internal/sys/mem"
	"batch/internal/sys/quote"
)

// Search is a frontier search, with what it costs.
type Search interface {
	fmt.Stringer
	States() int64
	BuildMemory() mem.Size
	Search(context.Context, frontier.Options) (frontier.Result, error)
}

// Recipe is the key of a table that a search builds. It must be comparable.
type Recipe interface {
	Search
	Words() int
	Memory() mem.Size
	Stored() bool
	// Plausible samples the invariants of a table's words.
	Plausible(words []uint64, samples int) bool
}

// Config is the resources that a Keeper may use, and who hears of its work.
type Config struct {
	Workers     int
	InlineSmall bool     // see frontier.Options
	Store       *Store   // nil for no cache
	Memory      mem.Size // for tables; 0 for what the machine allows

	Listener
}

// Listener hears of work as it is done. Any of its functions may be nil.
type Listener struct {
	Note    func(fault.Message)
	OnLevel func(Level)
	// OnHardLimit hears, at most once, that too much memory would get the process killed.
	OnHardLimit func()
}

// Level reports the progress of a search. The last has Found equal to States.
type Level struct {
	Table         string
	Depth         int
	Found, States int64
}

// Stats is what a Keeper has done.
type Stats struct {
	Time    time.Duration // of building and loading
	Workers int           // the most that shared a search; 0 if none ran
	Tables  int           // held
}

// Keeper holds the tables of a run. It is safe for concurrent use.
type Keeper struct {
	Config
	budget budget

	lifetime context.Context // of the searches that Get starts
	stop     context.CancelFunc
	fetches  singleflight.Group

	// building lets one search run at a time, since each uses every worker.
	building   sync.Mutex
	storeFails bool // a note has said so

	mutex  sync.Mutex
	held   map[Recipe]mem.Array
	loaded map[Recipe]bool // from the cache, and not promoted
	stats  Stats
}

// How many states are sampled to find a stored table that has wrong content.
const (
	quickSamples    = 8
	thoroughSamples = 20_000
)

// NewKeeper returns a keeper with no tables yet.
func NewKeeper(c Config) *Keeper {
	if c.Note == nil {
		c.Note = func(fault.Message) {}
	}
	k := &Keeper{Config: c, budget: newBudget(c.Memory, c.OnHardLimit), held: map[Recipe]mem.Array{}, loaded: map[Recipe]bool{}}
	k.lifetime, k.stop = context.WithCancel(context.Background())
	return k
}

// Stop ends any search that Get has left running, and lets it start no other.
func (k *Keeper) Stop() {
	k.stop()
	k.building.Lock() // waits for that search to end
	defer k.building.Unlock()
}

// Close gives back the memory of all tables, which nothing may be using.
func (k *Keeper) Close() {
	k.Stop()
	k.mutex.Lock()
	defer k.mutex.Unlock()
	for _, table := range k.held {
		table.Free()
	}
	clear(k.held)
}

// Stats returns what has been done so far.
func (k *Keeper) Stats() Stats {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return k.stats
}

func (k *Keeper) lookUp(r Recipe) []uint64 {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return k.held[r].Words
}

// Held reports whether a table is in memory.
func (k *Keeper) Held(r Recipe) bool { return k.lookUp(r) != nil }

// Cached reports whether the cache has a file for a table, valid or not.
func (k *Keeper) Cached(r Recipe) bool { return k.stores(r) && k.Store.Has(r.String()) }

func (k *Keeper) stores(r Recipe) bool { return k.Store != nil && r.Stored() }

// Reserve sets memory aside for some tables, or says that they do not fit.
func (k *Keeper) Reserve(recipes ...Recipe) error {
	if k.budget.reserve(recipes, k.Held) == nil {
		return nil
	}
	// Loading takes less than building, but only loading shows that a file is valid.
	if err := k.budget.check(recipes, k.Cached); err != nil {
		return err
	}
	k.building.Lock()
	defer k.building.Unlock()
	for _, r := range recipes {
		if !k.Held(r) && k.Cached(r) && k.budget.reserve([]Recipe{r}, k.Cached) == nil && !k.load(r, quickSamples) {
			k.budget.release(r)
		}
	}
	return k.budget.reserve(recipes, k.Held)
}

// Get returns a reserved table. If the context ends first, the work on the table goes
// on, so that callers who each wait only briefly still come to have it.
func (k *Keeper) Get(ctx context.Context, r Recipe) ([]uint64, error) {
	if words := k.lookUp(r); words != nil {
		return words, nil
	}
	fetched := k.fetches.DoChan(r.String(), func() (any, error) {
		return nil, crash.Guard(func() error { return k.fetch(r) })
	})
	select {
	case result := <-fetched:
		return k.lookUp(r), result.Err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// fetch loads or builds a table. A cache that cannot be written costs only a note.
func (k *Keeper) fetch(r Recipe) error {
	k.building.Lock()
	defer k.building.Unlock()
	if err := k.lifetime.Err(); err != nil || k.Held(r) || k.load(r, quickSamples) {
		return err
	}
	err := k.build(k.lifetime, r)
	if !k.Held(r) {
		return err
	}
	if err != nil && !k.storeFails {
		k.storeFails = true
		k.Note(fault.Message{Text: err.Error() + "; going on without storing it"})
	}
	return nil
}

// Promote makes look-ups faster in those of some tables that came from the cache, at the cost of a copy.
func (k *Keeper) Promote(recipes ...Recipe) {
	for _, r := range recipes {
		k.mutex.Lock()
		words, loaded := k.held[r].Words, k.loaded[r]
		k.loaded[r] = false
		k.mutex.Unlock()
		if loaded && r.Memory() <= k.budget.roomNow().Hard {
			mem.Promote(words)
		}
	}
}

// Prebuild puts tables in the cache, or checks thoroughly those that are there.
func (k *Keeper) Prebuild(ctx context.Context, recipes ...Recipe) error {
	k.building.Lock()
	defer k.building.Unlock()
	if err := k.budget.check(recipes, k.Cached); err != nil {
		return err
	}
	for _, r := range recipes {
		if k.load(r, thoroughSamples) {
			continue
		}
		if err := k.budget.check(recipes, k.Held); err != nil {
			return err
		}
		if err := k.build(ctx, r); err != nil {
			return err
		}
	}
	return nil
}

// Count runs a search for the states at each distance, and keeps nothing.
func (k *Keeper) Count(ctx context.Context, s Search) ([]int64, error) {
	k.building.Lock()
	defer k.building.Unlock()
	if err := k.budget.admit(s.String(), s.BuildMemory()); err != nil {
		return nil, err
	}
	defer k.clock(time.Now())
	result, err := k.search(ctx, s)
	result.Distances.Free()
	return result.Counts, err
}

func (k *Keeper) load(r Recipe, samples int) bool {
	if !k.stores(r) {
		return false
	}
	defer k.clock(time.Now())
	table, err := k.Store.Load(r.String(), r.Words(), func(words []uint64) (plausible bool) {
		return crash.Guard(func() error { plausible = r.Plausible(words, samples); return nil }) == nil && plausible
	})
	if err == nil {
		k.hold(r, table, true)
	} else if !errors.Is(err, fs.ErrNotExist) {
		k.Note(fault.Message{Text: fmt.Sprintf("%s %v, and is being rebuilt", quote.Name(k.Store.Path(r.String())), err)})
	}
	return err == nil
}

// build may hold the table even though it fails, if only storing it does.
func (k *Keeper) build(ctx context.Context, r Recipe) error {
	defer k.clock(time.Now())
	result, err := k.search(ctx, r)
	if err != nil {
		return err
	}
	k.hold(r, result.Distances, false)
	if !k.stores(r) {
		return nil
	}
	return fault.Write.Failed(k.Store.Path(r.String()), k.Store.Save(r.String(), result.Distances.Words))
}

func (k *Keeper) search(ctx context.Context, s Search) (frontier.Result, error) {
	o := frontier.Options{Workers: k.Workers, InlineSmall: k.InlineSmall}
	if k.OnLevel != nil {
		level := Level{Table: s.String(), States: s.States()}
		o.OnLevel = func(depth int, states int64) {
			level.Depth = depth
			level.Found += states
			k.OnLevel(level)
		}
	}
	result, err := s.Search(ctx, o)
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.stats.Workers = max(k.stats.Workers, result.Workers)
	return result, err
}

func (k *Keeper) hold(r Recipe, table mem.Array, loaded bool) {
	k.budget.settle(r)
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.held[r], k.loaded[r] = table, loaded
	k.stats.Tables++
}

func (k *Keeper) clock(start time.Time) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.stats.Time += time.Since(start)
}
