package ida

import (
	"slices"

	"batch/internal/puzzle"
)

// limits change how a search goes about a board, but never its answer.
type limits struct {
	pollEvery   int // boards
	hardPolls   int // after so many, a board is hard and its rounds are shared
	enoughTasks int // for a shared round
}

func defaultLimits() limits { return limits{pollEvery: 1 << 13, hardPolls: 8, enoughTasks: 2 << 10} }

// Solve returns the alphabetically first shortest path of a solvable board. If
// only its length is wanted, a path that control knows of may spare the last round.
func (s *Manhattan) Solve(b puzzle.Board, wantPath bool, control *Control) (moves int, path []byte, err error) {
	defer s.report(control)
	polls := 0
	counting := func(boards int) error {
		polls++
		return control.Poll(boards)
	}
	for bound := s.Estimate(b); ; bound += 2 {
		if reached, err := control.StartRound(bound); reached && !wantPath || err != nil {
			return bound, nil, err
		}
		var found bool
		if polls < s.limits.hardPolls {
			path, found, err = s.below(b, nil, bound, counting)
		} else {
			path, found, err = s.shareRound(b, bound, control)
		}
		if found || err != nil {
			return bound, path, err
		}
	}
}

// report tells of the last boards, whose poll can no longer stop anything.
func (s *Manhattan) report(control *Control) {
	_ = control.Poll(s.limits.pollEvery - s.untilPoll)
	s.untilPoll = s.limits.pollEvery
}

// start sets the searcher on the board after some moves, and returns its estimate and the move that would undo the last.
func (s *Manhattan) start(b puzzle.Board, moves []puzzle.Move) (estimate int, back puzzle.Move) {
	s.board, back = append(s.board[:0], b...), puzzle.Moves
	blank := b.Blank()
	for _, move := range moves {
		to := int(s.next[blank][move])
		s.board.Slide(blank, to)
		blank, back = to, move.Reverse()
	}
	return s.Estimate(s.board), back
}

// below searches for the first path within a bound that starts with some moves.
func (s *Manhattan) below(b puzzle.Board, moves []puzzle.Move, bound int, poll func(int) error) (path []byte, found bool, err error) {
	estimate, back := s.start(b, moves)
	s.path, s.poll, s.err = s.path[:0], poll, nil
	if !s.reaches(s.board.Blank(), back, estimate, bound-len(moves)) {
		return nil, false, s.err
	}
	for _, move := range slices.Backward(moves) {
		s.path = append(s.path, move.Letter())
	}
	slices.Reverse(s.path)
	return slices.Clone(s.path), true, nil
}

func (s *Manhattan) shareRound(b puzzle.Board, bound int, control *Control) (path []byte, found bool, err error) {
	starts := s.split(b, bound)
	paths := make([][]byte, len(starts))
	taskOf := func(worker *Manhattan) Task {
		return func(task int, poll func(int) error) (found bool, err error) {
			paths[task], found, err = worker.below(b, starts[task], bound, poll)
			return found, err
		}
	}
	first, err := control.Share(Round{Tasks: len(starts), Order: FirstTask, Own: taskOf(s), NewHelper: func() (Task, func()) {
		helper := newManhattan(s.shape, s.goal, s.limits)
		return taskOf(helper), func() { helper.report(control) }
	}})
	if first < 0 {
		return nil, false, err
	}
	return paths[first], true, nil
}

// split lists, in alphabetical order, many starts of a path that are all within a bound.
func (s *Manhattan) split(b puzzle.Board, bound int) [][]puzzle.Move {
	starts := [][]puzzle.Move{nil}
	for length := 1; length < bound && len(starts) < s.limits.enoughTasks; length++ {
		var longer [][]puzzle.Move
		for _, start := range starts {
			_, back := s.start(b, start)
			blank := s.board.Blank()
			for move := range puzzle.Moves {
				if s.next[blank][move] == puzzle.NoCell || move == back {
					continue
				}
				next := append(slices.Clone(start), move)
				if estimate, _ := s.start(b, next); length+estimate <= bound {
					longer = append(longer, next)
				}
			}
		}
		starts = longer
	}
	return starts
}
