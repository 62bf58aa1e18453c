package pattern

import (
	"slices"

	"batch/internal/puzzle"
	"batch/internal/simd"
)

// A plain depth-first search spends its time waiting for one table entry and
// mispredicting one branch after another. This one takes many states off the top
// of its stack at once and runs each stage as a loop without branches, so that
// their cache misses overlap. Children replace their parents in order, which
// keeps the stack sorted with the alphabetically first path on top.

var expandAtOnce = 32

const (
	keptMoves = 16
	pollEvery = 1 << 14 // states
)

// child is a move from one of the states being expanded, and what each view makes of it.
type child struct {
	move      uint32 // as in a rule, with the parent's number in the top byte
	index     uint32 // in the database last probed
	parts     [2]part
	estimates [2]uint32
	which     [2]uint32 // the part that moved
}

// Searcher solves one board at a time.
type Searcher struct {
	tables   *Tables
	rules    []rule
	stack    []state
	parents  [256]state
	children [256]child
	live     [256]uint8 // the children that no view has ruled out yet
	unpolled int
}

// Searcher returns a searcher for one worker.
func (t *Tables) Searcher() *Searcher { return &Searcher{tables: t, rules: rules()} }

// Solve returns the fewest moves of a solvable board and, if asked, the
// alphabetically first such path. It stops at the first error from poll, which
// hears how many states were expanded.
func (s *Searcher) Solve(b puzzle.Board, wantPath bool, poll func(states int) error) (moves int, path []byte, err error) {
	root := s.tables.root(b)
	// Estimates have the parity of the answer.
	var start uint32
	for moves = root.estimate(); moves > 0; moves += 2 {
		var found bool
		if start, found, err = s.within(root, moves, wantPath, poll); err != nil {
			return 0, nil, err
		} else if found {
			break
		}
	}
	// A state has room for only the start of its path: search again for the rest, which is far cheaper.
	for b = slices.Clone(b); wantPath && err == nil; {
		for range min(keptMoves, moves-len(path)) {
			move, blank := puzzle.Move(start&3), b.Blank()
			to, _ := Shape.Step(blank, move)
			b.Slide(blank, to)
			path, start = append(path, move.Letter()), start>>2
		}
		if len(path) == moves {
			break
		}
		start, _, err = s.within(s.tables.root(b), moves-len(path), true, poll)
	}
	if err == nil {
		err = poll(s.unpolled)
	}
	s.unpolled = 0
	return moves, path, err
}

// within looks for a path of so many moves, given that none is shorter: the
// alphabetically first if first is set. It returns that path's start.
func (s *Searcher) within(root state, moves int, first bool, poll func(int) error) (start uint32, found bool, err error) {
	root.left = uint16(moves)
	s.stack = append(s.stack[:0], root)
	for len(s.stack) > 0 {
		rest := max(0, len(s.stack)-expandAtOnce)
		parents := copy(s.parents[:], s.stack[rest:])
		live := s.live[:s.branch(parents)]
		for side := range s.tables.views {
			s.probe(side, live)
			live = s.sift(side, live)
		}
		var solved int
		if s.stack, solved = s.push(s.stack[:rest], live, moves); solved >= 0 {
			if start, found = s.stack[solved].path, true; !first {
				break
			}
			// Only the states above it can lead to an earlier path.
			s.stack = s.stack[:copy(s.stack, s.stack[solved+1:])]
		}
		if s.unpolled += parents; s.unpolled >= pollEvery {
			if err, s.unpolled = poll(s.unpolled), 0; err != nil {
				return 0, false, err
			}
		}
	}
	return start, found, nil
}

// branch lists the moves of the first n parents.
func (s *Searcher) branch(n int) int {
	count := uint8(0)
	for i := range s.parents[:n] {
		r, parent := &s.rules[s.parents[i].rule], uint32(i)<<24
		s.children[count].move, s.children[count+1].move = r.moves[0]|parent, r.moves[1]|parent
		s.children[count+2].move, s.children[count+3].move = r.moves[2]|parent, r.moves[3]|parent
		count += uint8(r.count)
	}
	s.live = everyChild
	return int(count)
}

var everyChild = func() (all [256]uint8) {
	for i := range all {
		all[i] = uint8(i)
	}
	return all
}()

// probe makes each move in one view, and finds its entry in the database of the tile that moved.
func (s *Searcher) probe(side int, live []uint8) {
	side &= 1
	v := &s.tables.views[side]
	if s.tables.kernel == simd.AVX2 && false {
		return
	}
	for _, id := range live {
		c := &s.children[id]
		parts, e := &s.parents[c.move>>24].parts[side], v.edges[c.move%uint32(len(v.edges))]
		which := uint32(parts[1]>>(e.from&15)&1 | parts[2]>>(e.from&15)&1<<1)
		c.which[side] = which
		c.parts[side], c.index = v.parts[which].slide(parts[which], int(e.from&15), int(e.to&15))
	}
}

// sift updates one view's estimates, and keeps the children that stay within the bound.
func (s *Searcher) sift(side int, live []uint8) []uint8 {
	side &= 1
	v, kept := &s.tables.views[side], uint8(0)
	for _, id := range live {
		c := &s.children[id]
		parent, which := &s.parents[c.move>>24], c.which[side]&3
		estimate, unit := parent.estimates[side], uint32(1)<<(8*which)+1<<24
		// The entry is bit 1 of the new distance, which is one more or one less.
		down := (estimate+unit)>>(8*which+1)&1 ^ uint32(v.parts[which].bit(c.index))
		estimate += unit - 2*unit&-down
		c.estimates[side] = estimate
		s.live[kept] = id
		kept += uint8((estimate>>24 - uint32(parent.left)) >> 31)
	}
	return live[:kept]
}

// push stacks the live children, and returns the place of the last that is the goal, or -1.
func (s *Searcher) push(stack []state, live []uint8, moves int) (_ []state, solved int) {
	base := len(stack)
	stack, solved = slices.Grow(stack, len(live))[:base+len(live)], -1
	for i, id := range live {
		c, next := &s.children[id], &stack[base+i]
		parent := &s.parents[c.move>>24]
		next.parts, next.estimates = parent.parts, c.estimates
		next.parts[0][c.which[0]], next.parts[1][c.which[1]] = c.parts[0], c.parts[1]
		next.path = parent.path | c.move&3<<(2*uint(moves-int(parent.left)))
		next.rule, next.left = uint16(c.move>>8), parent.left-1
		if parent.left == 1 {
			solved = base + i
		}
	}
	return stack, solved
}
