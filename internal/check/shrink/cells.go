package shrink

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"batch/internal/puzzle"
)

// separators may stand between two cells.
const separators = " \t\r\n,;|/[](){}\"'"

// span is where a cell is written.
type span struct{ start, end int }

// find returns where a board is first written in some text, from an offset on.
func (f *file) find(text string, from int, board puzzle.Board) (start, end int, isFound bool) {
	var room [puzzle.MaxCells]span
	cells := room[:len(board)]
	for start = from; start < len(text); start++ {
		if f.match(text, start, board, cells) {
			return start, cells[len(cells)-1].end, true
		}
	}
	return 0, 0, false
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

// respell returns the text of a case with its cells moved, so that they make another board.
func (f *file) respell(c *testCase, board puzzle.Board) string {
	cells := make([]span, len(board))
	f.match(c.text, 0, c.board, cells)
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
