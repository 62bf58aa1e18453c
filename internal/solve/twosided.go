package solve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"batch/internal/puzzle"
	"batch/internal/solve/cache"
	"batch/internal/solve/ida"
	"batch/internal/solve/pdb"
	"batch/internal/sys/mem"
)

// A hard board is searched from both ends, as soon as the work on such boards has paid
// for the tables toward its start. If memory is short, the search from one end goes on.

// errTwoSided interrupts a search that will finish sooner from both ends.
var errTwoSided = errors.New("the search from both ends is due")

// How many times harder a board must be before two sides are the faster.
const (
	// The first path takes most of the last round from both ends, but little of it from one.
	pathFactor = 8
	// The tables toward the start are of an earlier tier.
	weakerTablesFactor = 32
)

// bothEnds is one board's way to the two-sided search.
type bothEnds struct {
	*watch
	tier int
	// statesBeforeRound is what the board had taken, with any tables, when its current round began.
	statesBeforeRound int64

	// The rest needs the engine's mutex.
	toStart           pdb.StartPlans
	areWeaker         bool
	recipes           []cache.Recipe // of those plans
	admitted, refused bool
	announced         []cache.Recipe // that this board has paid for, if they take a while to build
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
		b.statesBeforeRound = b.states.Load()
		upper := control.OnBound(lower)
		if upper == lower {
			b.statesBeforeRound = 0 // the search is over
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
	e, t := b.engine, b.tierSet
	hardStates := e.hardStates
	if b.want.Path {
		hardStates *= pathFactor
	}
	if b.statesBeforeRound < hardStates {
		return false
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if b.admitted || b.refused {
		return b.admitted
	}
	if b.recipes == nil {
		b.plan()
	}
	if b.areWeaker && b.statesBeforeRound < weakerTablesFactor*hardStates {
		return false
	}
	t.hardWork += time.Duration(states) * searchedState
	if cost := b.cost(); cost <= t.hardWork {
		b.admitted = b.admit(cost)
		b.refused = !b.admitted
	}
	return b.admitted
}

func (b *bothEnds) plan() {
	b.toStart, b.areWeaker = pdb.PlansToward(b.problem.Shape, b.board, b.tiers[:b.tier+1])
	for _, key := range b.toStart.Keys() {
		b.recipes = append(b.recipes, key)
	}
}

// cost returns that of building the tables that no board has paid for.
func (b *bothEnds) cost() (cost time.Duration) {
	for _, key := range b.toStart.Keys() {
		if !b.tierSet.isPaidFor(key) {
			cost += time.Duration(key.RoughStates()) * b.engine.startTableState
		}
	}
	return cost
}

func (b *bothEnds) setup() pdb.Setup { return pdb.SetupFor(b.problem.Shape, ida.Backward) }

// admit reserves the tables, and pays for them.
func (b *bothEnds) admit(cost time.Duration) bool {
	t := b.tierSet
	var setup mem.Size
	if !t.isSetUpBackward.Load() {
		setup = b.setup().Memory
	}
	missing, endSetup, ok := t.reserve(b.recipes, setup)
	if !ok {
		return false
	}
	b.endSetup = endSetup
	t.hardWork -= cost
	if cost > quickTier {
		b.announced = missing
	}
	return true
}

func (b *bothEnds) solver(ctx context.Context, oneSided *pdb.Tables) (*pdb.TwoSided, error) {
	// Not when they are admitted, since the one-sided search may finish just then.
	if len(b.announced) > 0 {
		b.engine.noteBuild(fmt.Sprintf("%v tables toward a board's start", b.problem.Shape), sizeOf(b.announced))
	}
	b.setup().Prepare()
	b.tierSet.isSetUpBackward.Store(true)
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
	toGoal := tiers[tier].Keys()
	for blank := range shape.Cells() {
		plans, _ := pdb.PlansToward(shape, shape.Ordered(blank), tiers)
		for _, key := range plans.Keys() {
			if !slices.Contains(toGoal, key) && !slices.Contains(recipes, cache.Recipe(key)) {
				recipes = append(recipes, key)
			}
		}
	}
	return recipes
}
