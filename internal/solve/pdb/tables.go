package pdb

import (
	"sync"
	"time"

	"batch/internal/fault"
	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/solve/ida"
	"batch/internal/sys/mem"
	"batch/internal/sys/simd"
)

// Tables is a tier's databases for one goal. It is safe for concurrent use.
type Tables struct {
	views  [2]view
	shape  puzzle.Shape
	rules  *ida.Automaton
	limits limits
	kernelSet
}

// view is the board in one frame, with the databases for that frame's goal.
type view struct {
	edges   [edgeCells * puzzle.Moves]edge // by the blank's cell and its choice, before turning
	parts   [maxParts]database
	carries *carryTable
	used    int
	frame   puzzle.Frame
}

// edgeCells is a power of two that is at least MaxCells.
const edgeCells = 32

// edge is a tile's move, in a view's cells.
type edge struct {
	both, belowFrom, belowTo cellSet
	from, to                 uint16
}

// ruleDepth is the longest sequence of moves that ida.Automaton compares. Deeper
// rules save more states, but take longer to make than easy boards do to solve.
func ruleDepth(shape puzzle.Shape, direction ida.Direction) int {
	if shape.Cells() == MaxCells && direction == ida.Forward {
		return 12
	}
	return 10
}

// automata are made one at a time, which bounds their garbage.
var automata = struct {
	sync.Mutex
	made map[automatonKey]*ida.Automaton
}{made: map[automatonKey]*ida.Automaton{}}

type automatonKey struct {
	shape     puzzle.Shape
	direction ida.Direction
}

func automatonFor(shape puzzle.Shape, direction ida.Direction) *ida.Automaton {
	automata.Lock()
	defer automata.Unlock()
	key := automatonKey{shape, direction}
	if automata.made[key] == nil {
		automata.made[key] = ida.NewAutomaton(shape, ruleDepth(shape, direction), direction)
	}
	return automata.made[key]
}

// Setup is what it takes to make all that Tables needs beside the databases.
type Setup struct {
	Time   time.Duration
	Memory mem.Size // which is free again afterwards
	// Prepare makes it, so that this can be done while they load.
	Prepare func()
}

// SetupFor returns that of a size. It is nothing for one without databases.
func SetupFor(shape puzzle.Shape, direction ida.Direction) Setup {
	const timePerWalk, bytesPerWalk = 200 * time.Nanosecond, 100 // as measured at every size
	if shape.Cells() <= rank.MaxCells || shape.Cells() > MaxCells {
		return Setup{Prepare: func() {}}
	}
	walks := ida.Walks(shape, ruleDepth(shape, direction))
	return Setup{time.Duration(walks) * timePerWalk, mem.Size(walks) * bytesPerWalk, func() { automatonFor(shape, direction) }}
}

// Tables joins the tier of a goal of some size to the words of each of its Keys.
func (t *Tier) Tables(shape puzzle.Shape, words map[Key][]uint64, kernel simd.Kernel) *Tables {
	return &Tables{
		views: [2]view{t.views[0].view(shape, words), t.views[1].view(shape, words)},
		shape: shape, rules: automatonFor(shape, ida.Forward), limits: defaultLimits(), kernelSet: kernels.For(kernel)(shape.Cells()),
	}
}

func (p *viewPlan) view(shape puzzle.Shape, words map[Key][]uint64) view {
	v := view{frame: p.frame, carries: carries(), used: len(p.keys)}
	for i, key := range p.keys {
		// The key may be a shared one, with another blank than the frame's.
		v.parts[i] = newDatabase(Key{key.Shape, key.Home, p.frame.Blank}, words[key])
	}
	var turned [MaxCells]uint16
	for cell, source := range p.frame.Source {
		turned[source] = uint16(cell)
	}
	for blank := range shape.Cells() {
		for choice := range choices {
			if next, ok := shape.Step(blank, ida.MoveOf(choice)); ok {
				from, to := turned[next], turned[blank]
				v.edges[blank*choices+choice] = edge{1<<from | 1<<to, 1<<from - 1, 1<<to - 1, from, to}
			}
		}
	}
	return v
}

// partsOf returns a board as a view sees it, and the sum of its entries.
func (v *view) partsOf(b puzzle.Board) (parts viewParts, estimate uint8, err error) {
	var turned [MaxCells]uint8
	v.frame.Turn(turned[:], b)
	for p := range v.used {
		var ok bool
		if parts[p], ok = v.parts[p].partOf(turned[:len(b)]); !ok {
			return parts, 0, fault.ErrWrongContent
		}
		estimate += parts[p].distance()
	}
	return parts, estimate, nil
}

// state is a board in the search, as both views see it.
type state struct {
	parts [2]viewParts
	path  uint64 // the first keptMoves moves, two bits each
	rule  ida.Rule
	// spare is the moves that the bound leaves, less each view's estimate.
	spare [2]uint8
	left  uint8 // moves that the bound leaves
}

type viewParts [maxParts]part

const keptMoves = 32

// allow raises the bound by some moves.
func (s *state) allow(moves uint8) {
	s.left += moves
	s.spare[0] += moves
	s.spare[1] += moves
}

// estimate returns that of one view.
func (s *state) estimate(side int) int { return int(s.left - s.spare[side]) }

// root returns a board's state under the lowest bound that its estimates allow.
func (t *Tables) root(b puzzle.Board) (state, error) {
	return rootIn([2]*view{&t.views[0], &t.views[1]}, b, t.rules.Start[b.Blank()])
}

func rootIn(views [2]*view, b puzzle.Board, rule ida.Rule) (s state, err error) {
	var estimates [2]uint8
	for side, v := range views {
		if s.parts[side], estimates[side], err = v.partsOf(b); err != nil {
			return s, err
		}
	}
	s.rule, s.left = rule, max(estimates[0], estimates[1])
	s.spare = [2]uint8{s.left - estimates[0], s.left - estimates[1]}
	return s, nil
}
