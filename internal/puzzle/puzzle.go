// Package puzzle defines sliding-tile boards, their moves, goals and symmetries.
//
// A board lists its tiles in reading order, with 0 for the blank. A move names
// where the blank goes. Nothing here searches: solvability comes from parity.
package puzzle

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// Limits on a board's size.
const (
	MinSide  = 2
	MaxSide  = 10
	MaxCells = MaxSide * MaxSide
)

// Shape is a board's size. The zero Shape means "not known yet".
type Shape struct{ Rows, Cols int }

// Square returns the shape of an n by n board.
func Square(n int) Shape { return Shape{n, n} }

// ParseShape reads a size such as "3x4", or "4" for a square.
func ParseShape(text string) (Shape, error) {
	rows, cols, hasBoth := strings.Cut(strings.ToLower(text), "x")
	if !hasBoth {
		cols = rows
	}
	r, rowsErr := strconv.Atoi(rows)
	c, colsErr := strconv.Atoi(cols)
	if rowsErr != nil || colsErr != nil || !(Shape{r, c}).Valid() {
		return Shape{}, fmt.Errorf("want rows x columns, each from %d to %d, such as 3x4", MinSide, MaxSide)
	}
	return Shape{r, c}, nil
}

func (s Shape) String() string { return strconv.Itoa(s.Rows) + "x" + strconv.Itoa(s.Cols) }

// Cells counts the tiles and the blank.
func (s Shape) Cells() int { return s.Rows * s.Cols }

// Known reports whether s is a size rather than the zero Shape.
func (s Shape) Known() bool { return s.Rows != 0 }

// OneDigit reports whether every tile is written with one character.
func (s Shape) OneDigit() bool { return s.Cells() <= 10 }

// Colour is the cell's colour on a chessboard, 0 or 1. Every move changes the blank's.
func (s Shape) Colour(cell int) int { return (cell/s.Cols + cell%s.Cols) & 1 }

// Move is where the blank goes. Moves are numbered in the alphabetical order of
// their letters, so trying them in turn finds the alphabetically first path.
type Move uint8

// The moves, and how many there are.
const (
	Down Move = iota
	Left
	Right
	Up
	Moves
)

// Letter spells the move in a path.
func (m Move) Letter() byte { return "dlru"[m] }

// Reverse returns the move that undoes m.
func (m Move) Reverse() Move { return Up - m }

func (m Move) String() string { return [...]string{"down", "left", "right", "up"}[m] }

// MoveSet has a bit for each move.
type MoveSet uint8

// With returns the set with one more move.
func (s MoveSet) With(m Move) MoveSet { return s | 1<<m }

// Has reports whether a move is in the set.
func (s MoveSet) Has(m Move) bool { return s>>m&1 != 0 }

// MoveOf reads a lower-case letter of a path.
func MoveOf(letter byte) (m Move, ok bool) {
	switch letter {
	case 'd':
		return Down, true
	case 'l':
		return Left, true
	case 'r':
		return Right, true
	case 'u':
		return Up, true
	}
	return 0, false
}

// Step returns the cell that m leads to, or false at the board's edge.
func (s Shape) Step(cell int, m Move) (int, bool) {
	switch m {
	case Down:
		return cell + s.Cols, cell+s.Cols < s.Cells()
	case Left:
		return cell - 1, cell%s.Cols > 0
	case Right:
		return cell + 1, cell%s.Cols < s.Cols-1
	default:
		return cell - s.Cols, cell >= s.Cols
	}
}

// NoCell stands for the cell beyond an edge.
const NoCell = -1

// Neighbours returns, for each cell, where each move leads, or NoCell.
func (s Shape) Neighbours() [][Moves]int8 {
	table := make([][Moves]int8, s.Cells())
	for cell := range table {
		for move := range Moves {
			table[cell][move] = NoCell
			if to, ok := s.Step(cell, move); ok {
				table[cell][move] = int8(to)
			}
		}
	}
	return table
}

// Valid reports whether both sides are within the limits.
func (s Shape) Valid() bool { return min(s.Rows, s.Cols) >= MinSide && max(s.Rows, s.Cols) <= MaxSide }

// IsSquare reports whether there are as many rows as columns.
func (s Shape) IsSquare() bool { return s.Rows == s.Cols }

// ShapesOf lists the sizes that have so many cells, the widest first.
func ShapesOf(cells int) (shapes []Shape) {
	for rows := MinSide; rows <= MaxSide; rows++ {
		if s := (Shape{rows, cells / rows}); s.Valid() && s.Cells() == cells {
			shapes = append(shapes, s)
		}
	}
	return shapes
}

// SquareOf returns the square size that has so many cells, or the zero Shape.
func SquareOf(cells int) Shape {
	for side := MinSide; side <= MaxSide; side++ {
		if side*side == cells {
			return Square(side)
		}
	}
	return Shape{}
}

// Board holds each of the tiles 0 to n-1 once, in reading order.
type Board []uint8

// Blank returns the blank's cell.
func (b Board) Blank() int { return bytes.IndexByte(b, 0) }

// Slide moves the blank from one cell to another.
func (b Board) Slide(blank, to int) { b[blank], b[to] = b[to], 0 }

// InsertBlank makes a board of an order of 0, 1, 2... that fills all but b's last cell.
func (b Board) InsertBlank(blank int) {
	for i := range len(b) - 1 {
		b[i]++
	}
	copy(b[blank+1:], b[blank:])
	b[blank] = 0
}

// Append writes the tiles as numbers with sep between them.
func (b Board) Append(dst []byte, sep byte) []byte {
	for i, tile := range b {
		if i > 0 {
			dst = append(dst, sep)
		}
		dst = AppendTile(dst, tile)
	}
	return dst
}

// AppendTile writes a tile's number.
func AppendTile(dst []byte, tile uint8) []byte {
	if tile >= 10 {
		dst = append(dst, '0'+tile/10)
	}
	return append(dst, '0'+tile%10)
}

func (b Board) String() string { return string(b.Append(nil, ' ')) }

// Parity is the invariant of a board: two boards reach each other exactly when
// theirs are equal. A move swaps two cells and changes the blank's colour, so
// it keeps the sum of the permutation's parity and that colour.
func (s Shape) Parity(b Board) int {
	var visited [MaxCells]bool
	swaps := len(b)
	for start := range b {
		if visited[start] {
			continue
		}
		swaps--
		for cell := start; !visited[cell]; cell = int(b[cell]) {
			visited[cell] = true
		}
	}
	return (swaps + s.Colour(b.Blank())) & 1
}

// SwapTiles exchanges the first two tiles, which flips the board's parity.
func (b Board) SwapTiles() {
	i, j := 0, 1
	if b[0] == 0 {
		i = 2
	} else if b[1] == 0 {
		j = 2
	}
	b[i], b[j] = b[j], b[i]
}
