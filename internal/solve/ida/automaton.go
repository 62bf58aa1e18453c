package ida

import (
	"math/rand/v2"

	"batch/internal/puzzle"
	"batch/internal/sys/mem"
)

// Two sequences of moves from one cell may have the same effect. The first
// shortest path never holds the longer one, nor the alphabetically later of two
// equally long ones, so a search may skip those (Taylor and Korf). Rules are the
// states of an automaton that spots them.

// Direction is the way in which a search walks along the first shortest path.
type Direction uint8

// The directions.
const (
	Forward  Direction = iota // from the start
	Backward                  // from the goal, undoing its moves from the last to the first
)

// MaxRuleCells is the largest board that has rules.
const MaxRuleCells = 25

// Rule is a state of the automaton. From the low bits up it holds a bit for each
// choice that is allowed, the blank's cell, and its own number.
type Rule uint32

// The places of a Rule's fields.
const (
	RuleCellAt   = 4
	RuleNumberAt = 9
	AllChoices   = 1<<RuleCellAt - 1
)

// Allowed has a bit for each choice that the rule allows.
func (r Rule) Allowed() uint64 { return uint64(r & AllChoices) }

// Cell returns the blank's.
func (r Rule) Cell() int { return int(r%(1<<RuleNumberAt)) >> RuleCellAt }

// Number returns the rule's place in Automaton.Next.
func (r Rule) Number() int { return int(r >> RuleNumberAt) }

// MoveOf returns the move of a choice. Counting choices up goes from the last
// letter to the first, so that the first ends up on top of a stack.
func MoveOf(choice int) puzzle.Move { return puzzle.Move(choice).Reverse() }

// Automaton holds the rule that each choice leads to.
type Automaton struct {
	Start []Rule // for each cell
	Next  [][puzzle.Moves]Rule
}

// sequence is a node in the tree of all sequences that are needed. The first nodes
// are the empty sequence from each cell.
type sequence struct {
	longer         [puzzle.Moves]int32 // or unknown, or needless
	withoutLast    int32
	withoutFirst   int32
	moves          uint32 // two bits each, the first lowest
	start, end     uint8
	length         uint8
	startsNeedless bool
}

const (
	unknown  = 0
	needless = -1
)

// effect says, for each cell, where its content came from.
type effect [MaxRuleCells]uint8

type sequenceTree struct {
	direction  Direction
	neighbours [][puzzle.Moves]int8
	nodes      []sequence
	unmoved    effect
	keys       [MaxRuleCells][MaxRuleCells]uint64 // for hashing an effect
}

// Walks counts the sequences of up to depth moves, from any cell, that never step straight
// back. NewAutomaton looks at no more, and its time and memory go with their number.
func Walks(shape puzzle.Shape, depth int) (walks int) {
	type ending [MaxRuleCells][puzzle.Moves + 1]int // by the last cell and the last move, if any
	var before ending
	for cell := range shape.Cells() {
		before[cell][puzzle.Moves] = 1
	}
	for range depth {
		var after ending
		for cell := range shape.Cells() {
			for last, count := range before[cell] {
				for move := range puzzle.Moves {
					if to, ok := shape.Step(cell, move); ok && int(move.Reverse()) != last {
						after[to][move] += count
						walks += count
					}
				}
			}
		}
		before = after
	}
	return walks
}

// NewAutomaton compares the sequences of up to depth moves, which is at most 16.
func NewAutomaton(shape puzzle.Shape, depth int, direction Direction) *Automaton {
	t := &sequenceTree{direction: direction, neighbours: shape.Neighbours(), nodes: make([]sequence, 0, shape.Cells()+Walks(shape, depth))}
	random := rand.New(rand.NewPCG(1, 1))
	for cell := range shape.Cells() {
		t.nodes = append(t.nodes, sequence{start: uint8(cell), end: uint8(cell)})
		t.unmoved[cell] = uint8(cell)
		for origin := range t.keys[cell] {
			t.keys[cell][origin] = random.Uint64()
		}
	}
	t.grow(depth)
	return t.automaton()
}

// replay returns a sequence's effect, and a hash of that and its start.
func (t *sequenceTree) replay(s *sequence) (e effect, hash uint64) {
	e, hash = t.unmoved, t.keys[s.start][s.start]
	blank := s.start
	for i := range s.length {
		to := uint8(t.neighbours[blank][s.moves>>(2*i)&3])
		hash ^= t.keys[to][e[to]] ^ t.keys[blank][e[to]]
		e[blank], e[to], blank = e[to], e[blank], to
	}
	return e, hash
}

