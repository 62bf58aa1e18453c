package rank

import (
	"batch/internal/puzzle"
	"batch/internal/sys/simd"
)

// Ranker indexes the boards that can reach a goal, as a frame sees them.
type Ranker struct {
	puzzle.Frame
	indexGroups groupKernel
	plane       uint32    // slots for each cell of the blank
	oddAt       uint16    // the blank's cells where the solvable orders are odd
	names       [16]uint8 // Frame.Tile, padded for the kernels
	turns       bool      // the frame changes boards
}

// New returns the ranker for a frame of at most MaxCells cells.
func New(frame puzzle.Frame, kernel simd.Kernel) *Ranker {
	cells := frame.Shape.Cells()
	r := &Ranker{Frame: frame, plane: uint32(Words(cells-1) * 64)}
	for cell := range cells {
		r.oddAt |= uint16(SolvableParity(frame.Shape, cell, frame.Blank)) << cell
		r.names[cell] = frame.Tile[cell]
		r.turns = r.turns || int(frame.Tile[cell]) != cell || int(frame.Source[cell]) != cell
	}
	r.indexGroups = kernels.For(kernel)(r)
	return r
}

// SolvableParity returns the parity of the orders that can reach an ordered goal,
// given the cells of their blank and of the goal's.
func SolvableParity(shape puzzle.Shape, blank, goalBlank int) int {
	// Each change of row carries a tile past Cols-1 others.
	rowChanges := blank/shape.Cols + goalBlank/shape.Cols
	return rowChanges * (shape.Cols - 1) % 2
}

// Plane returns the number of indexes for each cell of the blank.
func (r *Ranker) Plane() uint32 { return r.plane }

// Unsolvable returns the index that all unsolvable boards share: one past the rest.
func (r *Ranker) Unsolvable() uint32 { return r.plane * uint32(len(r.Source)) }

// Odd returns the parity of the solvable orders when the blank is at a cell of the frame.
func (r *Ranker) Odd(blank int) int { return int(r.oddAt >> blank & 1) }

// Index returns a board's index.
func (r *Ranker) Index(b puzzle.Board) uint32 {
	var tiles [MaxCells]uint8
	n, blank := 0, 0
	for cell, source := range r.Source {
		tiles[n] = r.Tile[b[source]]
		if tiles[n] == 0 {
			blank = cell
		} else {
			n++
		}
	}
	rank, odd := Order(tiles[:n])
	if odd != r.Odd(blank) {
		return r.Unsolvable()
	}
	return uint32(blank)*r.plane + uint32(Slot(rank))
}

// Board undoes Index, given the goal that the frame was made for.
func (r *Ranker) Board(dst puzzle.Board, index uint32, goal puzzle.Board) {
	var space [MaxCells]uint8
	turned, blank := puzzle.Board(space[:len(r.Source)]), int(index/r.plane)
	ArrangeSlot(turned[:len(turned)-1], int(index%r.plane), r.Odd(blank))
	turned.InsertBlank(blank)
	r.TurnBack(dst, turned, goal)
}
