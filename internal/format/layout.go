package format

import "batch/internal/puzzle"

// Layout is the exact text around the cells of a board.
type Layout struct {
	Open, CellGap, RowGap, Close string
	Blank                        byte
}

// For returns the layout at a size: tiles of two digits cannot run together.
func (l Layout) For(shape puzzle.Shape) Layout {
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
