package pattern

import (
	"sync"

	"batch/internal/puzzle"
)

// Two sequences of moves from one cell may have the same effect. The first
// shortest path never holds the longer one, nor the alphabetically later of two
// equally long ones, so a search may skip those (Taylor and Korf). Rules are the
// states of an automaton that spots them.

// ruleDepth is the longest sequence compared. Beyond it, making the rules takes
// longer than they save on a judge's file.
const ruleDepth = 10

// rule is a state of the automaton, with all that a search needs to branch.
type rule struct {
	number  uint16
	edges   uint8 // the blank's cell times 4
	allowed uint8 // a bit for each choice
}

// A choice is a move's Reverse: counting choices up goes from the last letter to the first.
func moveOf(choice int) puzzle.Move { return puzzle.Move(choice).Reverse() }

// automaton holds the rule for each cell at the start, and the rule after each choice.
type automaton struct {
	start [cells]rule
	next  [][puzzle.Moves]rule
}

// sequence is some moves from a cell.
type sequence struct {
	moves        uint32 // two bits each, the first lowest
	cell, length uint8
}

func (s sequence) then(m puzzle.Move) sequence {
	return sequence{s.moves | uint32(m)<<(2*s.length), s.cell, s.length + 1}
}

func (s sequence) withoutFirst() sequence {
	cell, _ := Shape.Step(int(s.cell), puzzle.Move(s.moves&3))
	return sequence{s.moves >> 2, uint8(cell), s.length - 1}
}

func (s sequence) withoutLast() sequence {
	return sequence{s.moves &^ (3 << (2 * (s.length - 1))), s.cell, s.length - 1}
}

func (s sequence) end() int {
	for s.length > 0 {
		s = s.withoutFirst()
	}
	return int(s.cell)
}

// needless returns the sequences to skip that hold no shorter one.
func needless() []sequence {
	type walk struct {
		sequence
		board uint64 // a nibble for each cell: where its content came from
		blank int
	}
	const unmoved = 0xfedcba9876543210
	var found []sequence
	var queue []walk
	needed, reached := map[sequence]bool{}, map[[2]uint64]bool{}
	for cell := range cells {
		start := sequence{cell: uint8(cell)}
		queue, needed[start], reached[[2]uint64{uint64(cell), unmoved}] = append(queue, walk{start, unmoved, cell}), true, true
	}
	for i := 0; i < len(queue) && int(queue[i].length) < ruleDepth; i++ {
		w := queue[i]
		for move := range puzzle.Moves {
			to, ok := Shape.Step(w.blank, move)
			if !ok || !needed[w.then(move).withoutFirst()] {
				continue
			}
			swap := (w.board>>(4*to) ^ w.board>>(4*w.blank)) & 15
			next := walk{w.then(move), w.board ^ swap<<(4*to) ^ swap<<(4*w.blank), to}
			if effect := [2]uint64{uint64(w.cell), next.board}; reached[effect] {
				found = append(found, next.sequence)
			} else {
				queue, needed[next.sequence], reached[effect] = append(queue, next), true, true
			}
		}
	}
	return found
}

var rules = sync.OnceValue(makeRules)

func makeRules() *automaton {
	// A rule stands for the longest end of the path that starts a needless sequence.
	const skip = -1
	var starts []sequence
	number := map[sequence]int{}
	add := func(s sequence) {
		if _, known := number[s]; !known {
			number[s], starts = len(starts), append(starts, s)
		}
	}
	for cell := range cells {
		add(sequence{cell: uint8(cell)})
	}
	for _, s := range needless() {
		for number[s] = skip; s.length > 0; add(s) {
			s = s.withoutLast()
		}
	}
	all, after := make([]rule, len(starts)), make([][puzzle.Moves]uint16, len(starts))
	for i, start := range starts {
		blank := start.end()
		all[i] = rule{number: uint16(i), edges: uint8(blank * 4)}
		for choice := range after[i] {
			if _, ok := Shape.Step(blank, moveOf(choice)); !ok {
				continue
			}
			s := start.then(moveOf(choice))
			next, known := number[s]
			for !known {
				s = s.withoutFirst()
				next, known = number[s]
			}
			if next != skip {
				after[i][choice] = uint16(next)
				all[i].allowed |= 1 << choice
			}
		}
	}
	a := &automaton{start: [cells]rule(all), next: make([][puzzle.Moves]rule, len(all))}
	for i := range after {
		for choice, next := range after[i] {
			a.next[i][choice] = all[next]
		}
	}
	return a
}
