package format

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"batch/internal/puzzle"
	"batch/internal/sys/quote"
)

const (
	defaultWidth = 80
	frameGap     = 2
	bold         = "\x1b[1m"
	highlight    = "\x1b[1;36m"
	plain        = "\x1b[0m"
)

// frame is one drawing: a board, and the cell of the tile that has just moved.
type frame struct {
	label string
	board puzzle.Board
	moved int
}

// appendSteps draws the boards on the way side by side, wrapped like words.
func (w *Wording) appendSteps(dst []byte, a *Answer) []byte {
	summary := a.Outcome.word("unsolvable")
	switch {
	case a.Outcome == Solved && a.Moves == 0:
		summary = "0 moves, already solved"
	case a.Outcome == Solved:
		summary = quote.Count(int64(a.Moves), "move") + ", " + string(w.AppendPath(nil, a))
	}
	dst = append(w.paint(dst, bold, fmt.Sprintf("Board %d: %s", a.Index, summary)), '\n')
	if a.Outcome == Invalid {
		return dst
	}

	frames := []frame{{"start", a.Board, -1}}
	for i, letter := range a.Path {
		move, _ := puzzle.MoveOf(letter)
		board := slices.Clone(frames[i].board)
		blank := board.Blank()
		to, _ := a.Shape.Step(blank, move)
		label := strconv.Itoa(i+1) + " " + w.Notation.name(move, board[to])
		board.Slide(blank, to)
		frames = append(frames, frame{label, board, blank})
	}
	digits := len(strconv.Itoa(a.Shape.Cells() - 1))
	boxWidth := a.Shape.Cols*(digits+1) + 3
	pitch := max(boxWidth, len("99 right"))
	for _, f := range frames {
		pitch = max(pitch, len(f.label))
	}
	pitch += frameGap
	width := w.Width
	if width == 0 {
		width = defaultWidth
	}
	for strip := range slices.Chunk(frames, max(1, (width+frameGap)/pitch)) {
		dst = append(dst, '\n')
		for line := range a.Shape.Rows + 3 {
			pad := 0
			for _, f := range strip {
				dst = append(dst, strings.Repeat(" ", pad)...)
				pad = pitch - boxWidth
				switch line {
				case 0:
					dst, pad = append(dst, f.label...), pitch-len(f.label)
				case 1:
					dst = append(dst, "┌"+strings.Repeat("─", boxWidth-2)+"┐"...)
				case a.Shape.Rows + 2:
					dst = append(dst, "└"+strings.Repeat("─", boxWidth-2)+"┘"...)
				default:
					dst = w.appendRow(dst, f, (line-2)*a.Shape.Cols, a.Shape.Cols, digits)
				}
			}
			dst = append(dst, '\n')
		}
	}
	return dst
}

func (w *Wording) appendRow(dst []byte, f frame, first, cols, digits int) []byte {
	dst = append(dst, "│ "...)
	for cell := first; cell < first+cols; cell++ {
		tile := f.board[cell]
		if digits > 1 && tile < 10 {
			dst = append(dst, ' ')
		}
		switch {
		case tile == 0:
			dst = append(dst, "·"...)
		case cell == f.moved:
			dst = w.paint(dst, highlight, strconv.Itoa(int(tile)))
		default:
			dst = puzzle.AppendTile(dst, tile)
		}
		dst = append(dst, ' ')
	}
	return append(dst, "│"...)
}

func (w *Wording) paint(dst []byte, style, text string) []byte {
	if w.Colour {
		text = style + text + plain
	}
	return append(dst, text...)
}
