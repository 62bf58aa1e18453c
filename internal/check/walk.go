package check

import (
	"batch/internal/check/reply"
	"batch/internal/format"
	"batch/internal/puzzle"
)

// walk is what a path does, wherever its blank starts. A word can be endless and
// may have to be tried on more than one board, so it is followed once, on a grid
// that is large enough for any start, and only the result is kept.
type walk struct {
	shape    puzzle.Shape
	notation format.Notation
	row, col int // of the blank, which starts in the middle
	moves    int64
	// from holds, for each grid cell, how far from there its content started.
	from [(2*puzzle.MaxSide - 1) * (2*puzzle.MaxSide - 1)]int16
	// firstAway[m][d] is the move that first took the blank d cells in direction m.
	firstAway        [puzzle.Moves][puzzle.MaxSide + 1]int64
	offGrid, notPath bool
	hasUpper         bool
	hasLower         bool
}

func (w *walk) reset(shape puzzle.Shape, notation format.Notation) {
	if w.moves > 0 {
		clear(w.from[:(2*w.shape.Rows-1)*(2*w.shape.Cols-1)])
		w.firstAway = [puzzle.Moves][puzzle.MaxSide + 1]int64{}
	}
	w.shape, w.notation, w.row, w.col, w.moves = shape, notation, 0, 0, 0
	w.offGrid, w.notPath, w.hasUpper, w.hasLower = false, false, false, false
}

func (w *walk) gridCell(row, col int) int {
	return (row+w.shape.Rows-1)*(2*w.shape.Cols-1) + col + w.shape.Cols - 1
}

var steps = [puzzle.Moves]struct{ rows, cols int }{puzzle.Down: {1, 0}, puzzle.Left: {0, -1}, puzzle.Right: {0, 1}, puzzle.Up: {-1, 0}}

func (w *walk) follow(letters []byte) {
	for _, c := range letters {
		move, ok := puzzle.MoveOf(reply.Lower(c))
		w.notPath = w.notPath || !ok
		if w.notPath {
			return
		}
		move = w.notation.Direction(move)
		w.hasUpper, w.hasLower = w.hasUpper || c < 'a', w.hasLower || c >= 'a'
		w.moves++
		if w.offGrid {
			continue
		}
		step := steps[move]
		row, col := w.row+step.rows, w.col+step.cols
		if away := row*step.rows + col*step.cols; away > 0 && w.firstAway[move][away] == 0 {
			w.firstAway[move][away] = w.moves
		}
		w.offGrid = max(row, -row) == w.shape.Rows || max(col, -col) == w.shape.Cols
		if w.offGrid {
			continue
		}
		// Distances are in cells of the board, where they are applied.
		here, there, distance := w.gridCell(w.row, w.col), w.gridCell(row, col), int16(step.rows*w.shape.Cols+step.cols)
		w.from[here], w.from[there] = w.from[there]+distance, w.from[here]-distance
		w.row, w.col = row, col
	}
}

// verdict is Right for any path that takes b to the goal.
func (w *walk) verdict(b, goal puzzle.Board) Verdict {
	if w.notPath || w.shape.Cells() != len(b) {
		return Verdict{Kind: Unreadable, Why: notAPath}
	}
	rows, cols := w.shape.Rows, w.shape.Cols
	row, col := b.Blank()/cols, b.Blank()%cols
	leaves := int64(0)
	for move, edge := range [...]int{puzzle.Down: rows - row, puzzle.Left: col + 1, puzzle.Right: cols - col, puzzle.Up: row + 1} {
		if at := w.firstAway[move][edge]; at > 0 && (leaves == 0 || at < leaves) {
			leaves = at
		}
	}
	if leaves > 0 {
		return Verdict{Kind: Illegal, HasLength: true, Length: w.moves, Why: leavesBoard(leaves)}
	}
	for cell, tile := range goal {
		if b[cell+int(w.from[w.gridCell(cell/cols-row, cell%cols-col)])] != tile {
			return Verdict{Kind: Unfinished, HasLength: true, Length: w.moves, Why: notAtGoal}
		}
	}
	return Verdict{Kind: Right, HasLength: true, Length: w.moves, Reaches: true}
}
