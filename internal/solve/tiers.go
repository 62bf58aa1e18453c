package solve

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/solve/cache"
	"batch/internal/solve/ida"
	"batch/internal/solve/lookup"
	"batch/internal/solve/pdb"
	"batch/internal/sys/mem"
	"batch/internal/sys/quote"
)

// tierSet is the tiers of all goals that share their tables.
type tierSet struct {
	engine *Engine
	shape  puzzle.Shape
	tiers  []tier
	setup  pdb.Setup
	stage  atomic.Pointer[stage]
	// isSetUpBackward says that a search from the goal needs no more setup.
	isSetUpBackward atomic.Bool

	// The rest needs the engine's mutex.
	built []cache.Recipe // or about to be
	// hardWork is the one-sided search on hard boards that has paid for no table yet.
	hardWork time.Duration
}

// tier is some tables that a search uses together.
type tier struct {
	recipes []cache.Recipe
	states  []int64 // of each, roughly
}

// tiersOf returns a goal's tiers, the smallest first: its complete table, or else pattern databases.
func tiersOf(shape puzzle.Shape, goal puzzle.Board) (tiers []tier) {
	if hasLargeCompleteTable(shape) {
		key := lookup.KeyOf(shape, goal)
		return []tier{{[]cache.Recipe{key}, []int64{key.States()}}}
	}
	for _, databases := range pdb.Tiers(shape, goal) {
		var t tier
		for _, key := range databases.Keys() {
			t.recipes, t.states = append(t.recipes, key), append(t.states, key.RoughStates())
		}
		tiers = append(tiers, t)
	}
	return tiers
}

func hasLargeCompleteTable(shape puzzle.Shape) bool {
	return lookup.SmallCells < shape.Cells() && shape.Cells() <= rank.MaxCells
}

func newTierSet(e *Engine, p Problem) *tierSet {
	t := &tierSet{engine: e, shape: p.Shape, tiers: tiersOf(p.Shape, p.Goal), setup: pdb.SetupFor(p.Shape, ida.Forward)}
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
	return !slices.ContainsFunc(t.tiers[tier].recipes, func(r cache.Recipe) bool { return !holds(r) })
}

func (e *Engine) isReady(r cache.Recipe) bool { return e.Tables.Held(r) || e.Tables.Cached(r) }

// stageAt aims at the best tier that is cached, or else at the next one.
func (t *tierSet) stageAt(tier, refused int) *stage {
	s := &stage{tier: tier, next: noTables, refused: refused, endSetup: func() {}}
	s.admitted = sync.OnceValue(func() bool { return t.admit(s) })
	if tier != noTables {
		s.untilPromotion.Store(int64(sizeOf(t.tiers[tier].recipes) / promotedBytes))
	}
	for higher := refused - 1; higher > tier && !s.cached; higher-- {
		s.cached = t.all(higher, t.engine.isReady)
		if s.cached || higher <= t.engine.maxBuiltTier {
			s.next = higher
		}
	}
	if s.next == noTables {
		return s
	}
	if tier == noTables {
		s.cost = t.setup.Time
	}
	next := t.tiers[s.next]
	for i, r := range next.recipes {
		if t.engine.isReady(r) {
			s.cost += time.Duration(next.states[i] / loadedStates)
		} else {
			s.cost += time.Duration(next.states[i]) * builtState
		}
	}
	return s
}

// promoteIfDue counts the states searched on a stage.
func (t *tierSet) promoteIfDue(s *stage, states int) {
	if left := s.untilPromotion.Add(-int64(states)); left <= 0 && left+int64(states) > 0 {
		t.engine.Tables.Promote(t.tiers[s.tier].recipes...)
	}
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
		if err := t.get(ctx, s); err != nil {
			return nil, err
		}
		t.stage.CompareAndSwap(s, t.stageAt(s.next, s.refused))
	}
	return t.stage.Load(), nil
}

// admit reserves the next tier, and announces it if it takes a while to build.
func (t *tierSet) admit(s *stage) bool {
	e, recipes := t.engine, t.tiers[s.next].recipes
	e.mutex.Lock()
	defer e.mutex.Unlock()
	var setup mem.Size
	if s.tier == noTables {
		setup = t.setup.Memory
	}
	missing, endSetup, ok := t.reserve(recipes, setup)
	if !ok {
		return false
	}
	s.endSetup = endSetup
	if len(missing) > 0 && s.cost > quickTier {
		size := "large "
		if s.next == 0 {
			size = ""
		}
		e.noteBuild(fmt.Sprintf("the %s%v tables", size, t.shape), sizeOf(recipes))
	}
	return true
}

// reserve sets memory aside for some tables and, until endSetup, for the setup that goes with
// them. It returns those that must be built. It needs the engine's mutex.
func (t *tierSet) reserve(recipes []cache.Recipe, setup mem.Size) (missing []cache.Recipe, endSetup func(), ok bool) {
	e := t.engine
	recipes = slices.DeleteFunc(slices.Clone(recipes), e.Tables.Held) // so that a note names none of those
	if len(recipes) == 0 {
		return nil, e.Tables.SetAside(setup), true
	}
	// Even to learn a table's size takes memory.
	if e.Tables.Spare() == 0 {
		e.fallBack(recipes[0], fmt.Errorf("no memory is left for the %v table", recipes[0]))
		return nil, nil, false
	}
	missing = slices.DeleteFunc(slices.Clone(recipes), t.isPaidFor)
	if !e.mayBuild(missing, sizeOf(t.built)) {
		return nil, nil, false
	}
	endSetup = e.Tables.SetAside(setup)
	if !e.reserve(recipes...) {
		endSetup()
		return nil, nil, false
	}
	t.built = append(t.built, missing...)
	return missing, endSetup, true
}

// isPaidFor reports whether a table is ready, or will be. It needs the engine's mutex.
func (t *tierSet) isPaidFor(r cache.Recipe) bool {
	return slices.Contains(t.built, r) || t.engine.isReady(r)
}

func (e *Engine) noteBuild(what string, size mem.Size) {
	where := "they are not stored, since the cache is off"
	if e.CacheDir != "" {
		where = "they are kept in " + quote.Name(e.CacheDir)
	}
	e.notef("building %s (%v), which this much work repays; %s", what, size, where)
}

func (t *tierSet) get(ctx context.Context, s *stage) error {
	// A complete table comes with the first solvable board that is looked up.
	if hasLargeCompleteTable(t.shape) {
		return nil
	}
	var group errgroup.Group
	group.Go(func() error {
		defer s.endSetup()
		t.setup.Prepare()
		return nil
	})
	if t.engine.Workers == 1 {
		_ = group.Wait() // one worker does one thing at a time
	}
	for _, r := range t.tiers[s.next].recipes {
		if _, err := t.engine.Tables.Get(ctx, r); err != nil {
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
