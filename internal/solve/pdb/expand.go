package pdb

import (
	"math/bits"
	"slices"

	"batch/internal/puzzle"
	"batch/internal/solve/ida"
	"batch/internal/sys/simd"
)

// A plain depth-first search spends its time waiting for one table entry and
// mispredicting one branch after another. This one takes several groups of states
// off the top of its stack at once. The children of a group are the bits of a
// word, each stage is a loop over those bits, and the groups take turns, so that
// one's cache misses pass while another is at work. Children replace their
// parents in order, which keeps the alphabetically first path on top of the stack.

const (
	choices     = int(puzzle.Moves)
	groupStates = 64 / choices
	groups      = 2 // more hide no more waiting, and overshoot the goal by more
	atOnce      = groups * groupStates
)

// child is what one view makes of a move.
type child struct {
	part part
	// entry is the part's index in its database, above two bits that say which of the view's parts it is.
	entry uint64
}

func (c *child) which() uint64 { return c.entry % maxParts }
func (c *child) index() uint64 { return c.entry / maxParts }

// childSet has a bit for each child of a group: child 4i+c is choice c of parent i.
type childSet uint64

func (s childSet) first() int { return bits.TrailingZeros64(uint64(s)) & 63 }

func (s childSet) withoutFirst() childSet { return s & (s - 1) }

// has returns 1 or 0.
func (s childSet) has(id int) uint64 { return uint64(s) >> id & 1 }

// group is some states being expanded.
type group struct {
	children [2]viewChildren
	parents  *[groupStates]state
	size     int
	live     childSet    // the children that no view has ruled out
	spare    [2]childSet // those that a view allows even if its estimate rises
	down     [2]childSet // those whose estimate falls
}

type viewChildren [groupStates * choices]child

// kernelSet is the stages of an expansion.
type kernelSet struct {
	// probe makes each live move in one view, and finds its entry in the database of the tile that moved.
	probe func(g *group, v *view, side int)
	// falling reads those entries, and returns the live children whose estimate falls.
	falling func(g *group, v *view, side int) childSet
	// push writes the state of each live child to dst, under a bound.
	push func(dst []state, g *group, rules [][puzzle.Moves]ida.Rule, bound int)
}

// kernels are chosen by the number of cells.
var kernels = simd.Table[func(cells int) kernelSet]{
	simd.Portable: func(int) kernelSet { return kernelSet{probe, falling, push} },
}

// expand replaces the top states by their children, and returns the place of the
// last of those that is the goal, or -1. The states move to the fringe, where
// each keeps only the choices that the bound ruled out.
func (s *Searcher) expand(bound uint8) (solved int) {
	t, rest := s.tables, max(0, len(s.stack)-atOnce)
	parents := s.next.add(s.stack[rest:], t.limits.maxFringe)
	active := s.groups[:(len(parents)+groupStates-1)/groupStates]
	s.unpolled += len(parents)
	for i := range active {
		own := parents[i*groupStates:]
		active[i].branch((*[groupStates]state)(own[:groupStates]), min(groupStates, len(own)))
		t.probe(&active[i], &t.views[0], 0)
	}
	for i := range active {
		t.sift(&active[i], &t.views[0], 0)
		t.probe(&active[i], &t.views[1], 1)
	}
	s.stack, solved = s.stack[:rest], -1
	for i := range active {
		g := &active[i]
		t.sift(g, &t.views[1], 1)
		at := len(s.stack)
		s.stack = t.pushOnto(s.stack, g, t.rules, int(bound))
		if goals := g.retire(); goals != 0 {
			beforeLast := g.live & (1<<(bits.Len64(uint64(goals))-1) - 1)
			solved = at + bits.OnesCount64(uint64(beforeLast))
		}
	}
	return solved
}

func (k *kernelSet) pushOnto(stack []state, g *group, rules *ida.Automaton, bound int) []state {
	at, n := len(stack), bits.OnesCount64(uint64(g.live))
	stack = slices.Grow(stack, n)[:at+n]
	k.push(stack[at:], g, rules.Next, bound)
	return stack
}

// allIfPositive returns every choice if there is something to spare, and otherwise none.
func allIfPositive(spare int) childSet { return -childSet(spare) >> (64 - choices) }

func (g *group) branch(parents *[groupStates]state, size int) {
	var live, spare0, spare1 childSet
	for i := size - 1; i >= 0; i-- {
		p := &parents[i%groupStates]
		live = live<<choices | childSet(p.rule.Allowed())
		spare0 = spare0<<choices | allIfPositive(int(p.spare[0]))
		spare1 = spare1<<choices | allIfPositive(int(p.spare[1]))
	}
	g.parents, g.size, g.live, g.spare = parents, size, live, [2]childSet{spare0, spare1}
}

// sift rules out the children that pass the bound in one view.
func (k *kernelSet) sift(g *group, v *view, side int) {
	g.down[side] = k.falling(g, v, side)
	g.live &= g.down[side] | g.spare[side]
}

// retire takes from each parent the choices that were made, and returns the children that are the goal.
func (g *group) retire() (goals childSet) {
	taken := g.live
	for i := range g.size {
		p := &g.parents[i%groupStates]
		p.rule &^= ida.Rule(taken & ida.AllChoices)
		if p.left == 1 {
			goals |= taken & ida.AllChoices << (choices * i)
		}
		taken >>= choices
	}
	return goals
}

// holding returns which of a view's parts has the tile at a cell.
func (p *viewParts) holding(cell int) uint64 {
	has := func(i int) uint64 { return uint64(p[i]) >> cell & 1 }
	return has(1) | has(2)*2 | has(3)*3
}

func probe(g *group, v *view, side int) {
	for live := g.live; live != 0; live = live.withoutFirst() {
		id := live.first()
		parent := &g.parents[id/choices]
		e := &v.edges[(parent.rule.Cell()*choices+id%choices)%len(v.edges)]
		from, to := int(e.from%edgeCells), int(e.to%edgeCells)
		which := parent.parts[side].holding(from) % maxParts
		moved := parent.parts[side][which].slide(from, to, v.carries)
		g.children[side][id] = child{moved, v.parts[which].index(moved, from)*maxParts + which}
	}
}

func falling(g *group, v *view, side int) (down childSet) {
	for live := g.live; live != 0; live = live.withoutFirst() {
		id := live.first()
		c := &g.children[side][id]
		// The entry is bit 1 of the new distance, which is one more or one less.
		entryIfUp := uint64(c.part+oneMove) >> (distanceAt + 1) & 1
		down |= childSet(v.parts[c.which()].bit(c.index())^entryIfUp) << id
	}
	return down
}

func push(dst []state, g *group, rules [][puzzle.Moves]ida.Rule, bound int) {
	live := g.live
	for i := range dst {
		id := live.first()
		live = live.withoutFirst()
		parent, next := &g.parents[id/choices], &dst[i]
		next.parts = parent.parts
		for side := range next.parts {
			// The bound leaves one move less, so an estimate that rises costs two.
			c, lost := &g.children[side][id], 2*(1-g.down[side].has(id))
			next.parts[side][c.which()] = c.part + part(lost-1)*oneMove
			next.spare[side] = parent.spare[side] - uint8(lost)
		}
		depth := uint(bound - int(parent.left)) // which is past keptMoves if it is below 0
		next.path = parent.path | uint64(ida.MoveOf(id%choices))<<(2*depth)
		next.rule, next.left = rules[parent.rule.Number()][id%choices], parent.left-1
	}
}
