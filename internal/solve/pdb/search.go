package pdb

import (
	"errors"
	"slices"
	"sync"

	"batch/internal/fault"
	"batch/internal/puzzle"
	"batch/internal/solve/ida"
	"batch/internal/sys/mem"
)

// A board is easy as long as its fringes fit, and one worker then searches it alone.
// Once one overflows it is hard, and each round is cut into tasks for all who are idle.

const (
	// SearcherMemory is about the most that one worker's search takes.
	SearcherMemory = 12 * mem.MiB
	// maxBound is the most that a state can record.
	maxBound = 253
)

// limits change how a search goes about a board, but never its answer. All but the last count states.
type limits struct {
	maxFringe   int
	pollEvery   int
	perTask     int // of the last round's fringe, in a shared round
	enoughSplit int // for the tasks of a round in alphabetical order
	keptMoves   int // that are taken from one such round; a state has room for no more than the default
}

// defaultLimits has a fringe of 5 MiB: enough for nearly every random 4x4 board.
func defaultLimits() limits {
	return limits{maxFringe: 1 << 16, pollEvery: 1 << 14, perTask: 256, enoughSplit: 4 << 10, keptMoves: keptMoves}
}

// Searcher is one worker's room for searching.
type Searcher struct {
	groups     [groups]group
	tables     *Tables
	control    *ida.Control
	stack      []state
	last, next fringe
	unpolled   int
}

var searchers = sync.Pool{New: func() any { return new(Searcher) }}

func (t *Tables) newSearcher(control *ida.Control) *Searcher {
	s, _ := searchers.Get().(*Searcher)
	s.tables, s.control, s.unpolled = t, control, 0
	return s
}

// release reports the last states, whose poll can no longer stop anything.
func (s *Searcher) release() {
	_ = s.control.Poll(s.unpolled)
	s.tables, s.control = nil, nil
	searchers.Put(s)
}

// errHard ends the rounds that find only a length.
var errHard = errors.New("the board is hard")

// Solve returns the fewest moves of a solvable board and, if asked, the alphabetically first such path.
func (t *Tables) Solve(b puzzle.Board, wantPath bool, control *ida.Control) (moves int, path []byte, err error) {
	s := t.newSearcher(control)
	defer s.release()
	root, err := t.root(b)
	if err != nil {
		return 0, nil, err
	}
	bound, err := s.length(&root, wantPath)
	// A round in alphabetical order finds the length too, and a hard board should need only one.
	if hard := errors.Is(err, errHard); hard || err == nil && wantPath {
		path, err = s.firstPath(slices.Clone(b), bound, hard)
		return len(path), path, err
	}
	return int(bound), nil, err
}

func (s *Searcher) pollIfDue(poll func(states int) error) error {
	if s.unpolled < s.tables.limits.pollEvery {
		return nil
	}
	states := s.unpolled
	s.unpolled = 0
	return poll(states)
}

// length raises the bound until the goal is within it, or returns the bound reached with errHard.
func (s *Searcher) length(root *state, stopIfHard bool) (bound uint8, err error) {
	s.last.reset(root.left)
	s.last.states = append(s.last.states, *root)
	s.last.sort()
	s.next.overflow = false
	for bound = root.left; bound > 0; bound += 2 {
		if bound > maxBound {
			return 0, fault.ErrWrongContent
		}
		if reached, err := s.control.StartRound(int(bound)); reached || err != nil {
			return bound, err
		}
		if !s.next.overflow {
			s.next.reset(bound)
		}
		found, waiting, err := s.descend(&s.last, s.last.order, bound, s.control.Poll, true)
		switch {
		case found || err != nil:
			return bound, err
		case !s.next.overflow:
			s.last, s.next = s.next, s.last
			s.last.sort()
		case stopIfHard:
			return bound, errHard
		default:
			if found, err := s.shareRound(waiting, bound); found || err != nil {
				return bound, err
			}
		}
	}
	return 0, nil
}

// descend searches below some states of a fringe. If whileEasy is set, it leaves
// those waiting that it has not reached when the next fringe overflows.
func (s *Searcher) descend(from *fringe, waiting []uint32, bound uint8, poll func(int) error, whileEasy bool) (found bool, rest []uint32, err error) {
	s.stack = s.stack[:0]
	for {
		takesMore := !whileEasy || !s.next.overflow
		for takesMore && len(s.stack) < atOnce && len(waiting) > 0 {
			s.stack = append(s.stack, from.states[waiting[0]])
			s.stack[len(s.stack)-1].allow(bound - from.bound)
			waiting = waiting[1:]
		}
		if len(s.stack) == 0 {
			return false, waiting, nil
		}
		if s.expand(bound) >= 0 {
			return true, nil, nil
		}
		if err := s.pollIfDue(poll); err != nil {
			return false, nil, err
		}
	}
}

