package solve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"batch/internal/mem"
	"batch/internal/pattern"
	"batch/internal/puzzle"
	"batch/internal/quote"
)

const (
	// breakEven is the number of states that the small tables expand in the
	// time it takes to build one set of large ones. Both scale with the workers.
	breakEven = 100_000_000
	// sampleBoards must be solved before their mean predicts the rest of a file.
	sampleBoards = 32
)

// errUpgrade interrupts a search that the large tables will finish sooner.
var errUpgrade = errors.New("better tables are due")

// fifteen holds the pattern databases for one 4x4 goal. It starts with the
// large ones if they are cached, and otherwise moves up to them once the work
// done or in sight equals the cost of building them.
type fifteen struct {
	engine *Engine
	goal   puzzle.Board
	tier   atomic.Pointer[tier]
	due    atomic.Bool
}

type tier struct {
	tables *pattern.Tables // nil if none fit
	final  bool
	cost   int64 // of moving up, in states
}

func recipesOf(t pattern.Tier, goal puzzle.Board) []recipe {
	var recipes []recipe
	for _, key := range t.Keys(goal) {
		recipes = append(recipes, key)
	}
	return recipes
}

func (e *Engine) fifteenFor(goal puzzle.Board) *fifteen {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.fifteens[string(goal)] == nil {
		e.fifteens[string(goal)] = &fifteen{engine: e, goal: goal}
	}
	return e.fifteens[string(goal)]
}

// current returns the tier to search with, after building whatever is due.
func (f *fifteen) current(ctx context.Context) (*tier, error) {
	settled := func(t *tier) bool { return t != nil && (t.final || !f.due.Load()) }
	if t := f.tier.Load(); settled(t) {
		return t, nil
	}
	e := f.engine
	e.mutex.Lock()
	defer e.mutex.Unlock()
	old := f.tier.Load()
	if settled(old) {
		return old, nil
	}

	large := recipesOf(pattern.Large, f.goal)
	cached := !slices.ContainsFunc(large, func(r recipe) bool { return !e.ready(r) })
	next := &tier{final: true}
	var err error
	if cached || old != nil {
		if !cached && e.admitAll(large...) == nil {
			f.announce(large)
		}
		next.tables, err = f.load(ctx, pattern.Large)
	}
	if next.tables == nil && err == nil {
		if old != nil {
			next.tables = old.tables
		} else {
			next.tables, err = f.load(ctx, pattern.Small)
			next.final, next.cost = cached || e.KeepTier, breakEven*int64(len(large)/2)
		}
	}
	if err != nil {
		return nil, err
	}
	f.tier.Store(next)
	return next, nil
}

// load returns a tier's tables, or nil with a note if they do not fit.
func (f *fifteen) load(ctx context.Context, t pattern.Tier) (*pattern.Tables, error) {
	e := f.engine
	err := e.admitAll(recipesOf(t, f.goal)...)
	words := map[pattern.Key][]uint64{}
	for _, key := range t.Keys(f.goal) {
		if err == nil {
			words[key], err = e.use(ctx, key)
		}
	}
	if err != nil {
		return nil, e.unlessMemory(err)
	}
	return t.Tables(f.goal, words, e.Kernel), nil
}

// unlessMemory turns a MemoryError into a note, for a caller that has a slower method.
func (e *Engine) unlessMemory(err error) error {
	var tooBig *MemoryError
	if !errors.As(err, &tooBig) {
		return err
	}
	e.Note(err.Error() + "; using a slower method")
	return nil
}

func (f *fifteen) announce(recipes []recipe) {
	var size mem.Size
	for _, r := range recipes {
		size += r.Memory()
	}
	where := "they are not stored, since the cache is off"
	if s := f.engine.Store; s != nil {
		where = "they are kept in " + quote.Name(s.Dir)
	}
	f.engine.Note(fmt.Sprintf("building the large 4x4 tables (%v), which this much work repays; %s", size, where))
}

// charge counts states expanded with the small tables, and returns errUpgrade
// once they and those foreseen would pay for the large ones.
func (f *fifteen) charge(t *tier, states int, foreseen int64) error {
	if t.final {
		return nil
	}
	if f.engine.smallWork.Add(int64(states))+foreseen >= t.cost {
		f.due.Store(true)
	}
	if f.due.Load() {
		return errUpgrade
	}
	return nil
}
