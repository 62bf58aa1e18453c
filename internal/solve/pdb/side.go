package pdb

import (
	"sync/atomic"

	"batch/internal/puzzle"
	"batch/internal/solve/ida"
)

// side is the search from one end of a two-sided round. It keeps each board as two states, so
// that the usual kernels serve: one for the two views ahead, and one for the view behind.
// The state behind uses only its first view, and no bound prunes it: its spare may wrap around.
type side struct {
	direction ida.Direction
	rules     *ida.Automaton
	ahead     [2]*view // the first counts errors
	behind    *view
	root      struct{ ahead, behind state }

	budget int     // of errors; a negative one skips this side
	middle int     // the depth down to which that holds
	cost   float64 // the states that the whole budget is likely to take
}

func newSide(shape puzzle.Shape, direction ida.Direction, from puzzle.Board, ahead [2]*view, behind *view) (s *side, err error) {
	s = &side{direction: direction, rules: automatonFor(shape, direction), ahead: ahead, behind: behind, budget: -1, cost: 1}
	rule := s.rules.Start[from.Blank()]
	if s.root.ahead, err = rootIn(ahead, from, rule); err != nil {
		return nil, err
	}
	s.root.behind, err = rootIn([2]*view{behind, behind}, from, rule)
	return s, err
}

func (s *side) isSkipped() bool { return s.budget < 0 }

// lowestBound is the root's first estimate ahead, which is the higher.
func (s *side) lowestBound() int { return s.root.ahead.estimate(0) }

// pass is one search of a side.
type pass struct {
	*rounds
	*side
	bound       int
	budgetDepth int // down to which the side's budget holds
	expanded    atomic.Int64
}

// maxErrors returns what the children of a depth may have.
func (p *pass) maxErrors(depth int) int {
	if depth < p.budgetDepth {
		return p.budget
	}
	return 2 * p.bound // which no path passes
}

// A search is shared by splitting it into the boards at the top of its tree.
const (
	statesPerTop = 4 << 10 // that the side is likely to expand
	enoughTops   = 8 << 10
	topsPerTask  = 2
)

// search finds the paths that are within a side's budget, and measures its cost.
func (r *rounds) search(s *side, bound int) error {
	p := &pass{rounds: r, side: s, bound: bound, budgetDepth: s.middle}
	own := &sideSearcher{pass: p}
	tops := own.split(int(min(s.cost/statesPerTop, enoughTops)))
	err := p.share(own, (tops.len()+topsPerTask-1)/topsPerTask, func(w *sideSearcher, task int, poll func(int) error) error {
		end := tops.len() - task*topsPerTask // the alphabetically first are the last
		return w.descend(tops.slice(max(0, end-topsPerTask), end), poll)
	})
	s.cost = float64(p.expanded.Load())
	return err
}

// share runs tasks on this worker and on any that are idle.
func (p *pass) share(own *sideSearcher, tasks int, run func(w *sideSearcher, task int, poll func(int) error) error) error {
	if err := own.report(p.control.Poll); err != nil {
		return err
	}
	taskOf := func(w *sideSearcher) ida.Task {
		return func(task int, poll func(int) error) (bool, error) {
			err := run(w, task, poll)
			return p.isSettled(), err
		}
	}
	_, err := p.control.Share(ida.Round{Tasks: tasks, Order: ida.AnyTask, Own: taskOf(own), NewHelper: func() (ida.Task, func()) {
		return taskOf(&sideSearcher{pass: p}), func() {}
	}})
	return err
}
