package solve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"batch/internal/puzzle"
	"batch/internal/solve/cache"
	"batch/internal/solve/ida"
	"batch/internal/solve/pdb"
)

// A hard board is searched from both ends, as soon as the work on such boards has paid
// for the tables toward its start. If memory is short, the search from one end goes on.

// errTwoSided interrupts a search that will finish sooner from both ends.
var errTwoSided = errors.New("the search from both ends is due")

// weakerTables is how many times harder a board must be if the tables toward its start are of an earlier tier.
const weakerTables = 32

// bothEnds is one board's way to the two-sided search.
type bothEnds struct {
	*watch
	tier int
	// beforeRound is the states that the board had taken when its current round began.
	beforeRound int64

	deciding          sync.Mutex
	toStart           pdb.StartPlans
	areWeaker         bool
	recipes           []cache.Recipe // of those plans
	cost              time.Duration  // of building them
	admitted, refused bool
	missing           []cache.Recipe // when the search was admitted
	// endSetup gives back what admitting the search has set aside beside the tables.
	endSetup func()
}

// runUntilHard runs the one-sided search, and the two-sided one in its place once that is due.
func (w *watch) runUntilHard(ctx context.Context, tier int, tables *pdb.Tables, control ida.Control) (Result, error) {
	b := &bothEnds{watch: w, tier: tier, endSetup: func() {}}
	defer func() { b.endSetup() }()
	if !b.isDue(0) {
		if r, err := w.run(tables, b.untilDue(control)); !errors.Is(err, errTwoSided) {
			return r, err
		}
	}
	solver, err := b.solver(ctx, tables)
	if err != nil {
		return Result{}, err
	}
	// It has better beams of its own.
	control.OnBound = func(lower int) int {
		w.prove(lower)
		return w.upper.moves
	}
	return w.run(solver, &control)
}

// untilDue returns a control that stops a search with errTwoSided. Only whole rounds make a
// board hard: the next is then sure to be large, and little of it is lost.
func (b *bothEnds) untilDue(control ida.Control) *ida.Control {
	watched := control
	watched.OnBound = func(lower int) int {
		b.beforeRound = b.states.Load()
		upper := control.OnBound(lower)
		if upper == lower {
			b.beforeRound = 0 // the search is over
		}
		return upper
	}
	watched.Poll = func(states int) error {
		err := control.Poll(states)
		if err == nil && b.isDue(states) {
			return errTwoSided
		}
		return err
	}
	return &watched
}

// isDue counts some states of the one-sided search, and reports whether that should end.
func (b *bothEnds) isDue(states int) bool {
	if b.beforeRound < b.engine.hardStates {
		return false
	}
	b.deciding.Lock()
	defer b.deciding.Unlock()
	if b.admitted || b.refused {
		return b.admitted
	}
	if b.recipes == nil {
		b.plan()
	}
	if b.areWeaker && b.beforeRound < weakerTables*b.engine.hardStates {
		return false
	}
	if b.tierSet.hardWork.Add(int64(states)*int64(searchedState)) < int64(b.cost) {
		return false
	}
	b.admitted = b.admit()
	b.refused = !b.admitted
	return b.admitted
}

func (b *bothEnds) plan() {
	b.toStart, b.areWeaker = pdb.PlansToward(b.problem.Shape, b.board, b.tiers[:b.tier+1])
	for _, key := range b.toStart.Keys() {
		b.recipes = append(b.recipes, key)
		if !b.engine.isReady(key) {
			b.cost += time.Duration(key.RoughStates()) * b.engine.startTableState
		}
	}
}

func (b *bothEnds) setup() pdb.Setup { return pdb.SetupFor(b.problem.Shape, ida.Backward) }

// admit reserves the tables.
func (b *bothEnds) admit() bool {
	e, t := b.engine, b.tierSet
	e.mutex.Lock()
	defer e.mutex.Unlock()
	missing, endSetup, ok := t.reserve(b.recipes, b.setup().Memory)
	if !ok {
		return false
	}
	b.missing, b.endSetup = missing, endSetup
	t.hardWork.Add(-int64(b.cost))
	return true
}

func (b *bothEnds) solver(ctx context.Context, oneSided *pdb.Tables) (*pdb.TwoSided, error) {
	// Not when it is admitted, since the one-sided search may finish just then.
	if len(b.missing) > 0 && b.cost > quickTier {
		b.engine.noteBuild(fmt.Sprintf("%v tables toward a board's start", b.problem.Shape), sizeOf(b.missing))
	}
	b.setup().Prepare()
	b.endSetup()
	words, err := b.engine.databases(ctx, b.toStart.Keys())
	if err != nil {
		return nil, err
	}
	b.engine.Tables.Promote(b.recipes...)
	return oneSided.TwoSided(b.problem.Goal, b.toStart, words), nil
}

// tablesTowardStarts returns all that boards may need beside those of a goal's tier.
func (e *Engine) tablesTowardStarts(shape puzzle.Shape, goal puzzle.Board, tier int) (recipes []cache.Recipe) {
	if shape.Cells() < e.twoSidedCells {
		return nil
	}
	tiers := pdb.Tiers(shape, goal)[:tier+1]
	var all pdb.StartPlans
	for blank := range shape.Cells() {
		plans, _ := pdb.PlansToward(shape, shape.Ordered(blank), tiers)
		all = pdb.StartPlans{append(all[0], plans[0]...), append(all[1], plans[1]...)}
	}
	for _, key := range all.Keys() {
		if !slices.Contains(tiers[tier].Keys(), key) {
			recipes = append(recipes, key)
		}
	}
	return recipes
}
