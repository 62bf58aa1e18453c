package shrink

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"batch/internal/puzzle"
)

// separators may stand between two cells.
const separators = " \t\r\n,;|/[](){}\"'"

// span is a stretch of text.
type span struct{ start, end int }

// find returns the cells of the first copy of a board that starts between two offsets, or nil.
func (f *file) find(text string, from, to int, board puzzle.Board) []span {
	cells := make([]span, len(board))
	for start := from; start < min(to, len(text)); start++ {
		if f.match(text, start, board, cells) {
			return cells
		}
	}
	return nil
}

// match reports whether a board is written at an offset, and fills in where its cells are.
func (f *file) match(text string, at int, board puzzle.Board, cells []span) bool {
	for cell, tile := range board {
		if cell > 0 {
			at = len(text) - len(strings.TrimLeft(text[at:], separators))
		}
		size := f.sizeOfCell(text[at:], tile)
		if size == 0 {
			return false
		}
		cells[cell] = span{at, at + size}
		at += size
	}
	return true
}

// sizeOfCell returns 0 if the text does not start with the tile.
func (f *file) sizeOfCell(text string, tile uint8) int {
	if digits := strconv.Itoa(int(tile)); strings.HasPrefix(text, digits) {
		return len(digits)
	}
	sign, size := utf8.DecodeRuneInString(text)
	switch {
	case tile != 0:
		return 0
	case f.blank != "" && strings.HasPrefix(text, f.blank):
		return len(f.blank)
	case strings.ContainsRune(separators+"123456789", sign):
		return 0
	}
	return size
}

// cellsOf returns nil if they are not plain numbers in reading order.
func (f *file) cellsOf(c *testCase) []span { return f.find(c.text, 0, len(c.text), c.board) }

// respell returns the text of a case with its cells moved, so that they make another board.
func (f *file) respell(c *testCase, board puzzle.Board) string {
	cells := f.cellsOf(c)
	spelling := make([]string, len(board))
	for cell, tile := range c.board {
		spelling[tile] = c.text[cells[cell].start:cells[cell].end]
	}
	var text strings.Builder
	done := 0
	for cell, tile := range board {
		text.WriteString(c.text[done:cells[cell].start] + spelling[tile])
		done = cells[cell].end
	}
	return text.String() + c.text[done:]
}
