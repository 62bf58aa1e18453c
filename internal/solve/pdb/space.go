package pdb

import (
	"batch/internal/frontier"
	"batch/internal/rank"
)

// eachCarry calls visit for each pair of places that a move can carry a tile between.
func eachCarry(tiles, cols int, visit func(from, to int)) {
	for from := range tiles {
		for to := max(0, from-cols+1); to < min(tiles, from+cols); to++ {
			if to != from {
				visit(from, to)
			}
		}
	}
}

// space is the graph of a pattern's states.
type space struct {
	*nodeTable
	half   int // words of each parity in a block
	shifts [maxTiles][maxTiles]*rank.Shift
}

func newSpace(nodes *nodeTable) *space {
	s := &space{nodeTable: nodes, half: rank.Words(nodes.tiles)}
	shifts := rank.NewShifts(nodes.tiles)
	eachCarry(nodes.tiles, int(nodes.cols), func(from, to int) { s.shifts[from][to] = shifts.Shift(from, to) })
	return s
}

func (s *space) Blocks() (n, words int) { return len(s.list), 2 * s.half }

func (s *space) Side(block int) int { return s.colour(s.list[block].set) }

func (s *space) Pull(dst []uint64, block int, prev *frontier.Level) (pulled bool) {
	n := s.list[block]
	// Moves can be undone, so a tile that can go there may have come from there.
	s.slides(n, func(here, there int) {
		before := n.set.move(here, there)
		source := s.at(before, here)
		if !prev.Live[source] {
			return
		}
		pulled = true
		src, from, to := prev.Words[source*len(dst):], before.below(there), n.set.below(here)
		if from == to {
			rank.OrWords(dst, src)
			return
		}
		for odd := range 2 {
			oddAfter := (odd + from + to) % 2
			s.shifts[from][to].Or(dst[oddAfter*s.half:][:s.half], 0, src[odd*s.half:], odd)
		}
	})
	return pulled
}
