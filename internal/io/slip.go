package io

// slipWindow is the number of boards in which rowsSlipped looks for a better alignment.
const slipWindow = 6

// rowsSlipped reports whether the bad board has lost or gained a line, so that
// the boards after it line up better at some other line than the expected one.
func (s *scanner) rowsSlipped(lines int) bool {
	total := s.shape.Cells()
	valid := func(first, skipped int) bool {
		last := first + lines
		if skipped >= 0 {
			last++
		}
		tiles, cells := s.tilesOn(first, last, skipped)
		return tiles == total && cells == total
	}
	suspect := false
	for n := range lines {
		suspect = suspect || valid(0, n) || n > 0 && valid(n, -1) && s.cleanRows(lines)
	}
	if !suspect && valid(lines, -1) || s.starved {
		return false
	}

	score := func(first int) (n int) {
		for board := range slipWindow {
			if valid(first+board*lines, -1) {
				n++
			}
		}
		return n
	}
	ended := s.lineAt((slipWindow+2)*lines-1).cells == 0 && s.lines[len(s.lines)-1].whole
	if s.starved {
		return false
	}
	aligned, other := score(lines), 0
	for first := 1; first < 2*lines; first++ {
		if first != lines {
			other = max(other, score(first))
		}
	}
	if ended && len(s.lines)%lines != 0 && other > 0 && other >= aligned {
		return true // the lines left do not add up to whole boards
	}
	// Among bad boards a few windows are valid by chance.
	afterGood := s.habits.known && s.cases-s.habits.lastGood <= 2*slipWindow
	if other >= aligned+slipWindow/2 && (afterGood || other == slipWindow) {
		return true
	}
	// Repeated boards line up everywhere: trust only a slip of one cell within a row.
	tiles, _ := s.tilesOn(0, lines, -1)
	return suspect && aligned > 0 && other >= aligned && (tiles < total-1 || lines == total)
}

func (s *scanner) cleanRows(lines int) bool {
	for n := range lines {
		if tiles, cells := s.tilesOn(n, n+1, -1); tiles != cells || cells*lines != s.shape.Cells() {
			return false
		}
	}
	return true
}

// tilesOn counts the distinct tiles and the cells on some lines, all but one.
func (s *scanner) tilesOn(first, end, skipped int) (tiles, cells int) {
	var all tileSet
	for n := first; n < end; n++ {
		if l := s.lineAt(n); n != skipped {
			all[0], all[1], cells = all[0]|l.tiles[0], all[1]|l.tiles[1], cells+l.cells
		}
	}
	return all.len(), cells
}
