package sniff

import (
	"slices"

	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// This file finds where a row holds boards.

// nearCells is how many cells make a field that is no board look like one.
const nearCells = 8

// maxFields bounds the search for a board in a very wide table.
const maxFields = 1 << 12

// boards returns the places in a row that hold a valid board.
func (t *table) boards(r *row) []place {
	if r.searched == t.blank+" " {
		return r.boards
	}
	r.boards, r.near, r.searched = nil, false, t.blank+" "
	fields := r.Fields[:min(len(r.Fields), maxFields)]
	reader := syntax.Field{Grammar: syntax.Grammar{Blank: t.blank}}
	tiles := make([]uint8, len(fields))
	for i, field := range fields {
		tiles[i] = syntax.NotATile
		if len(field) <= syntax.MaxSize {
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
	r.near = r.near || parsed.Board == nil && parsed.Cells >= nearCells && !syntax.IsWordy(r.Fields[i])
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

func (t *table) suits(cells int) bool { return t.blank == t.file.Blank || suits(t.blank, cells) }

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
	if found.count > 0 {
		r.boards = append(r.boards, found)
	}
}

func (t *table) runShape(cells int) puzzle.Shape {
	if t.file.Shape.Known() {
		return t.file.Shape
	}
	return puzzle.SquareOf(cells)
}