// shareRound searches below the waiting states of the last fringe.
func (s *Searcher) shareRound(waiting []uint32, bound uint8) (found bool, err error) {
	// The older the fringe, the more lies below each of its states.
	perTask := max(1, s.tables.limits.perTask>>(bound-s.last.bound))
	task, err := s.share(ida.AnyTask, (len(waiting)+perTask-1)/perTask, func(worker *Searcher, task int, poll func(int) error) (bool, error) {
		own := waiting[task*perTask : min(len(waiting), (task+1)*perTask)]
		found, _, err := worker.descend(&s.last, own, bound, poll, false)
		return found, err
	})
	return task >= 0, err
}

func (s *Searcher) share(order ida.Order, tasks int, run func(worker *Searcher, task int, poll func(int) error) (bool, error)) (int, error) {
	taskOf := func(worker *Searcher) ida.Task {
		worker.next.overflow = true // no fringe is kept
		return func(task int, poll func(int) error) (bool, error) { return run(worker, task, poll) }
	}
	return s.control.Share(ida.Round{Tasks: tasks, Order: order, Own: taskOf(s), NewHelper: func() (ida.Task, func()) {
		helper := s.tables.newSearcher(s.control)
		return taskOf(helper), helper.release
	}})
}

// firstPath finds the alphabetically first shortest path, which has at least bound
// moves, and moves b along it. A state has room for only the start of its path, so
// the far cheaper rest is searched again.
func (s *Searcher) firstPath(b puzzle.Board, bound uint8, hard bool) (path []byte, err error) {
	for left := bound; left > 0; {
		start, found, err := s.orderedRound(b, left, hard)
		switch {
		case err != nil:
			return nil, err
		case !found && (len(path) > 0 || left >= maxBound):
			return nil, fault.ErrWrongContent
		case !found:
			left += 2
			if _, err := s.control.StartRound(int(left)); err != nil {
				return nil, err
			}
			continue
		}
		for range min(s.tables.limits.keptMoves, int(left)) {
			path = append(path, s.tables.makeMove(b, puzzle.Move(start&3)))
			start >>= 2
			left--
		}
	}
	return path, nil
}

// makeMove changes a board, and returns the move's letter.
func (t *Tables) makeMove(b puzzle.Board, move puzzle.Move) byte {
	blank := b.Blank()
	to, _ := t.shape.Step(blank, move)
	b.Slide(blank, to)
	return move.Letter()
}

// orderedRound returns the start of the alphabetically first path of so many moves, if there is one.
func (s *Searcher) orderedRound(b puzzle.Board, bound uint8, hard bool) (start uint64, found bool, err error) {
	root, err := s.tables.root(b)
	if err != nil || root.left > bound {
		return 0, false, fault.ErrWrongContent
	}
	root.allow(bound - root.left)
	s.next.overflow = true
	if !hard {
		return s.firstBelow([]state{root}, bound, s.control.Poll)
	}

	const perTask = 4
	tops := s.split(root, bound)
	starts := make([]uint64, (len(tops)+perTask-1)/perTask)
	first, err := s.share(ida.FirstTask, len(starts), func(worker *Searcher, task int, poll func(int) error) (found bool, err error) {
		end := len(tops) - task*perTask
		starts[task], found, err = worker.firstBelow(tops[max(0, end-perTask):end], bound, poll)
		return found, err
	})
	if first < 0 {
		return 0, false, err
	}
	return starts[first], true, nil
}

// split expands a root level by level until it has many states, in the order of a stack.
func (s *Searcher) split(root state, bound uint8) []state {
	level, limits := []state{root}, s.tables.limits
	for depth := 1; depth < min(limits.keptMoves, int(bound)) && len(level) < limits.enoughSplit; depth++ {
		var deeper []state
		for some := range slices.Chunk(level, atOnce) {
			s.stack = append(s.stack[:0], some...)
			s.expand(bound)
			deeper = append(deeper, s.stack...)
		}
		level = deeper
	}
	return level
}

// firstBelow searches below a stack of states for the alphabetically first path.
func (s *Searcher) firstBelow(stack []state, bound uint8, poll func(int) error) (start uint64, found bool, err error) {
	s.stack = append(s.stack[:0], stack...)
	for len(s.stack) > 0 {
		if solved := s.expand(bound); solved >= 0 {
			// Only the states above it can lead to an earlier path.
			start, found = s.stack[solved].path, true
			s.stack = s.stack[:copy(s.stack, s.stack[solved+1:])]
		}
		if err := s.pollIfDue(poll); err != nil {
			return 0, false, err
		}
	}
	return start, found, nil
}
