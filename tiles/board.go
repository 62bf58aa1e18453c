package tiles

import (
	"errors"
	"fmt"

	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/puzzle"
)

// Board is an arrangement of tiles, with sides from 2 to 10. It never changes, and
// can be compared with == and used as a map's key. The zero Board is no board.
type Board struct {
	shape puzzle.Shape
	cells string // a byte for each tile, in reading order
}

// NewBoard returns the board with some tiles in reading order, of which 0 is the blank.
func NewBoard(rows, cols int, tiles []int) (Board, error) {
	shape := puzzle.Shape{Rows: rows, Cols: cols}
	if !shape.Valid() {
		return Board{}, fmt.Errorf("tiles: the size is %v, but each side must be from %d to %d", shape, puzzle.MinSide, puzzle.MaxSide)
	}
	if len(tiles) != shape.Cells() {
		return Board{}, fmt.Errorf("tiles: a %v board has %d cells, not %d", shape, shape.Cells(), len(tiles))
	}
	var seen puzzle.TileSet
	cells := make([]byte, len(tiles))
	for cell, tile := range tiles {
		if tile < 0 || tile >= len(tiles) {
			return Board{}, fmt.Errorf("tiles: %d is no tile of a %v board, whose tiles are 0 to %d", tile, shape, len(tiles)-1)
		}
		if seen.Has(uint8(tile)) {
			return Board{}, fmt.Errorf("tiles: tile %d appears twice", tile)
		}
		seen.Add(uint8(tile))
		cells[cell] = uint8(tile)
	}
	return Board{shape, string(cells)}, nil
}

// Parse reads one board as the command reads a goal, such as "4 1 3/7 2 6/0 5 8" or "413726058".
// A board that is not square must show its rows, by slashes, line ends or brackets.
func Parse(text string) (Board, error) {
	cells, shape, problem := io.ParseBoard(text, puzzle.Shape{}, "")
	if cells == nil {
		return Board{}, errors.New("tiles: not a board: " + problem.Message)
	}
	return Board{shape, string(cells)}, nil
}

// String writes the board as Parse reads it, with a slash between two rows.
func (b Board) String() string {
	return string(format.Slashed.Append(nil, b.shape, puzzle.Board(b.cells)))
}
