package pattern

import (
	"batch/internal/puzzle"
	"batch/internal/simd"
)

// Tables is a tier's databases for one goal. It is safe for concurrent use.
type Tables struct {
	views  [2]view
	kernel simd.Kernel
}

// view is the board in one frame, with the databases for that frame's goal.
type view struct {
	frame puzzle.Frame
	parts [maxParts + 1]database // padded, so that two bits index it
	used  int
	edges [cells * puzzle.Moves]edge // by the blank's cell and its move, before turning
}

// edge is a tile's move, in a view's cells.
type edge struct{ from, to uint8 }

// Tables joins a goal to the words of each of its Keys.
func (t Tier) Tables(goal puzzle.Board, words map[Key][]uint64, kernel simd.Kernel) *Tables {
	tables := &Tables{kernel: kernel}
	for i, frame := range frames(goal) {
		v := &tables.views[i]
		v.frame = frame
		for p, key := range t.partition(frame.Blank) {
			v.parts[p], v.used = newDatabase(key, words[key]), p+1
		}
		var turned [cells]uint8
		for cell, source := range frame.Source {
			turned[source] = uint8(cell)
		}
		for e := range v.edges {
			if from, ok := Shape.Step(e/4, puzzle.Move(e%4)); ok {
				v.edges[e] = edge{turned[from], turned[e/4]}
			}
		}
	}
	return tables
}

// state is a board in the search, as both views see it.
type state struct {
	parts [2][maxParts]part
	// A view's estimate is a byte for each part's distance, and their sum in the top byte.
	estimates [2]uint32
	path      uint32 // the first keptMoves moves
	rule      uint16
	left      uint16 // moves that the bound allows
}

func (t *Tables) root(b puzzle.Board) (s state) {
	var turned [cells]uint8
	for i := range t.views {
		v := &t.views[i]
		v.frame.Turn(turned[:], b)
		for p := range v.used {
			s.parts[i][p] = v.parts[p].partOf(turned[:])
			s.estimates[i] += uint32(v.parts[p].distance(s.parts[i][p], puzzle.Board(turned[:]).Blank())) * (1<<(8*p) + 1<<24)
		}
	}
	s.rule = uint16(b.Blank())
	return s
}

func (s *state) estimate() int { return int(max(s.estimates[0], s.estimates[1]) >> 24) }

// Estimate returns a lower bound on the moves that b needs.
func (t *Tables) Estimate(b puzzle.Board) int {
	root := t.root(b)
	return root.estimate()
}
