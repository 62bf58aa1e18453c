package beam

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"batch/internal/puzzle"
	"batch/internal/solve/ida"
	"batch/internal/sys/mem"
)

const (
	// seenPerBoard sizes the table of boards already met, which forgets the oldest.
	seenPerBoard = 8
	// scoreSpread is more than the scores of one level's useful boards differ by.
	scoreSpread = 1 << 10
)

// child is a board, as a move from one of the level before.
type child struct {
	slot, check uint32 // its hash
	parent      uint32
	score       uint16
	to          uint8 // where the blank goes
	move        puzzle.Move
}

// search is a beam search, with its buffers.
type search struct {
	width       int
	weights     Weights
	pieceBoards int // of a level, that a worker takes at once
	patience    int // levels without a better score, after which a beam is lost
	pool        *ida.Pool
	onLevel     func() // if set, is called when level holds the boards of the next depth
	expanded    int64

	scorers        map[scorerKey]*scorer
	*scorer        // of this run
	stride         int
	level, earlier []uint8   // boards
	kept           []child   // the level to come
	children       [][]child // of each piece of the level
	seen           []uint32
	// trail has, for each board of each level, the moves to its children that were kept.
	trail [][]puzzle.MoveSet
}

func newSearch(width int, pool *ida.Pool) search {
	return search{width: width, weights: DefaultWeights(), pieceBoards: 2048, patience: 60, pool: pool}
}

type scorerKey struct {
	shape puzzle.Shape
	blank int
}

func maxLevels(shape puzzle.Shape) int { return shape.Cells() * (shape.Rows + shape.Cols) }

// maxKept allows for a cut that is made from a sample.
func maxKept(width int) int { return width + width/8 }

func searchMemory(shape puzzle.Shape, width int) mem.Size {
	const childBytes, childrenEach, scorersBytes = 16, 4, 4 * mem.MiB
	each := 2*(shape.Cells()+1) + childBytes*(1+childrenEach) + 2*4*seenPerBoard + maxLevels(shape)
	return mem.Size(maxKept(width))*mem.Size(each) + scorersBytes
}

// run returns the blank's way to the goal, or to the best board that it found.
func (s *search) run(ctx context.Context, shape puzzle.Shape, start, goal puzzle.Board) ([]uint8, error) {
	s.reset(shape, start, goal)
	best, bestDepth, bestIndex := uint16(math.MaxUint16), 0, 0
	for depth := 0; len(s.kept) > 0 && depth <= min(bestDepth+s.patience, maxLevels(shape)); depth++ {
		lowest := s.kept[0].score
		for i := range s.kept {
			lowest = min(lowest, s.kept[i].score)
		}
		if lowest < best {
			best, bestDepth = lowest, depth
			bestIndex = slices.IndexFunc(s.kept, func(c child) bool { return c.score == lowest })
		}
		if best == 0 {
			break
		}
		if err := s.expandLevel(ctx); err != nil {
			return nil, err
		}
		if s.onLevel != nil {
			s.onLevel()
		}
		s.keepBest(depth, lowest)
	}
	return s.routeTo(start.Blank(), bestDepth, bestIndex), nil
}

func (s *search) reset(shape puzzle.Shape, start, goal puzzle.Board) {
	key := scorerKey{shape, goal.Blank()}
	if s.scorers == nil {
		s.scorers = map[scorerKey]*scorer{}
		s.seen = make([]uint32, 1<<bits.Len(uint(seenPerBoard*s.width)))
	}
	if s.scorers[key] == nil {
		s.scorers[key] = newScorer(shape, goal, s.weights)
	}
	clear(s.seen)
	s.scorer, s.stride = s.scorers[key], len(start)+1
	// The start is its own child, by a move that goes nowhere.
	s.level = append(append(s.level[:0], start...), 0)
	score, hash := s.whole(start)
	s.kept = append(s.kept[:0], child{slot: uint32(hash), check: uint32(hash >> 32), score: uint16(score), to: uint8(start.Blank()), move: noMove})
}

const noMove = puzzle.Moves

// expandLevel makes the boards that were kept, and scores their children.
func (s *search) expandLevel(ctx context.Context) error {
	s.earlier, s.level = s.level, s.earlier
	if size := len(s.kept) * s.stride; cap(s.level) < size {
		s.level = make([]uint8, size, max(size, min(16*len(s.kept), maxKept(s.width))*s.stride))
	} else {
		s.level = s.level[:size]
	}
	pieces := (len(s.kept) + s.pieceBoards - 1) / s.pieceBoards
	s.children = slices.Grow(s.children[:cap(s.children)], max(0, pieces-cap(s.children)))[:pieces]
	s.expanded += int64(len(s.kept))
	return s.pool.Each(pieces, func(piece int) error {
		s.expandPiece(piece)
		return ctx.Err()
	})
}