// grow adds sequences in order of length, and then of their letters.
func (t *sequenceTree) grow(depth int) {
	// With a map for each start, the one in use fits the processor's cache.
	byStart := make([]map[uint64]int32, len(t.nodes))
	for i := range t.nodes {
		_, hash := t.replay(&t.nodes[i])
		byStart[i] = map[uint64]int32{hash: int32(i)}
	}
	for i := int32(0); int(i) < len(t.nodes) && int(t.nodes[i].length) < depth; i++ {
		before, hashBefore := t.replay(&t.nodes[i])
		byEffect := byStart[t.nodes[i].start]
		for move := range puzzle.Moves {
			next, possible := t.extended(i, move)
			if !possible {
				continue
			}
			blank, to := t.nodes[i].end, next.end
			hash := hashBefore ^ t.keys[to][before[to]] ^ t.keys[blank][before[to]]
			if other, seen := byEffect[hash]; seen && t.sameEffect(&next, &t.nodes[other]) {
				t.keepOne(other, next)
				continue
			}
			t.nodes[i].longer[move] = int32(len(t.nodes))
			byEffect[hash] = int32(len(t.nodes))
			t.nodes = append(t.nodes, next)
		}
	}
}

// extended returns a sequence with one more move, unless that leaves the board or ends in a needless one.
func (t *sequenceTree) extended(i int32, move puzzle.Move) (sequence, bool) {
	s := &t.nodes[i]
	to := t.neighbours[s.end][move]
	withoutFirst := int32(to)
	if s.length > 0 {
		withoutFirst = t.nodes[s.withoutFirst].longer[move]
	}
	next := sequence{
		withoutLast: i, withoutFirst: withoutFirst, moves: s.moves | uint32(move)<<(2*s.length),
		start: s.start, end: uint8(to), length: s.length + 1,
	}
	return next, to != puzzle.NoCell && (s.length == 0 || withoutFirst > unknown)
}

// sameEffect compares two sequences from one cell.
func (t *sequenceTree) sameEffect(a, b *sequence) bool {
	effectA, _ := t.replay(a)
	effectB, _ := t.replay(b)
	return effectA == effectB
}

// keepOne chooses between a node and a later sequence with the same effect.
func (t *sequenceTree) keepOne(node int32, later sequence) {
	earlier := t.nodes[node]
	// Undone, a sequence starts with the reverse of its last move, which is in its highest bits.
	if t.direction == Backward && later.length == earlier.length && later.moves > earlier.moves {
		t.nodes[node], t.nodes[later.withoutLast].longer[later.lastMove()] = later, node
		t.markNeedless(&earlier)
		return
	}
	t.markNeedless(&later)
}

func (s *sequence) lastMove() puzzle.Move { return puzzle.Move(s.moves >> (2 * (s.length - 1))) }

func (t *sequenceTree) markNeedless(s *sequence) {
	t.nodes[s.withoutLast].longer[s.lastMove()] = needless
	for i := s.withoutLast; t.nodes[i].length > 0 && !t.nodes[i].startsNeedless; i = t.nodes[i].withoutLast {
		t.nodes[i].startsNeedless = true
	}
}

// after returns the longest end of a sequence and one more move that starts a
// needless sequence, or needless if some end of them is one.
func (t *sequenceTree) after(i int32, move puzzle.Move) int32 {
	for {
		s := &t.nodes[i]
		longer := s.longer[move]
		switch {
		case t.neighbours[s.end][move] == puzzle.NoCell || longer == needless:
			return needless
		case longer != unknown && t.nodes[longer].startsNeedless:
			return longer
		case s.length == 0:
			return int32(t.neighbours[s.end][move])
		}
		i = s.withoutFirst
	}
}

// automaton has a rule for each sequence that is empty or starts a needless one.
func (t *sequenceTree) automaton() *Automaton {
	ruleOf := make([]Rule, len(t.nodes))
	var targets [][puzzle.Moves]int32
	for i := range t.nodes {
		if s := &t.nodes[i]; s.length > 0 && !s.startsNeedless {
			continue
		}
		ruleOf[i] = Rule(len(targets))<<RuleNumberAt | Rule(t.nodes[i].end)<<RuleCellAt
		var byChoice [puzzle.Moves]int32
		for choice := range byChoice {
			if byChoice[choice] = t.after(int32(i), MoveOf(choice)); byChoice[choice] != needless {
				ruleOf[i] |= 1 << choice
			}
		}
		targets = append(targets, byChoice)
	}
	rules := &Automaton{Start: append([]Rule(nil), ruleOf[:len(t.neighbours)]...), Next: mem.MakeHuge[[puzzle.Moves]Rule](len(targets))}
	for number, byChoice := range targets {
		for choice, target := range byChoice {
			if target != needless {
				rules.Next[number][choice] = ruleOf[target]
			}
		}
	}
	return rules
}
