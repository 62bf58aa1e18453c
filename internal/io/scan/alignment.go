package scan

import "batch/internal/puzzle"

// alignmentWindow is the number of boards in which rowsMisaligned looks for a better alignment.
const alignmentWindow = 6

// tilesOn returns the tiles and the cells of the lines from first up to end, but for one.
func (r *recovery) tilesOn(first, end, but int) (tiles puzzle.TileSet, cells int) {
	for n := first; n < end; n++ {
		if l := r.lineAt(n); n != but {
			tiles.AddAll(l.Tiles)
			cells += l.Cells
		}
	}
	return tiles, cells
}

// rowsMisaligned reports whether the bad board has lost or gained a line, so that
// the boards after it line up better at some other line than the expected one.
func (r *recovery) rowsMisaligned(lines int, cases int64) bool {
	isBoard := func(tiles puzzle.TileSet, cells int) bool { return cells == r.Shape.Cells() && tiles.Len() == cells }
	validAt := func(first int) bool { return isBoard(r.tilesOn(first, first+lines, -1)) }

	suspect, cleanRows := false, r.cleanRows(lines)
	for n := 0; n < lines && !suspect; n++ {
		validWithout := isBoard(r.tilesOn(0, lines+1, n))
		suspect = validWithout || n > 0 && validAt(n) && cleanRows
	}
	if !suspect && validAt(lines) || r.Starved {
		return false
	}
	ended := r.lineAt((alignmentWindow+2)*lines-1).Cells == 0 && r.lines[len(r.lines)-1].Whole
	if r.Starved {
		return false
	}

	score := func(first int) (valid int) {
		for n := range alignmentWindow {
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
	afterGood := r.usual.known && cases-r.usual.lastGood <= 2*alignmentWindow
	if other >= aligned+alignmentWindow/2 && (afterGood || other == alignmentWindow) {
		return true
	}
	// Repeated boards line up everywhere: trust only one wrong cell within a row.
	tiles, _ := r.tilesOn(0, lines, -1)
	isOneWrongCell := tiles.Len() >= r.Shape.Cells()-1 && lines != r.Shape.Cells()
	return suspect && aligned > 0 && other >= aligned && !isOneWrongCell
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
