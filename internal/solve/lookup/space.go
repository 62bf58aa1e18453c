package lookup

import (
	"batch/internal/frontier"
	"batch/internal/puzzle"
	"batch/internal/rank"
)

// blockTiles makes a block all orders of the last nine tiles: 24 KiB.
const blockTiles = 9

// space is the graph of solvable boards: a plane of blocks for each cell of the blank.
type space struct {
	shape      puzzle.Shape
	words      int // in a block
	planeSize  int // blocks
	neighbours [][]neighbour
}

type neighbour struct {
	blank int
	odd   int
	shift *rank.Shift // nil for a sideways move
}

func newSpace(k Key) *space {
	tiles := k.Shape.Cells() - 1
	s := &space{shape: k.Shape, words: rank.Words(min(tiles, blockTiles)), neighbours: make([][]neighbour, tiles+1)}
	s.planeSize = rank.Words(tiles) / s.words
	shifts := rank.NewShifts(tiles)
	for blank := range s.neighbours {
		for move := range puzzle.Moves {
			before, ok := k.Shape.Step(blank, move)
			if !ok {
				continue
			}
			// The tile that leaves cell blank for cell before has one place less
			// in the order whenever the blank precedes it.
			n := neighbour{blank: before, odd: rank.SolvableParity(k.Shape, before, k.Blank)}
			switch move {
			case puzzle.Up:
				n.shift = shifts.Shift(blank-1, before)
			case puzzle.Down:
				n.shift = shifts.Shift(blank, before-1)
			}
			s.neighbours[blank] = append(s.neighbours[blank], n)
		}
	}
	return s
}

func (s *space) Blocks() (n, words int) { return s.shape.Cells() * s.planeSize, s.words }

func (s *space) Side(block int) int { return s.shape.Colour(block / s.planeSize) }

// sourceBlock returns the block of a plane that a move fills another from, if there is only one.
func (s *space) sourceBlock(shift *rank.Shift, part int) (source int, single bool) {
	switch {
	case shift == nil || shift.Period() <= s.words:
		return part, true
	case shift.RunWords() >= s.words:
		return shift.SourceOf(part*s.words) / s.words, true
	}
	return 0, false
}

func (s *space) Pull(dst []uint64, block int, prev *frontier.Level) (pulled bool) {
	part := block % s.planeSize
	for _, n := range s.neighbours[block/s.planeSize] {
		if source, single := s.sourceBlock(n.shift, part); single && !prev.Live[n.blank*s.planeSize+source] {
			continue
		}
		pulled = true
		plane := prev.Words[n.blank*s.planeSize*s.words:]
		if n.shift == nil {
			rank.OrWords(dst, plane[part*s.words:])
		} else {
			n.shift.Or(dst, part*s.words, plane, n.odd)
		}
	}
	return pulled
}
