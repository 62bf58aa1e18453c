package pattern

import (
	"math/bits"
	"slices"

	"batch/internal/puzzle"
	"batch/internal/simd"
)

// A plain depth-first search spends its time waiting for one table entry and
// mispredicting one branch after another. This one takes several groups of states
// off the top of its stack at once. The children of a group are the bits of a
// word, each stage is a loop over those bits, and the groups take turns, so that
// one's cache misses pass while another is at work. Children replace their
// parents in order, which keeps the alphabetically first path on top of the stack.

const (
	groupStates = 64 / int(puzzle.Moves)
	groups      = 2 // more hide no more waiting, and overshoot the goal by more
	atOnce      = groups * groupStates
)

// child is what one view makes of a move.
type child struct {
	part  part
	index uint32
	which uint32 // of the view's parts
}

// group is some states being expanded. Child 4i+c is choice c of parent i.
type group struct {
	children [2][64]child
	parents  *[groupStates]state
	size     int
	live     uint64    // the children that no view has ruled out
	spare    [2]uint64 // those that a view allows even if its estimate rises
	down     [2]uint64 // those whose estimate falls
}

// expand replaces the top states by their children, and returns the place of the
// last of those that is the goal, or -1. The states move to the fringe, where
// each keeps only the choices that the bound ruled out.
func (s *Searcher) expand(bound uint8) (solved int) {
	t, rest := s.tables, max(0, len(s.stack)-atOnce)
	parents, active := s.next.add(s.stack[rest:]), s.groups[:0]
	s.unpolled += len(parents)
	for first := 0; first < len(parents); first += groupStates {
		active = active[:len(active)+1]
		g := &active[len(active)-1]
		g.branch((*[groupStates]state)(parents[first:first+groupStates]), min(groupStates, len(parents)-first))
		t.probe(g, 0)
	}
	for i := range active {
		t.sift(&active[i], 0)
		t.probe(&active[i], 1)
	}
	s.stack, solved = s.stack[:rest], -1
	for i := range active {
		g := &active[i]
		t.sift(g, 1)
		solved = max(solved, s.push(g, bound))
		for p, taken := 0, g.live; p < g.size; p, taken = p+1, taken>>4 {
			g.parents[p%groupStates].rule.allowed &^= uint8(taken)
		}
	}
	return solved
}

func (g *group) branch(parents *[groupStates]state, size int) {
	var live, spare0, spare1 uint64
	for i := size - 1; i >= 0; i-- {
		p := &parents[i%groupStates]
		live = live<<4 | uint64(p.rule.allowed)
		spare0 = spare0<<4 | -uint64(p.spare[0])>>60
		spare1 = spare1<<4 | -uint64(p.spare[1])>>60
	}
	g.parents, g.size, g.live, g.spare = parents, size, live, [2]uint64{spare0, spare1}
}

// probe makes each live move in one view, and finds its entry in the database of the tile that moved.
func (t *Tables) probe(g *group, side int) {
	v := &t.views[side]
	if t.kernel == simd.AVX2 {
		probeAVX2((*uint64)(&g.children[side][0].part), g.live, (*uint64)(&g.parents[0].parts[0][0]), side, (*uint16)(&v.edges[0].both))
		return
	}
	for live := g.live; live != 0; live &= live - 1 {
		id := bits.TrailingZeros64(live) & 63
		parent := &g.parents[id/4]
		parts, e := &parent.parts[side], &v.edges[(int(parent.rule.edges)+id%4)%len(v.edges)]
		from, to := int(e.from%cells), int(e.to%cells)
		which := uint32(parts[1]>>from&1 | parts[2]>>from&1<<1)
		moved := parts[which].slide(from, to, v.carries)
		g.children[side][id] = child{moved, v.parts[which].index(moved, v.nodes.at(moved.set(), from)), which}
	}
}

// sift reads the entries that probe found, and rules out the children that pass the bound.
func (t *Tables) sift(g *group, side int) {
	parts, children, down := &t.views[side].parts, &g.children[side], uint64(0)
	for live := g.live; live != 0; live &= live - 1 {
		id := bits.TrailingZeros64(live) & 63
		c := &children[id]
		// The entry is bit 1 of the new distance, which is one more or one less.
		ifUp := uint64(c.part+1<<distanceAt) >> (distanceAt + 1)
		down |= (parts[c.which%4].bit(c.index) ^ ifUp) & 1 << id
	}
	g.down[side] = down
	g.live &= down | g.spare[side]
}

// push stacks the live children, and returns the place of the last that is the goal, or -1.
func (s *Searcher) push(g *group, bound uint8) (solved int) {
	at, rules := len(s.stack), s.tables.rules.next
	s.stack, solved = slices.Grow(s.stack, 64)[:at+bits.OnesCount64(g.live)], -1
	for live := g.live; live != 0; live, at = live&(live-1), at+1 {
		id := bits.TrailingZeros64(live) & 63
		parent, next := &g.parents[id/4], &s.stack[at]
		a, b := &g.children[0][id], &g.children[1][id]
		upA, upB := ^g.down[0]>>id&1*2, ^g.down[1]>>id&1*2
		next.parts = parent.parts
		next.parts[0][a.which], next.parts[1][b.which] = a.part+part(upA-1)<<distanceAt, b.part+part(upB-1)<<distanceAt
		next.spare = [2]uint8{parent.spare[0] - uint8(upA), parent.spare[1] - uint8(upB)}
		next.path = parent.path | uint32(moveOf(id%4))<<(2*(bound-parent.left))
		next.rule, next.left = rules[parent.rule.number][id%4], parent.left-1
		if parent.left == 1 {
			solved = at
		}
	}
	return solved
}
