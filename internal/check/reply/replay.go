package reply

import "batch/internal/puzzle"

// Replay makes a path's moves on a board.
type Replay struct {
	Board     puzzle.Board // after the last legal move
	Moves     int64
	IllegalAt int64 // the first such move, or 0
	BadTile   int64 // that it names, if moves name tiles
	Differs   bool  // from the path to compare with

	room       [puzzle.MaxCells]uint8
	blank      int
	compared   []byte
	shape      puzzle.Shape
	neighbours [][puzzle.Moves]int8
	ofShape    map[puzzle.Shape][][puzzle.Moves]int8
}

// Start takes a board, and a path in the letters dlru to compare with, or nil.
func (r *Replay) Start(shape puzzle.Shape, b puzzle.Board, compared []byte) {
	if shape != r.shape {
		r.shape, r.neighbours = shape, r.neighboursAt(shape)
	}
	r.Board, r.blank, r.compared = append(r.room[:0], b...), b.Blank(), compared
	r.Moves, r.IllegalAt, r.Differs = 0, 0, false
}

func (r *Replay) neighboursAt(shape puzzle.Shape) [][puzzle.Moves]int8 {
	if r.ofShape == nil {
		r.ofShape = map[puzzle.Shape][][puzzle.Moves]int8{}
	}
	if r.ofShape[shape] == nil {
		r.ofShape[shape] = shape.Neighbours()
	}
	return r.ofShape[shape]
}

func (r *Replay) slide(move puzzle.Move) {
	r.Differs = r.Differs || r.Moves >= int64(len(r.compared)) || r.compared[r.Moves] != move.Letter()
	r.Moves++
	switch to := int(r.neighbours[r.blank][move]); {
	case r.IllegalAt > 0:
	case to == puzzle.NoCell:
		r.IllegalAt = r.Moves
	default:
		r.Board.Slide(r.blank, to)
		r.blank = to
	}
}

func (r *Replay) repeat(move puzzle.Move, times int64) {
	// No board is so wide that more could be legal.
	played := min(times, puzzle.MaxSide)
	for range played {
		r.slide(move)
	}
	r.Moves = min(r.Moves+times-played, huge)
}

func (r *Replay) slideTile(tile int64) {
	for move, cell := range r.neighbours[r.blank] {
		if cell != puzzle.NoCell && int64(r.Board[cell]) == tile {
			r.slide(puzzle.Move(move))
			return
		}
	}
	r.Moves++
	if r.IllegalAt == 0 {
		r.IllegalAt, r.BadTile = r.Moves, tile
	}
}
