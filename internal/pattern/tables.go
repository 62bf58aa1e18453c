package pattern

import (
	"batch/internal/puzzle"
	"batch/internal/simd"
)

// Tables is a tier's databases for one goal. It is safe for concurrent use.
type Tables struct {
	views  [2]view
	rules  *automaton
	kernel simd.Kernel
}

// view is the board in one frame, with the databases for that frame's goal.
// asmgen/pattern.go knows the layout of this, of edge and of state.
type view struct {
	edges   [cells * puzzle.Moves]edge // by the blank's cell and its choice, before turning
	parts   [maxParts + 1]database     // padded, so that two bits index it
	carries *[maxTiles * maxTiles]carry
	nodes   *nodeTable
	used    int
	frame   puzzle.Frame
}

// edge is a tile's move, in a view's cells.
type edge struct {
	both, belowFrom, belowTo cellSet
	from, to                 uint8
}

// Tables joins a goal to the words of each of its Keys.
func (t Tier) Tables(goal puzzle.Board, words map[Key][]uint64, kernel simd.Kernel) *Tables {
	tables := &Tables{rules: rules(), kernel: kernel}
	for i, frame := range frames(goal) {
		v := &tables.views[i]
		v.frame, v.carries, v.nodes = frame, carries(), nodes()
		for p, key := range t.partition(frame.Blank) {
			v.parts[p], v.used = newDatabase(key, words[key]), p+1
		}
		var turned [cells]uint8
		for cell, source := range frame.Source {
			turned[source] = uint8(cell)
		}
		for e := range v.edges {
			if next, ok := Shape.Step(e/4, moveOf(e%4)); ok {
				from, to := turned[next], turned[e/4]
				v.edges[e] = edge{1<<from | 1<<to, 1<<from - 1, 1<<to - 1, from, to}
			}
		}
	}
	return tables
}

// state is a board in the search, as both views see it. It fills a cache line.
type state struct {
	parts [2][maxParts]part
	rule  rule
	path  uint32 // the first keptMoves moves
	// spare is the moves that the bound leaves, less each view's estimate.
	spare [2]uint8
	left  uint8 // moves that the bound leaves
	_     [5]uint8
}

// allow raises the bound by some moves.
func (s *state) allow(moves uint8) {
	s.left, s.spare[0], s.spare[1] = s.left+moves, s.spare[0]+moves, s.spare[1]+moves
}

// root returns a board's state under the lowest bound that its estimates allow.
func (t *Tables) root(b puzzle.Board) (s state) {
	var turned [cells]uint8
	var estimates [2]uint8
	for i := range t.views {
		v := &t.views[i]
		v.frame.Turn(turned[:], b)
		for p := range v.used {
			s.parts[i][p] = v.parts[p].partOf(turned[:])
			estimates[i] += s.parts[i][p].distance()
		}
	}
	s.rule, s.left = t.rules.start[b.Blank()], max(estimates[0], estimates[1])
	s.spare = [2]uint8{s.left - estimates[0], s.left - estimates[1]}
	return s
}
