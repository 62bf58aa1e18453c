package sniff

import (
	"slices"

	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// This file finds where a row holds boards.

// place is where a row holds a board.
type place struct {
	first, count int // fields
	cells        int
	shape        puzzle.Shape // unknown if its cells do not tell
	hash         bool
}

func (p place) covers(field int) bool { return p.first <= field && field < p.first+p.count }

func (p place) overlaps(other place) bool { return p.covers(other.first) || other.covers(p.first) }

// maxFields bounds the search for a board in a very wide table.
const maxFields = 1 << 12

// boards returns the places in a row that hold a valid board.
func (t *table) boards(r *row) []place {
	if r.searched {
		return r.boards
	}
	r.boards, r.searched = nil, true
	fields := r.Fields[:min(len(r.Fields), maxFields)]
	reader := NewField(syntax.Grammar{Blank: t.prose.blank})
	reader.IsGoal = true
	tiles := make([]uint8, len(fields))
	for i, field := range fields {
		tiles[i] = syntax.NotATile
		if isIndex := t.indexed && i == 0; len(field) <= 4*syntax.MaxSize && !isIndex {
			t.searchField(r, i, &reader)
			tiles[i] = tileOfField(&reader)
		}
	}
	for first := range tiles {
		t.searchRun(r, tiles, first)
	}
	return r.boards
}

func (t *table) searchField(r *row, i int, reader *syntax.Field) {
	reader.Shape = t.file.Shape
	parsed := reader.Parse(r.Fields[i], startOfText)
	found := place{first: i, count: 1, cells: parsed.Cells, shape: parsed.Shape, hash: slices.Contains(r.Fields[i], '#')}
	if shapes := puzzle.ShapesOf(parsed.Cells); parsed.Board == nil {
		// It may be valid but for its size, which the reader of rows will then say.
		for _, shape := range shapes {
			if parsed.Board == nil {
				reader.Shape = shape
				parsed = reader.Parse(r.Fields[i], startOfText)
			}
		}
	}
	if parsed.Board != nil && t.suits(found.cells) {
		r.boards = append(r.boards, found)
	}
}

// tileOfField returns the tile of the field that was parsed last, if it is one cell or empty.
func tileOfField(reader *syntax.Field) uint8 {
	g, tokens := reader.Grammar, &reader.Tokens
	g.Shape = puzzle.Square(puzzle.MaxSide)
	switch {
	case tokens.Len() == 1 && tokens.ProseEnd == 0:
		return 0
	case tokens.Len() == 2 && tokens.ProseEnd == 0:
		return g.Tile(tokens.Peek(0), 0)
	}
	return syntax.NotATile
}

// searchRun looks for the longest run of fields, from a first one, that make a board.
func (t *table) searchRun(r *row, tiles []uint8, first int) {
	var seen puzzle.TileSet
	var found place
	largest := 0
	for i, tile := range tiles[first:] {
		if tile >= puzzle.MaxCells || seen.Has(tile) {
			break
		}
		seen.Add(tile)
		largest = max(largest, int(tile))
		cells, given := i+1, t.file.Shape
		if largest == i && len(puzzle.ShapesOf(cells)) > 0 && t.suits(cells) && (!given.Known() || given.Cells() == cells) {
			found = place{first: first, count: cells, cells: cells, shape: t.runShape(cells)}
		}
	}
	// With more of the next tiles beside it, the run is likely part of a larger board that has lost one.
	next := 0
	for tile := found.cells; tile < found.cells+3; tile++ {
		if slices.Contains(tiles, uint8(tile)) {
			next++
		}
	}
	if found.count > 0 && next < 2 {
		r.boards = append(r.boards, found)
	}
}

func (t *table) runShape(cells int) puzzle.Shape {
	if t.file.Shape.Known() {
		return t.file.Shape
	}
	return puzzle.SquareOf(cells)
}

// needsBlank reports whether the first board has the blank that is guessed. If that is a number, no other may lack it.
func (t *table) needsBlank() bool {
	if t.data < 0 || len(t.boards(t.model())) == 0 {
		return false
	}
	plainEvidence, plain := *t.evidence, *t
	plainEvidence.prose.blank, plain.evidence = "", &plainEvidence
	isAsLarge := func(p place) bool { return p.cells >= slices.MaxFunc(t.boards(t.model()), byCells).cells }
	for n := t.data; t.row(n) != nil && (n == t.data || t.guessesNumber() && n < t.data+sampleRows); n++ {
		if slices.ContainsFunc(plain.boards(&row{Sample: t.row(n).Sample}), isAsLarge) {
			return false
		}
	}
	return true
}

func byCells(a, b place) int { return a.cells - b.cells }
