package pdb

import (
	"slices"

	"batch/internal/fault"
	"batch/internal/puzzle"
	"batch/internal/solve/ida"
)

// A two-sided round is two searches, one from each end. Each has an estimate ahead, to the
// other end, and one behind, to its own. A move is an error if it raises the first, and
// another if it lowers the second. Undone from the other end it has the same errors, and
// all paths of one length have the same number. So each side gets about half of them as its
// budget, which holds down to a middle depth. docs/design.md shows that this misses no path.

// TwoSided has the tables for one board.
type TwoSided struct {
	tables  *Tables
	goal    puzzle.Board
	toStart []view
	// growth is about what one more error multiplies a side's states by.
	growth float64
	// middle returns the depth from the start, 0 to bound, at which the two budgets meet.
	middle func(bound int) int
	// A side is split into a state for every statesPerTop that it is likely to expand.
	statesPerTop float64
}

// TwoSided joins the tables toward a goal to the plans toward a start, and the words of their keys.
func (t *Tables) TwoSided(goal puzzle.Board, toStart []Plan, words map[Key][]uint64) *TwoSided {
	two := &TwoSided{tables: t, goal: goal, growth: 4, middle: func(bound int) int { return bound / 2 }, statesPerTop: 4 << 10}
	for _, plan := range toStart {
		two.toStart = append(two.toStart, plan.view(t.shape, words))
	}
	return two
}

// Solve is Tables.Solve, for the start that the plans were for.
func (t *TwoSided) Solve(start puzzle.Board, wantPath bool, control *ida.Control) (moves int, path []byte, err error) {
	r, err := t.newRounds(start, wantPath, control)
	if err != nil {
		return 0, nil, err
	}
	for bound := max(r.forward.lowestBound(), r.backward.lowestBound()); bound <= maxBound; bound += 2 {
		if reached, err := control.StartRound(bound); reached && !wantPath || err != nil {
			return bound, nil, err
		}
		if err := r.run(bound); err != nil {
			return 0, nil, err
		}
		if first := r.first.get(); first != noPath {
			if wantPath {
				path, err = t.complete(slices.Clone(start), first, bound, control)
			}
			return bound, path, err
		}
	}
	return 0, nil, fault.ErrWrongContent
}

// complete returns the first path of so many moves, given its prefix. The rest is far cheaper to find.
func (t *TwoSided) complete(b puzzle.Board, first prefix, moves int, control *ida.Control) (path []byte, err error) {
	for i := range min(moves, keptMoves) {
		path = append(path, t.tables.makeMove(b, first.move(i)))
	}
	s := t.tables.newSearcher(control)
	defer s.release()
	rest, err := s.firstPath(b, uint8(moves-len(path)), true)
	if err == nil && len(path)+len(rest) != moves {
		err = fault.ErrWrongContent
	}
	return append(path, rest...), err
}

// rounds is the two-sided search of one board.
type rounds struct {
	*TwoSided
	forward, backward *side
	control           *ida.Control
	wantFirst         bool // or else any path will do
	first             earliest
}

func (t *TwoSided) newRounds(start puzzle.Board, wantFirst bool, control *ida.Control) (*rounds, error) {
	toGoal, err := twoHighest(t.tables.views[:], start)
	if err != nil {
		return nil, err
	}
	toStart, err := twoHighest(t.toStart, t.goal)
	if err != nil {
		return nil, err
	}
	r := &rounds{TwoSided: t, control: control, wantFirst: wantFirst}
	if r.forward, err = newSide(t.tables.shape, ida.Forward, start, toGoal, toStart[0]); err != nil {
		return nil, err
	}
	r.backward, err = newSide(t.tables.shape, ida.Backward, t.goal, toStart, toGoal[0])
	return r, err
}

// twoHighest returns the views that estimate a board highest. The first
// counts the errors, of which it leaves a path the fewest. A lone view serves as both.
func twoHighest(views []view, b puzzle.Board) (best [2]*view, err error) {
	all, estimates := make([]*view, len(views)), map[*view]uint8{}
	for i := range views {
		all[i] = &views[i]
		if _, estimates[all[i]], err = all[i].partsOf(b); err != nil {
			return best, err
		}
	}
	slices.SortStableFunc(all, func(a, b *view) int { return int(estimates[b]) - int(estimates[a]) })
	return [2]*view{all[0], all[min(1, len(all)-1)]}, nil
}

// divide raises the budgets until they are one short of a path's errors, each time that of the cheaper side.
func (r *rounds) divide(bound int) {
	pathErrors := (2*bound - r.forward.lowestBound() - r.backward.lowestBound()) / 2
	for r.forward.budget+r.backward.budget < pathErrors-1 {
		cheaper := r.forward
		if r.backward.cost < cheaper.cost {
			cheaper = r.backward
		}
		cheaper.budget++
		cheaper.cost *= r.growth
	}
	r.forward.middle = r.middle(bound)
	r.backward.middle = bound - r.forward.middle
}

// run searches for the paths of so many moves. There must be no shorter one.
func (r *rounds) run(bound int) error {
	r.divide(bound)
	// The forward side comes last, since it can leave out what is later than a known path.
	sides := slices.DeleteFunc([]*side{r.backward, r.forward}, func(s *side) bool { return s.budget < 0 })
	if !r.wantFirst {
		for _, s := range sides {
			if _, err := r.search(s, bound, s.evenBudget); err != nil || r.isSettled() {
				return err
			}
		}
	}
	for _, s := range sides {
		states, err := r.search(s, bound, s.wholeBudget)
		if err != nil || r.isSettled() {
			return err
		}
		s.cost = float64(states)
	}
	return nil
}

// isSettled reports whether a path is known, and any will do.
func (r *rounds) isSettled() bool { return !r.wantFirst && r.first.get() != noPath }
