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
// longer one, however they break ties. If the two are equal, they may, so a search is tried.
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
	lead := func(i int) int { return 1 + shortest[i] - longer[i] } // above 0 unless the longer path comes later
	candidates := highest(b.ball.Boards, max(b.perKind, triedCandidates), lead)
	s := b.newSearch(estimates, never)
	return highest(candidates, b.perKind, func(k int) int {
		i := b.ball.Index(candidates[k])
		if isTie := shortest[i] == longer[i]; isTie && k < triedCandidates {
			return 1 + s.failures(i)
		}
		return 1 + (shortest[i]-longer[i])*tieOrders
	})
}

const (
	triedCandidates = 400
	// triedBoards are spread over the nearest fifth of a full ball, where searches are short.
	triedBoards, triedEvery = 1500, 24
)

// closedTooEarly finds those on which an A* that never takes a board up again goes wrong most often.
func closedTooEarly(e estimate, when closing) func(*boards) []puzzle.Board {
	return func(b *boards) []puzzle.Board {
		s := b.newSearch(b.estimates(e), when)
		among := b.ball.Boards[:min(len(b.ball.Boards), triedBoards*triedEvery)]
		return highest(among, b.perKind, func(i int) int {
			if i%triedEvery != 0 {
				return 0
			}
			return s.failures(int32(i))
		})
	}
}
