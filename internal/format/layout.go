package format

import (
	"strconv"

	"batch/internal/puzzle"
)

// Layout is the exact text around the cells of a board.
type Layout struct {
	Open, CellGap, RowGap, Close string
	OblongRowGap                 string // if set, for boards that are not square
	MayEnd                       string // may follow the last board too
	Blank                        byte
}

// Slashed writes a board and its size on one line: 1 2 3/4 5 0.
var Slashed = Layout{CellGap: " ", RowGap: "/", Blank: '0'}

// For returns the layout at a size: tiles of two digits cannot run together.
func (l Layout) For(shape puzzle.Shape) Layout {
	if !shape.IsSquare() && l.OblongRowGap != "" {
		l.RowGap = l.OblongRowGap
	}
	if !shape.OneDigit() && l.CellGap == "" {
		l.CellGap = " "
		if l.RowGap == "" {
			l.RowGap = " "
		}
	}
	return l
}

// Before returns the text before a cell.
func (l *Layout) Before(shape puzzle.Shape, cell int) string {
	switch {
	case cell == 0:
		return l.Open
	case cell%shape.Cols == 0:
		return l.RowGap
	}
	return l.CellGap
}

// Append writes a board.
func (l *Layout) Append(dst []byte, shape puzzle.Shape, b puzzle.Board) []byte {
	for cell, tile := range b {
		dst = append(dst, l.Before(shape, cell)...)
		if tile == 0 {
			dst = append(dst, l.Blank)
		} else {
			dst = puzzle.AppendTile(dst, tile)
		}
	}
	return append(dst, l.Close...)
}

// AppendHead writes what stands above so many cases.
func (f *Format) AppendHead(dst []byte, shape puzzle.Shape, cases int64) []byte {
	switch {
	case f.Header == Count:
		return append(strconv.AppendInt(dst, cases, 10), '\n')
	case f.Header == Side:
		return append(strconv.AppendInt(dst, int64(shape.Rows), 10), '\n')
	case f.Rows == CSVRows && f.Paired:
		return append(dst, "board,goal\n"...)
	case f.Rows == CSVRows:
		return append(dst, "board\n"...)
	}
	return dst
}

// AppendCase writes a board and, unless it is nil, its goal.
func (f *Format) AppendCase(dst []byte, shape puzzle.Shape, b, goal puzzle.Board) []byte {
	first := f.Layout.For(shape)
	second := first
	switch {
	case goal == nil:
		return first.Append(dst, shape, b)
	case f.Rows == CSVRows:
		first.Close = ","
	case f.Rows == JSONRows:
		first.Close, second.Open = "]],", `"goal":[[`
	}
	return second.Append(first.Append(dst, shape, b), shape, goal)
}