func (s *search) expandPiece(piece int) {
	first, stride := piece*s.pieceBoards, s.stride
	kept := s.kept[first:min(first+s.pieceBoards, len(s.kept))]
	children := slices.Grow(s.children[piece][:0], len(kept)*int(puzzle.Moves))
	// All boards are made first, so that no load below waits for a store.
	for i := range kept {
		c := &kept[i]
		b := s.level[(first+i)*stride:][:stride]
		copy(b, s.earlier[int(c.parent)*stride:][:stride])
		puzzle.Board(b).Slide(int(s.cameFrom(c)), int(c.to))
	}
	for i := range kept {
		c := &kept[i]
		b, steps := s.level[(first+i)*stride:][:stride], s.steps[c.to]
		for j := range steps {
			st := &steps[j]
			if st.move.Reverse() == c.move {
				continue
			}
			score, hash := s.change(b, c.to, st)
			children = append(children, child{
				slot: c.slot ^ uint32(hash), check: c.check ^ uint32(hash>>32),
				parent: uint32(first + i), score: c.score + uint16(score), to: st.to, move: st.move,
			})
		}
	}
	s.children[piece] = children
}

// cameFrom returns the cell that a child's blank has left.
func (s *search) cameFrom(c *child) uint8 { return c.to - s.offsets[c.move] }

// keepBest cuts the children to the beam's width, and drops those that were met before.
func (s *search) keepBest(depth int, lowestParent uint16) {
	if depth == len(s.trail) {
		s.trail = append(s.trail, nil)
	}
	parents := len(s.kept)
	moves := slices.Grow(s.trail[depth][:0], parents)[:parents]
	clear(moves)
	s.trail[depth] = moves

	cut, slotMask := s.cut(lowestParent), uint32(len(s.seen)-1)
	kept := slices.Grow(s.kept[:0], min(parents*int(puzzle.Moves), maxKept(s.width)))
	for _, children := range s.children {
		// Neither loop branches on its data, so the second overlaps its cache misses.
		good := 0
		for i := range children {
			c := children[i]
			children[good] = c
			good += int(bit(c.rank() < cut))
		}
		good = min(good, maxKept(s.width)-len(kept))
		fresh := 0
		for _, c := range children[:good] {
			seen := &s.seen[c.slot&slotMask]
			children[fresh] = c
			fresh += int(bit(*seen != c.check))
			*seen = c.check
		}
		for _, c := range children[:fresh] {
			moves[c.parent] = moves[c.parent].With(c.move)
		}
		kept = append(kept, children[:fresh]...)
	}
	s.kept = kept
}

// rank orders children by score, and those that tie by their hash.
func (c *child) rank() uint32 { return uint32(c.score)<<16 | c.check>>16 }

// cut returns the rank that about as many children are below as the beam is wide.
func (s *search) cut(lowestParent uint16) uint32 {
	var counts [scoreSpread]int
	base := max(0, int(lowestParent)-scoreSpread/4)
	every := min(16, 1+s.width/s.pieceBoards)
	for _, children := range s.children {
		for i := 0; i < len(children); i += every {
			counts[max(0, min(int(children[i].score)-base, scoreSpread-1))] += every
		}
	}
	room := s.width
	for above, count := range counts {
		if count > room {
			return uint32(base+above)<<16 | uint32(room<<16/count)
		}
		room -= count
	}
	return math.MaxUint32
}

// routeTo follows the trail back from a board. Children are in the order of their parents and moves.
func (s *search) routeTo(blank, depth, index int) []uint8 {
	path := make([]puzzle.Move, depth)
	for level, sets := range slices.Backward(s.trail[:depth]) {
		parent := 0
		for ; index >= bits.OnesCount8(uint8(sets[parent])); parent++ {
			index -= bits.OnesCount8(uint8(sets[parent]))
		}
		set := uint8(sets[parent])
		for range index {
			set &= set - 1 // drops the lowest move
		}
		path[level], index = puzzle.Move(bits.TrailingZeros8(set)), parent
	}
	route := make([]uint8, depth)
	for i, move := range path {
		blank, _ = s.shape.Step(blank, move)
		route[i] = uint8(blank)
	}
	return route
}
