package suite

import (
	"batch/internal/gen"
	"batch/internal/puzzle"
)

// closing is when a search stops looking for a shorter way to a board.
type closing int

const (
	never closing = iota
	whenExpanded
	whenFound
)

// search is A* within the ball, as people write it, with ties broken at random.
type search struct {
	ball      *puzzle.Ball
	dice      *gen.Dice
	estimates []int
	closes    closing

	runs   int32
	visits []visit  // for each board
	open   [][]node // by whole moves made plus estimate
	lowest int      // no list of open nodes below it has any
}

type node struct{ board, moves int32 }

type visit struct {
	run, moves int32
	isClosed   bool
}

func (b *boards) newSearch(estimates []int, closes closing) *search {
	// With dice of its own, it finds as many boards for one seed as for another.
	return &search{ball: b.ball, dice: gen.NewDice(0, 0), estimates: estimates, closes: closes, visits: make([]visit, len(estimates))}
}

// tieOrders is how many ways to break ties are tried on a board that fails the first.
const tieOrders = 8

// failures counts the orders of ties that lead to too long a path.
func (s *search) failures(start int32) (count int) {
	for order := range tieOrders {
		if s.run(start) > s.ball.Moves[start] {
			count++
		} else if order == 0 {
			break
		}
	}
	return count
}

// run returns the length of the path that it finds.
func (s *search) run(start int32) (moves int) {
	s.runs++
	for i := range s.open {
		s.open[i] = s.open[i][:0]
	}
	s.offer(node{board: start})
	for {
		n := s.pop()
		if n.board == 0 {
			return int(n.moves)
		}
		seen := &s.visits[n.board]
		if isOutdated := n.moves > seen.moves; isOutdated {
			continue
		}
		seen.isClosed = s.closes != never
		for _, to := range s.ball.Next[n.board] {
			if to != puzzle.Outside {
				s.offer(node{to, n.moves + 1})
			}
		}
	}
}

// offer opens a node, unless its board is closed or has a way that is as short.
func (s *search) offer(n node) {
	seen := &s.visits[n.board]
	if seen.run == s.runs && (seen.isClosed || seen.moves <= n.moves) {
		return
	}
	*seen = visit{run: s.runs, moves: n.moves, isClosed: s.closes == whenFound}
	total := int(n.moves) + s.estimates[n.board]/oneMove
	for len(s.open) <= total {
		s.open = append(s.open, nil)
	}
	s.open[total] = append(s.open[total], n)
	s.lowest = min(s.lowest, total)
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
