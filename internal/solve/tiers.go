package solve

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"batch/internal/puzzle"
	"batch/internal/solve/cache"
	"batch/internal/solve/pdb"
	"batch/internal/sys/mem"
	"batch/internal/sys/quote"
)

// A search starts without tables, and moves up a tier once the work done, and that
// foreseen in the rest of the input, would repay loading or building it. So easy
// boards wait for no table, and no run spends much more than hindsight would have.

// Rough processor times. They only need to be right within a factor of two or so.
const (
	manhattanState = 25 * time.Nanosecond
	patternState   = 50 * time.Nanosecond
	builtState     = 5 * time.Nanosecond
	loadedStates   = 50 // in a nanosecond
	promotedBytes  = 6  // that the time saved on one state pays for

	// The first tables, or any that are cached, save so much that they need not be fully repaid.
	headStart = 16
	// quickTier is a cost that is paid rather than let a board run out of time.
	quickTier = 2 * time.Second
	// sampleBoards must be solved before their mean predicts the rest of an input.
	sampleBoards = 32
	noTables     = -1
)

// errUpgrade interrupts a search that the next tier will finish sooner.
var errUpgrade = errors.New("better tables are due")

// tierSet is the tiers of all goals that share their tables.
type tierSet struct {
	engine *Engine
	shape  puzzle.Shape
	tiers  []pdb.Tier
	stage  atomic.Pointer[stage]
	built  mem.Size
}

// stage is the tier in use, and the way to the next.
type stage struct {
	tier   int // or noTables
	next   int // or noTables
	cached bool
	cost   time.Duration
	// refused is the first tier that does not fit. None above it would either.
	refused int
	// admitted reserves the next tier, once.
	admitted func() bool

	work   atomic.Int64 // nanoseconds
	boards atomic.Int64
	due    atomic.Bool
	// untilPromotion is the states to go before the tier in use moves to huge pages.
	untilPromotion atomic.Int64
}

func recipesOf(tier *pdb.Tier) (recipes []cache.Recipe) {
	for _, key := range tier.Keys() {
		recipes = append(recipes, key)
	}
	return recipes
}

func newTierSet(e *Engine, p Problem) *tierSet {
	t := &tierSet{engine: e, shape: p.Shape, tiers: pdb.Tiers(p.Shape, p.Goal)}
	held := noTables
	for tier := range t.tiers {
		if t.all(tier, e.Tables.Held) {
			held = tier
		}
	}
	t.stage.Store(t.stageAt(held, len(t.tiers)))
	return t
}

func (t *tierSet) all(tier int, holds func(cache.Recipe) bool) bool {
	return !slices.ContainsFunc(recipesOf(&t.tiers[tier]), func(r cache.Recipe) bool { return !holds(r) })
}

func (t *tierSet) isReady(r cache.Recipe) bool {
	return t.engine.Tables.Held(r) || t.engine.Tables.Cached(r)
}

// stageAt aims at the best tier that is cached, or else at the next one.
func (t *tierSet) stageAt(tier, refused int) *stage {
	s := &stage{tier: tier, next: noTables, refused: refused}
	s.admitted = sync.OnceValue(func() bool { return t.admit(s) })
	if tier != noTables {
		s.untilPromotion.Store(int64(sizeOf(recipesOf(&t.tiers[tier])) / promotedBytes))
	}
	for higher := refused - 1; higher > tier && !s.cached; higher-- {
		s.cached = t.all(higher, t.isReady)
		if s.cached || higher <= t.engine.maxBuiltTier {
			s.next = higher
		}
	}
	if s.next == noTables {
		return s
	}
	for _, key := range t.tiers[s.next].Keys() {
		if t.isReady(key) {
			s.cost += time.Duration(key.RoughStates() / loadedStates)
		} else {
			s.cost += time.Duration(key.RoughStates()) * builtState
		}
	}
	return s
}

// charge counts a search's work, and returns errUpgrade once the next tier is due.
func (s *stage) charge(states int, want *Want) error {
	if s.next == noTables {
		return nil
	}
	perState, cost := patternState, s.cost
	if s.tier == noTables {
		perState = manhattanState
	}
	if s.tier == noTables || s.cached {
		cost /= headStart
	}
	work := float64(s.work.Add(int64(states) * int64(perState)))
	if boards := s.boards.Load(); boards >= sampleBoards && want.Expected != nil {
		work += work / float64(boards) * float64(max(0, want.Expected()-want.Number))
	}
	if work >= float64(cost) {
		s.due.Store(true)
	}
	if s.due.Load() {
		return errUpgrade
	}
	return nil
}

// promoteIfDue counts the states searched on a stage.
func (t *tierSet) promoteIfDue(s *stage, states int) {
	if left := s.untilPromotion.Add(-int64(states)); left <= 0 && left+int64(states) > 0 {
		t.engine.Tables.Promote(recipesOf(&t.tiers[s.tier])...)
	}
}

// rescues reports whether a board at its time limit should have the next tier instead.
func (s *stage) rescues() bool {
	return s.next != noTables && (s.cached || s.tier == noTables && s.cost <= quickTier)
}

// current returns the stage to search on, after getting whatever is due.
func (t *tierSet) current(ctx context.Context) (*stage, error) {
	s := t.stage.Load()
	switch {
	case !s.due.Load():
		return s, nil
	case !s.admitted():
		t.stage.CompareAndSwap(s, t.stageAt(s.tier, s.next))
	default:
		if err := t.get(ctx, &t.tiers[s.next]); err != nil {
			return nil, err
		}
		t.stage.CompareAndSwap(s, t.stageAt(s.next, s.refused))
	}
	return t.stage.Load(), nil
}

// admit reserves the next tier, and announces it if it takes a while to build.
func (t *tierSet) admit(s *stage) bool {
	e, recipes := t.engine, recipesOf(&t.tiers[s.next])
	missing := slices.DeleteFunc(slices.Clone(recipes), t.isReady)
	if !e.mayBuild(missing, t.built) {
		return false
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if !e.reserve(recipes...) {
		return false
	}
	t.built += sizeOf(missing)
	if len(missing) > 0 && s.cost > quickTier {
		where := "they are not stored, since the cache is off"
		if e.CacheDir != "" {
			where = "they are kept in " + quote.Name(e.CacheDir)
		}
		size := "large "
		if s.next == 0 {
			size = ""
		}
		e.notef("building the %s%v tables (%v), which this much work repays; %s", size, t.shape, sizeOf(recipes), where)
	}
	return true
}

func (t *tierSet) get(ctx context.Context, tier *pdb.Tier) error {
	var group errgroup.Group
	if t.engine.Workers > 1 {
		group.Go(func() error { tier.Prepare(t.shape); return nil })
	}
	for _, key := range tier.Keys() {
		if _, err := t.engine.Tables.Get(ctx, key); err != nil {
			return err
		}
	}
	return group.Wait()
}

func sizeOf(recipes []cache.Recipe) (size mem.Size) {
	for _, r := range recipes {
		size += r.Memory()
	}
	return size
}

// mayBuild reports whether some tables may be built for a goal, beside so much that has been.
func (e *Engine) mayBuild(recipes []cache.Recipe, built mem.Size) bool {
	return built+sizeOf(recipes) <= max(e.maxUnasked, e.Tables.Memory)
}
