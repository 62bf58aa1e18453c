package answer

import (
	"fmt"

	"batch/internal/solve"
)

// Histogram counts answers.
type Histogram struct {
	ByMoves                      []int64
	Unsolvable, Invalid, Unknown int64
}

// Add counts the parts of a chunk.
func (h *Histogram) Add(c *Chunk) {
	var byDistance [256]int64
	for i := range c.Parts {
		p := &c.Parts[i]
		for _, distance := range p.Distances {
			byDistance[distance]++
		}
		switch {
		case p.Fault != nil:
			h.Invalid++
		case p.Len == 0 || len(p.Distances) > 0:
		case p.single.Outcome == solve.Solved:
			h.count(p.single.Moves, 1)
		case p.single.Outcome == solve.TimedOut:
			h.Unknown++
		}
	}
	for moves, boards := range byDistance[:solve.Unreachable] {
		if boards > 0 {
			h.count(moves, boards)
		}
	}
	h.Unsolvable += c.Unsolvable
}

// Join adds the counts of another histogram.
func (h *Histogram) Join(other *Histogram) {
	for moves, boards := range other.ByMoves {
		h.count(moves, boards)
	}
	h.Unsolvable += other.Unsolvable
	h.Invalid += other.Invalid
	h.Unknown += other.Unknown
}

func (h *Histogram) count(moves int, boards int64) {
	for len(h.ByMoves) <= moves {
		h.ByMoves = append(h.ByMoves, 0)
	}
	h.ByMoves[moves] += boards
}

// AppendLines writes a line for each answer that any board has.
func (h *Histogram) AppendLines(text []byte) []byte {
	line := func(answer any, boards int64) {
		if boards > 0 {
			text = fmt.Appendf(text, "%v\t%d\n", answer, boards)
		}
	}
	line(-1, h.Unsolvable)
	for moves, boards := range h.ByMoves {
		line(moves, boards)
	}
	line("invalid", h.Invalid)
	line("unknown", h.Unknown)
	return text
}
