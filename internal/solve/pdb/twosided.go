package pdb

import (
	"cmp"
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
	toStart [2][]view // of which a search takes one of each
}

// TwoSided joins the tables toward a goal to the plans toward a start, and the words of their keys.
func (t *Tables) TwoSided(goal puzzle.Board, toStart StartPlans, words map[Key][]uint64) *TwoSided {
	two := &TwoSided{tables: t, goal: goal}
	for partition, plans := range toStart {
		for _, plan := range plans {
			two.toStart[partition] = append(two.toStart[partition], plan.view(t.shape, words))
		}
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
		reached, err := control.StartRound(bound)
		if err != nil {
			return 0, nil, err
		}
		if reached && !wantPath {
			return bound, nil, nil
		}
		r.raiseBudgets(bound)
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
	toGoal, err := highestOfEach([2][]view{t.tables.views[:1], t.tables.views[1:]}, start)
	if err != nil {
		return nil, err
	}
	toStart, err := highestOfEach(t.toStart, t.goal)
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

// highestOfEach returns the view of each list that estimates a board highest. The higher
// of the two comes first: it counts the errors, and leaves a path the fewest.
func highestOfEach(lists [2][]view, b puzzle.Board) (best [2]*view, err error) {
	var highest [2]uint8
	for list, views := range lists {
		for i := range views {
			_, estimate, err := views[i].partsOf(b)
			if err != nil {
				return best, err
			}
			if i == 0 || estimate > highest[list] {
				best[list], highest[list] = &views[i], estimate
			}
		}
	}
	if highest[1] > highest[0] {
		slices.Reverse(best[:])
	}
	return best, nil
}

// pathErrors returns those of every path of so many moves.
func (r *rounds) pathErrors(moves int) int {
	return (2*moves - r.forward.lowestBound() - r.backward.lowestBound()) / 2
}

// raiseBudgets goes on until they are one short of a path's errors, each time for the cheaper side.
func (r *rounds) raiseBudgets(bound int) {
	const growth = 4 // about what one more error multiplies a side's states by
	for r.forward.budget+r.backward.budget < r.pathErrors(bound)-1 {
		cheaper := r.forward
		if r.backward.cost < cheaper.cost {
			cheaper = r.backward
		}
		cheaper.budget++
		cheaper.cost *= growth
	}
	r.forward.middle = bound / 2
	r.backward.middle = bound - r.forward.middle
}

// run searches for the paths of so many moves. There must be no shorter one.
func (r *rounds) run(bound int) error {
	// For the first path the forward side comes last, since it can leave out what is later than a known path.
	sides := []*side{r.backward, r.forward}
	sides = slices.DeleteFunc(sides, (*side).isSkipped)
	if !r.wantFirst {
		slices.SortStableFunc(sides, func(a, b *side) int { return cmp.Compare(a.cost, b.cost) })
		for _, s := range sides {
			if err := r.beam(s, bound); err != nil || r.isSettled() {
				return err
			}
		}
	}
	for _, s := range sides {
		if err := r.search(s, bound); err != nil || r.isSettled() {
			return err
		}
	}
	return nil
}

// isSettled reports whether a path is known, and any will do.
func (r *rounds) isSettled() bool { return !r.wantFirst && r.first.get() != noPath }
