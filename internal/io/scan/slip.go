package scan

import (
	"math/bits"

	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// slipWindow is the number of boards in which rowsSlipped looks for a better alignment.
const slipWindow = 6

// content counts the cells of some lines, and sums a hash of each line's tiles. Two
// running sums tell at once whether the lines between them may make a board.
type content struct {
	cells int
	hash  uint64
}

func (c content) plus(other content) content {
	return content{c.cells + other.cells, c.hash + other.hash}
}

func (c content) minus(other content) content {
	return content{c.cells - other.cells, c.hash - other.hash}
}

// tileHash is SplitMix64.
func tileHash(tile int) uint64 {
	hash := uint64(tile+1) * 0x9e3779b97f4a7c15
	hash = (hash ^ hash>>30) * 0xbf58476d1ce4e5b9
	hash = (hash ^ hash>>27) * 0x94d049bb133111eb
	return hash ^ hash>>31
}

func contentOf(l *syntax.Line) content {
	c := content{cells: l.Cells}
	for half, tiles := range l.Tiles {
		for ; tiles != 0; tiles &= tiles - 1 {
			c.hash += tileHash(64*half + bits.TrailingZeros64(tiles))
		}
	}
	return c
}

// contentOn sums up the lines from first up to end, as far as there are any.
func (r *recovery) contentOn(first, end int) content {
	r.lineAt(end - 1)
	end = min(end, len(r.lines))
	if first >= end {
		return content{}
	}
	last := &r.lines[end-1]
	return last.before.plus(contentOf(&last.Line)).minus(r.lines[first].before)
}

// rowsSlipped reports whether the bad board has lost or gained a line, so that
// the boards after it line up better at some other line than the expected one.
func (r *recovery) rowsSlipped(lines int, cases int64) bool {
	board := content{cells: r.Shape.Cells()}
	for tile := range board.cells {
		board.hash += tileHash(tile)
	}
	validAt := func(first int) bool { return r.contentOn(first, first+lines) == board }

	suspect, cleanRows := false, r.cleanRows(lines)
	for n := 0; n < lines && !suspect; n++ {
		validWithout := r.contentOn(0, lines+1).minus(r.contentOn(n, n+1)) == board
		suspect = validWithout || n > 0 && validAt(n) && cleanRows
	}
	if !suspect && validAt(lines) || r.Starved {
		return false
	}
	ended := r.lineAt((slipWindow+2)*lines-1).Cells == 0 && r.lines[len(r.lines)-1].Whole
	if r.Starved {
		return false
	}

	score := func(first int) (valid int) {
		for n := range slipWindow {
			if validAt(first + n*lines) {
				valid++
			}
		}
		return valid
	}
	aligned, other := score(lines), 0
	for first := 1; first < 2*lines; first++ {
		if first != lines {
			other = max(other, score(first))
		}
	}
	if ended && len(r.lines)%lines != 0 && other > 0 && other >= aligned {
		return true // the lines left do not add up to whole boards
	}
	// Among bad boards a few windows are valid by chance.
	afterGood := r.habits.known && cases-r.habits.lastGood <= 2*slipWindow
	if other >= aligned+slipWindow/2 && (afterGood || other == slipWindow) {
		return true
	}
	// Repeated boards line up everywhere: trust only a slip of one cell within a row.
	var tiles puzzle.TileSet
	for n := range lines {
		tiles.AddAll(r.lineAt(n).Tiles)
	}
	slipOfOneCell := tiles.Len() >= board.cells-1 && lines != board.cells
	return suspect && aligned > 0 && other >= aligned && !slipOfOneCell
}

// cleanRows reports whether each of the bad board's lines is a row of different tiles.
func (r *recovery) cleanRows(lines int) bool {
	for n := range lines {
		if l := r.lineAt(n); l.Tiles.Len() != l.Cells || l.Cells*lines != r.Shape.Cells() {
			return false
		}
	}
	return true
}
