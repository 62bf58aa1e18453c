package suite

import (
	"math"
	"slices"

	"batch/internal/puzzle"
)

// This file finds the boards of the ball on which a faulty search returns too long a path.

func overestimatedBy(e estimate) func(*boards) []puzzle.Board {
	return func(b *boards) []puzzle.Board { return b.overestimated(b.estimates(e)) }
}

// overestimated returns those on which A* and IDA* are surest to go wrong with an estimate that may be too high.
//
// Both take paths in the order of their bottleneck: the highest sum of moves made and estimate
// along the way. If a longer path has a lower bottleneck than every shortest one, they return a
// longer one, however they break ties. If the two are equal, they may.
func (b *boards) overestimated(estimates []int) []puzzle.Board {
	const none = math.MaxInt / 2
	next := b.ball.Next
	shortest := slices.Repeat([]int{none}, len(next))
	longer := slices.Clone(shortest) // by two moves
	shortest[0] = 0
	// The ball has the nearest first, so a move toward the goal lowers the index.
	for i := range next {
		for _, to := range next[i] {
			if to != puzzle.Outside && int(to) < i {
				shortest[i] = min(shortest[i], max(estimates[i], oneMove+shortest[to]))
			}
		}
	}
	for i := 1; i < len(next); i++ {
		for _, to := range next[i] {
			switch {
			case to == puzzle.Outside:
			case int(to) < i:
				longer[i] = min(longer[i], max(estimates[i], oneMove+longer[to]))
			default:
				for _, then := range next[to] {
					if isOnward := then != puzzle.Outside && then < to && int(then) != i; isOnward {
						longer[i] = min(longer[i], max(estimates[i], oneMove+estimates[to], 2*oneMove+shortest[then]))
					}
				}
			}
		}
	}
	return highest(b.ball.Boards, b.perKind, func(i int) int {
		margin := shortest[i] - longer[i]
		return margin + 1 // so that equal ones count
	})
}

const (
	// tieOrders is how many ways to break ties are tried on a board that fails the first.
	tieOrders = 8
	// triedBoards are spread over the nearest fifth of a full ball, where searches are short.
	triedBoards, triedEvery = 1500, 24
)

// closing is when a search takes a board to be done with.
type closing bool

const whenFound, whenExpanded closing = true, false

// closedTooEarly finds those on which an A* that never takes a board up again goes wrong.
func closedTooEarly(e estimate, when closing) func(*boards) []puzzle.Board {
	return func(b *boards) []puzzle.Board {
		s := &search{boards: b, estimates: b.estimates(e), closes: when, closedIn: make([]int32, len(b.measured))}
		return s.failures()
	}
}

// failures returns first the boards that it fails under the most orders of ties.
func (s *search) failures() []puzzle.Board {
	among := s.ball.Boards[:min(len(s.ball.Boards), triedBoards*triedEvery)]
	return highest(among, s.perKind, func(i int) (failures int) {
		if i%triedEvery != 0 {
			return 0
		}
		for order := range tieOrders {
			if s.run(int32(i)) > s.ball.Moves[i] {
				failures++
			} else if order == 0 {
				break
			}
		}
		return failures
	})
}

// search is that A*, with ties broken at random.
type search struct {
	*boards
	estimates []int
	closes    closing

	runs     int32
	closedIn []int32  // the last run that has closed each board
	open     [][]node // by moves made plus estimate
	lowest   int      // no list of open nodes below it has any
}

type node struct{ board, moves int32 }

// run returns the length of the path that it finds.
func (s *search) run(start int32) (moves int) {
	s.runs++
	for i := range s.open {
		s.open[i] = s.open[i][:0]
	}
	s.push(node{board: start})
	for {
		n := s.pop()
		if n.board == 0 {
			return int(n.moves)
		}
		if s.closes == whenExpanded && s.closedIn[n.board] == s.runs {
			continue
		}
		s.closedIn[n.board] = s.runs
		for _, to := range s.ball.Next[n.board] {
			if to != puzzle.Outside && s.closedIn[to] != s.runs {
				s.push(node{to, n.moves + 1})
			}
		}
	}
}

func (s *search) push(n node) {
	if s.closes == whenFound {
		s.closedIn[n.board] = s.runs
	}
	total := int(n.moves) + s.estimates[n.board]/oneMove
	for len(s.open) <= total {
		s.open = append(s.open, nil)
	}
	s.open[total], s.lowest = append(s.open[total], n), min(s.lowest, total)
}

// pop always finds a node, since the ball is connected.
func (s *search) pop() node {
	for len(s.open[s.lowest]) == 0 {
		s.lowest++
	}
	tied := s.open[s.lowest]
	chosen, last := s.dice.Below(len(tied)), len(tied)-1
	tied[chosen], tied[last] = tied[last], tied[chosen]
	s.open[s.lowest] = tied[:last]
	return tied[last]
}
