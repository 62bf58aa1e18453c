package solve

import (
	"context"
	"errors"
	"fmt"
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
	// maxUnasked is the most that is built for a goal unless the user allows more.
	maxUnasked = 2 * mem.GiB
	noTables   = -1
)

// errClimb interrupts a search that the next tier will finish sooner.
var errClimb = errors.New("better tables are due")

// ladder is the tiers of all goals that share their tables.
type ladder struct {
	engine *Engine
	shape  puzzle.Shape
	tiers  []pdb.Tier
	rung   atomic.Pointer[rung]

	climbing sync.Mutex
	refused  map[int]bool
	built    mem.Size
}

// rung is the tier in use, and the way to the next.
type rung struct {
	tier   int // or noTables
	next   int // or noTables
	cached bool
	cost   time.Duration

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

func newLadder(e *Engine, p Problem) *ladder {
	l := &ladder{engine: e, shape: p.Shape, tiers: pdb.Tiers(p.Shape, p.Goal), refused: map[int]bool{}}
	held := noTables
	for tier := range l.tiers {
		if l.all(tier, e.Tables.Held) {
			held = tier
		}
	}
	l.rung.Store(l.rungAt(held))
	return l
}

func (l *ladder) all(tier int, holds func(cache.Recipe) bool) bool {
	return !slices.ContainsFunc(recipesOf(&l.tiers[tier]), func(r cache.Recipe) bool { return !holds(r) })
}

func (l *ladder) isReady(r cache.Recipe) bool {
	return l.engine.Tables.Held(r) || l.engine.Tables.Cached(r)
}

// rungAt aims at the best tier that is cached, or else at the next one.
func (l *ladder) rungAt(tier int) *rung {
	r := &rung{tier: tier, next: noTables}
	if tier != noTables {
		r.untilPromotion.Store(int64(sizeOf(recipesOf(&l.tiers[tier])) / promotedBytes))
	}
	for higher := len(l.tiers) - 1; higher > tier && !r.cached; higher-- {
		r.cached = !l.refused[higher] && l.all(higher, l.isReady)
		if mayBuild := !l.refused[higher] && (!l.engine.KeepTier || higher == 0); r.cached || mayBuild {
			r.next = higher
		}
	}
	if r.next == noTables {
		return r
	}
	for _, key := range l.tiers[r.next].Keys() {
		if l.isReady(key) {
			r.cost += time.Duration(key.RoughStates() / loadedStates)
		} else {
			r.cost += time.Duration(key.RoughStates()) * builtState
		}
	}
	return r
}

// charge counts a search's work, and returns errClimb once the next tier is due.
func (r *rung) charge(states int, want *Want) error {
	if r.next == noTables {
		return nil
	}
	perState, cost := patternState, r.cost
	if r.tier == noTables {
		perState = manhattanState
	}
	if r.tier == noTables || r.cached {
		cost /= headStart
	}
	work := float64(r.work.Add(int64(states) * int64(perState)))
	if boards := r.boards.Load(); boards >= sampleBoards && want.Expected != nil {
		work += work / float64(boards) * float64(max(0, want.Expected()-want.Number))
	}
	if work >= float64(cost) {
		r.due.Store(true)
	}
	if r.due.Load() {
		return errClimb
	}
	return nil
}

// promoteIfDue counts the states searched on a rung.
func (l *ladder) promoteIfDue(r *rung, states int) {
	if left := r.untilPromotion.Add(-int64(states)); left <= 0 && left+int64(states) > 0 {
		l.engine.Tables.Promote(recipesOf(&l.tiers[r.tier])...)
	}
}

// rescues reports whether a board at its time limit should have the next tier instead.
func (r *rung) rescues() bool {
	return r.next != noTables && (r.cached || r.tier == noTables && r.cost <= quickTier)
}

// current returns the rung to search on, after getting whatever is due.
func (l *ladder) current(ctx context.Context) (*rung, error) {
	if r := l.rung.Load(); !r.due.Load() {
		return r, nil
	}
	l.climbing.Lock()
	defer l.climbing.Unlock()
	r := l.rung.Load()
	if !r.due.Load() {
		return r, nil
	}
	tier := r.tier
	if l.admit(r) {
		if err := l.get(ctx, &l.tiers[r.next]); err != nil {
			return nil, err
		}
		tier = r.next
	} else {
		// A tier above one that does not fit would not either.
		for higher := r.next; higher < len(l.tiers); higher++ {
			l.refused[higher] = true
		}
	}
	r = l.rungAt(tier)
	l.rung.Store(r)
	return r, nil
}

// admit reserves the next tier, and announces it if it takes a while to build.
func (l *ladder) admit(r *rung) bool {
	e, recipes := l.engine, recipesOf(&l.tiers[r.next])
	missing := slices.DeleteFunc(slices.Clone(recipes), l.isReady)
	if !e.mayBuild(missing, l.built) {
		return false
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if !e.reserve(recipes...) {
		return false
	}
	l.built += sizeOf(missing)
	if len(missing) > 0 && r.cost > quickTier {
		where := "they are not stored, since the cache is off"
		if s := e.Tables.Store; s != nil {
			where = "they are kept in " + quote.Name(s.Dir)
		}
		size := "large "
		if r.next == 0 {
			size = ""
		}
		e.Tables.Note(fmt.Sprintf("building the %s%v tables (%v), which this much work repays; %s", size, l.shape, sizeOf(recipes), where))
	}
	return true
}

func (l *ladder) get(ctx context.Context, tier *pdb.Tier) error {
	var group errgroup.Group
	if l.engine.Workers > 1 {
		group.Go(func() error { tier.Prepare(l.shape); return nil })
	}
	for _, key := range tier.Keys() {
		if _, err := l.engine.Tables.Get(ctx, key); err != nil {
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
	return built+sizeOf(recipes) <= max(maxUnasked, e.Tables.Memory)
}
