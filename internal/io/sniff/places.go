package sniff

import (
	"cmp"
	"slices"

	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// maxFields bounds the search for a board in a very wide table.
const maxFields = 1 << 12

// place is where a row holds a board: in one field, or in a run of fields with a cell each.
type place struct {
	first, count int // fields
	cells        int
	shape        puzzle.Shape // unknown if its cells do not tell
	hash         bool
}

func (p place) covers(field int) bool { return p.first <= field && field < p.first+p.count }

func (p place) overlaps(other place) bool { return p.covers(other.first) || other.covers(p.first) }

// boardsIn returns the places in a row that hold a valid board.
func (t *table) boardsIn(fields [][]byte) (found []place) {
	reader := &t.reader
	reader.IsGoal = true
	tiles := slices.Repeat([]uint8{syntax.NotATile}, min(len(fields), maxFields))
	for i, field := range fields[:len(tiles)] {
		if isIndex := t.indexed && i == 0; isIndex || len(field) > 4*syntax.MaxSize {
			continue
		}
		reader.Shape = t.file.Shape
		parsed := reader.Parse(field, startOfText)
		p := place{first: i, count: 1, cells: parsed.Cells, shape: parsed.Shape, hash: slices.Contains(field, '#')}
		tiles[i] = onlyTile(reader)
		// It may be valid but for its size, which the reader of rows will then say.
		for _, reader.Shape = range puzzle.ShapesOf(parsed.Cells) {
			if parsed.Board == nil {
				parsed = reader.Parse(field, startOfText)
			}
		}
		if parsed.Board != nil && t.suits(p.cells) {
			found = append(found, p)
		}
	}
	for first := range tiles {
		if cells := t.longestRun(tiles[first:]); cells > 0 && !hasNextTiles(tiles, cells) {
			found = append(found, t.run(first, cells))
		}
	}
	return found
}

// onlyTile returns the tile of the field that was parsed last, if it is one cell or empty.
func onlyTile(reader *syntax.Field) uint8 {
	g, tokens := reader.Grammar, &reader.Tokens
	g.Shape = puzzle.Square(puzzle.MaxSide)
	switch {
	case tokens.ProseEnd > 0 || tokens.Len() > 2:
		return syntax.NotATile
	case tokens.Len() == 1:
		return 0
	}
	return g.Tile(tokens.Peek(0), 0)
}

// longestRun returns the cells of the largest board that some tiles start with, or 0.
func (t *table) longestRun(tiles []uint8) (longest int) {
	var seen puzzle.TileSet
	for i, tile := range tiles {
		if tile >= puzzle.MaxCells || seen.Has(tile) {
			break
		}
		seen.Add(tile)
		cells, given := i+1, t.file.Shape
		hasSize := len(puzzle.ShapesOf(cells)) > 0 && t.suits(cells) && (!given.Known() || given.Cells() == cells)
		if hasSize && int(slices.Max(tiles[:cells])) == cells-1 {
			longest = cells
		}
	}
	return longest
}

// hasNextTiles reports whether a run of so many cells is likely part of a larger board that has lost one.
func hasNextTiles(tiles []uint8, cells int) bool {
	next := slices.DeleteFunc([]int{cells, cells + 1, cells + 2}, func(tile int) bool { return !slices.Contains(tiles, uint8(tile)) })
	return len(next) > 1
}

func (t *table) run(first, cells int) place {
	return place{first: first, count: cells, cells: cells, shape: cmp.Or(t.file.Shape, puzzle.SquareOf(cells))}
}
