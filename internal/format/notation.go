package format

import (
	"strconv"

	"batch/internal/puzzle"
)

// Notation is a way to spell a path. The zero Notation is Blank.
type Notation string

// The notations.
const (
	Blank   Notation = "blank"   // where the blank goes
	Tile    Notation = "tile"    // where the tile goes
	Numbers Notation = "numbers" // the tiles that move
)

// Notations lists the notations.
func Notations() []Notation { return []Notation{Blank, Tile, Numbers} }

// IsBlank reports whether paths are spelled as the solver spells them.
func (n Notation) IsBlank() bool { return n != Tile && n != Numbers }

// Direction turns the blank's move into the one that the notation names, or back.
func (n Notation) Direction(m puzzle.Move) puzzle.Move {
	if n == Tile {
		return m.Reverse()
	}
	return m
}

// Append respells the path of a board.
func (n Notation) Append(dst []byte, shape puzzle.Shape, b puzzle.Board, path []byte) []byte {
	switch n {
	case Tile:
		for _, letter := range path {
			move, _ := puzzle.MoveOf(letter)
			dst = append(dst, move.Reverse().Letter())
		}
		return dst
	case Numbers:
		var room [puzzle.MaxCells]uint8
		board, blank := puzzle.Board(append(room[:0], b...)), b.Blank()
		for i, letter := range path {
			if i > 0 {
				dst = append(dst, ' ')
			}
			move, _ := puzzle.MoveOf(letter)
			to, _ := shape.Step(blank, move)
			dst = puzzle.AppendTile(dst, board[to])
			board.Slide(blank, to)
			blank = to
		}
		return dst
	}
	return append(dst, path...)
}

// AppendEach spells each of a set of moves from one board, in the order of the letters dlru.
func (n Notation) AppendEach(dst []byte, shape puzzle.Shape, b puzzle.Board, moves puzzle.MoveSet) []byte {
	start := len(dst)
	for named := range puzzle.Moves {
		if move := n.Direction(named); moves.Has(move) {
			if n == Numbers && len(dst) > start {
				dst = append(dst, ' ')
			}
			dst = n.Append(dst, shape, b, []byte{move.Letter()})
		}
	}
	return dst
}

func (n Notation) name(move puzzle.Move, tile uint8) string {
	if n == Numbers {
		return "[" + strconv.Itoa(int(tile)) + "]"
	}
	return n.Direction(move).String()
}
