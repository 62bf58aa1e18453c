package puzzle

import "math/bits"

// Frame turns boards by a symmetry of the rectangle and renames their tiles, so
// that a goal becomes Shape.Ordered(Blank). Distances do not change, which lets
// many goals share one table.
type Frame struct {
	Shape  Shape   // after turning
	Blank  int     // the goal's blank, after turning
	Source []uint8 // the cell that each turned cell comes from
	Tile   []uint8 // each tile's new name
}

// Frames returns the eight frames of a goal. The first does not turn the board,
// and frame i^1 is frame i transposed.
func Frames(s Shape, goal Board) [8]Frame {
	var frames [8]Frame
	for i := range frames {
		frames[i] = newFrame(s, goal, i&1 != 0, i&2 != 0, i&4 != 0)
	}
	return frames
}

// IsMirrored reports whether frame i takes an odd number of reflections, and so is no rotation.
func IsMirrored(i int) bool { return bits.OnesCount(uint(i))%2 == 1 }

// Canonical returns the frame that all goals alike up to symmetry and naming
// agree on: no wider than tall, with the blank as late as it can be.
func Canonical(s Shape, goal Board) Frame {
	best := Frame{Blank: -1}
	for _, f := range Frames(s, goal) {
		if f.Shape.Cols <= f.Shape.Rows && f.Blank > best.Blank {
			best = f
		}
	}
	return best
}

func newFrame(s Shape, goal Board, transpose, flipRows, flipCols bool) Frame {
	f := Frame{Shape: s, Source: make([]uint8, len(goal)), Tile: make([]uint8, len(goal))}
	if transpose {
		f.Shape = Shape{s.Cols, s.Rows}
	}
	name := uint8(0)
	for cell := range goal {
		row, col := cell/f.Shape.Cols, cell%f.Shape.Cols
		if transpose {
			row, col = col, row
		}
		if flipRows {
			row = s.Rows - 1 - row
		}
		if flipCols {
			col = s.Cols - 1 - col
		}
		f.Source[cell] = uint8(row*s.Cols + col)
		if tile := goal[f.Source[cell]]; tile == 0 {
			f.Blank = cell
		} else {
			name++
			f.Tile[tile] = name
		}
	}
	return f
}

// Turn writes b, as the frame sees it, to dst.
func (f *Frame) Turn(dst, b Board) {
	for cell, source := range f.Source {
		dst[cell] = f.Tile[b[source]]
	}
}

// TurnBack undoes Turn, given the goal that the frame was made for.
func (f *Frame) TurnBack(dst, turned, goal Board) {
	for cell, tile := range turned {
		dst[f.Source[cell]] = goal[f.Source[OrderedCell(tile, f.Blank)]]
	}
}

// Rename writes a board to dst with its tiles renamed, so that its goal becomes
// Shape.Ordered around its blank, and returns that blank's cell. Paths do not
// change. The board and the goal are lanes of Boards.
func Rename(dst Board, board, goal []uint8) (goalBlank int) {
	// A tile's new name is its home cell, plus one if that comes before the blank's.
	var home [256]uint8
	for cell := range dst {
		home[goal[cell*Lanes]] = uint8(cell)
	}
	blank := home[0]
	for cell := range dst {
		tile := board[cell*Lanes]
		name := home[tile]
		if name < blank {
			name++
		}
		if tile == 0 {
			name = 0
		}
		dst[cell] = name
	}
	return int(blank)
}

// MaxPackedCells is the largest board that has PackedNames.
const MaxPackedCells = 16

// PackedNames is the fast path of Rename: each tile's new name, four bits a tile.
type PackedNames uint64

// NamesFor returns the names that put a goal in order, and its blank's cell.
func NamesFor(goal []uint8, cells int) (names PackedNames, goalBlank int) {
	name := PackedNames(0)
	for cell := range cells {
		tile := goal[cell*Lanes]
		isTile := (tile + 15) / 16 // with no branch
		name += PackedNames(isTile)
		names |= name << (4 * tile % 64)
	}
	// The blank has got the number of tiles before it.
	const blanksName = 15
	return names &^ blanksName, int(names & blanksName)
}

// Apply copies a board from one lane to another, with its tiles renamed.
func (n PackedNames) Apply(dst, board []uint8, cells int) {
	for at := 0; at < cells*Lanes; at += Lanes {
		dst[at] = uint8(n>>(4*board[at]%64)) & 15
	}
}
