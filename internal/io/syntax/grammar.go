// Package syntax takes bytes to tokens, and tokens to a board or to what is wrong with it.
//
// A token is a run of characters between separators. On a board of up to ten cells
// it is one cell, one whole row or one whole board: 4, 4#5 or 123405786. On a larger
// one it is one cell, but for sixteen hexadecimal digits. A case is all that makes one
// answer: any size line or serial number, a board, and any goal.
//
// What is made of a text never depends on the pieces in which it arrives.
package syntax

import (
	"slices"

	"batch/internal/puzzle"
)

// Grammar says how the cases of a text are written.
type Grammar struct {
	Shape puzzle.Shape
	Blank string // one more spelling of the blank

	Serial bool // a number may lead a board's line
	// Before this offset, a line of rows and columns may stand above a board.
	SizeLinesEnd int64
	Paired       bool // a goal follows each board
	GoalsNamed   bool // and must be labelled as one
	GoalsAbove   bool // a board that is labelled as a goal holds for those after it
	// KeepsRows refuses a board whose lines or brackets give it another size.
	KeepsRows bool
	Strict    bool // no hexadecimal boards
}

// Parser applies a grammar to a queue. Its methods name tokens by their place in the queue.
type Parser struct {
	Grammar
	*Queue
}

// Flaw is what keeps some tokens from being a board.
type Flaw uint8

// The flaws.
const (
	NoFlaw Flaw = iota
	CutShort
	NotCells
	BadLength
	OutOfRange
	Twice
	WordAfterBlank
	OtherShape
	MisplacedGoal
	NoGoal
	LabelInRow
)

// Reading is what became of the tokens of one board, or of one case.
type Reading struct {
	First, Next int // tokens; for a case, First is that of its last board
	Flaw        Flaw
	Token, Char int // where the first flaw is
	Cells       int // read before any flaw that stops the reading
	Seen        puzzle.TileSet
	Written     puzzle.Shape // for OtherShape
}

// Case is room for a board and its goal.
type Case [2 * puzzle.MaxCells]uint8

// WithShape returns the same parser for another size.
func (r Parser) WithShape(shape puzzle.Shape) Parser {
	r.Shape = shape
	return r
}

// CaseCells counts the cells of a board and any goal.
func (g *Grammar) CaseCells() int {
	if g.Paired {
		return 2 * g.Shape.Cells()
	}
	return g.Shape.Cells()
}

func (g *Grammar) isBlank(t *Token) bool { return g.Blank != "" && string(t.Bytes()) == g.Blank }

func (g *Grammar) isHex(t *Token) bool {
	return IsHex(t.Bytes()) && g.Shape.Cells() == int(t.Size) && !g.Strict
}

// IsCells reports whether a token is made of what cells are made of.
func (g *Grammar) IsCells(t *Token) bool {
	switch {
	case t.Text.Kind != NoText:
		return false
	case t.Class == Digit || g.isBlank(t):
		return true
	case !g.Shape.OneDigit():
		return t.Class == BlankSign && t.Size == 1 || g.isHex(t)
	case t.Class != Junk:
		return t.Class == BlankSign
	}
	return !slices.ContainsFunc(t.Bytes(), func(c byte) bool { return g.tileOfChar(c) == NotATile })
}

// Width returns the number of cells that a token is, or was meant to be.
func (g *Grammar) Width(t *Token) int {
	size := int(t.Chars)
	switch {
	case size <= 1 || g.isBlank(t):
		return 1
	case !g.Shape.OneDigit() && !g.isHex(t):
		return 1
	case size != g.Shape.Cols && size != g.Shape.Cells() && !g.IsCells(t):
		return 1
	}
	return size
}

func (g *Grammar) tileOfChar(c byte) uint8 {
	if len(g.Blank) == 1 && c == g.Blank[0] {
		return 0
	}
	return TileOf[c]
}

// Tile returns the tile of one of a token's cells, or a number above every tile.
func (g *Grammar) Tile(t *Token, char int) uint8 {
	switch {
	case g.isBlank(t):
		return 0
	case char >= KeptBytes:
		return NotATile
	case g.Shape.OneDigit():
		return g.tileOfChar(t.Bytes()[char])
	case g.isHex(t):
		return hexTile(t.Bytes()[char])
	case t.Class == Digit:
		return uint8(min(t.Value, NotATile))
	case t.Class == BlankSign && t.Size == 1:
		return 0
	}
	return NotATile
}

// Tiles returns those of a token's cells that are tiles of the board.
func (g *Grammar) Tiles(t *Token) (tiles puzzle.TileSet) {
	cells := g.Width(t)
	if g.Shape.OneDigit() {
		cells = len(t.Bytes())
	}
	for char := range cells {
		if tile := g.Tile(t, char); int(tile) < g.Shape.Cells() {
			tiles.Add(tile)
		}
	}
	return tiles
}

// ReadBoard reads a board from token i on. It reads on past a wrong tile, since the
// tiles that turn out to be missing make the best hint.
func (r *Parser) ReadBoard(i int, dst puzzle.Board) Reading {
	read := Reading{First: i}
	flawed := func(flaw Flaw, char int) {
		if read.Flaw == NoFlaw {
			read.Flaw, read.Token, read.Char = flaw, i, char
		}
	}
	total := r.Shape.Cells()
	for ; read.Cells < total; i++ {
		t := r.Peek(i)
		width := r.Width(t)
		switch {
		case t.Class == End:
			flawed(CutShort, 0)
			return read
		case t.Label.Kind != NoText && read.Cells%r.Shape.Cols != 0:
			flawed(LabelInRow, 0)
			return read
		case !r.IsCells(t):
			flawed(NotCells, 0)
			return read
		case !r.fitsAt(read.Cells, width):
			flawed(BadLength, 0)
			return read
		}
		for char := range width {
			tile := r.Tile(t, char)
			if int(tile) >= total {
				flawed(OutOfRange, char)
			} else if read.Seen.Has(tile) {
				flawed(Twice, char)
			}
			read.Seen.Add(tile)
			dst[read.Cells] = tile
			read.Cells++
		}
		if t.BeforeHash && r.hashIsBlank(&read, t) {
			flawed(WordAfterBlank, int(t.Chars))
			return read
		}
	}
	read.Next = i
	return read
}

// fitsAt reports whether a token of some width may follow so many cells.
func (g *Grammar) fitsAt(cells, width int) bool {
	isRow := width == g.Shape.Cols && cells%g.Shape.Cols == 0
	isBoard := width == g.Shape.Cells() && cells == 0
	return width == 1 || isRow || isBoard
}

// hashIsBlank reports whether a # after the token would complete the board or its row.
func (g *Grammar) hashIsBlank(read *Reading, t *Token) bool {
	completesRow := t.Breaks == 0 && (read.Cells+1)%g.Shape.Cols == 0
	return !read.Seen.Has(0) && (completesRow || read.Cells+1 == g.Shape.Cells())
}

// ReadCase reads a case from token i on.
func (r *Parser) ReadCase(i int, dst *Case) Reading {
	cells := r.Shape.Cells()
	read := r.readPart(r.BoardStart(i), dst[:cells], false)
	if read.Flaw == NoFlaw && r.Paired {
		read = r.readPart(r.pastSizeLine(read.Next), dst[cells:2*cells], true)
	}
	return read
}

func (r *Parser) readPart(i int, dst puzzle.Board, isGoal bool) Reading {
	switch t := r.Peek(i); {
	case t.Class == End || t.Text.Kind != NoText:
	case !isGoal && t.Label.Role == Goal && !r.GoalsAbove:
		return Reading{First: i, Token: i, Flaw: MisplacedGoal}
	case isGoal && (t.Label.Role == Start || r.GoalsNamed && t.Label.Role != Goal):
		return Reading{First: i, Token: i, Flaw: NoGoal}
	}
	read := r.ReadBoard(i, dst)
	if read.Flaw == NoFlaw && r.KeepsRows {
		if read.Written = r.Written(read); read.Written.Known() && read.Written != r.Shape {
			read.Flaw, read.Token = OtherShape, i
		}
	}
	return read
}

// BoardStart returns the token after any size line or serial number at token i.
func (r *Parser) BoardStart(i int) int {
	i = r.pastSizeLine(i)
	if !r.Serial || r.Peek(i).Class != Digit || r.Peek(i).Breaks == 0 {
		return i
	}
	cells := r.Shape.Cells()
	if own := r.Width(r.Peek(i)); r.LineFrom(i, cells+2).Cells == cells+own {
		return i + 1
	}
	return i
}

func (r *Parser) pastSizeLine(i int) int {
	if r.Peek(i).Offset < r.SizeLinesEnd && r.SizeLine(i) == r.Shape {
		return i + 2
	}
	return i
}

// NearlyBoard reports whether a token is a whole board but for one wrong or lost cell.
func (g *Grammar) NearlyBoard(t *Token) bool {
	tiles, cells := g.Tiles(t), g.Shape.Cells()
	lost := cells - int(t.Size)
	return g.Shape.OneDigit() && cells > 4 && (lost == 0 || lost == 1) && tiles.Len() == cells-1
}

// LostZero reports whether a 0 in front would make a number a row or a board.
func (g *Grammar) LostZero(t *Token) bool {
	tiles, size := g.Tiles(t), int(t.Size)+1
	tiles.Add(0)
	return g.Shape.OneDigit() && t.Class == Digit && tiles.Len() == size && (size == g.Shape.Cols || size == g.Shape.Cells())
}

// IsValid reports whether a valid case starts at token i.
func (r *Parser) IsValid(i int) bool {
	var cells Case
	return r.ReadCase(i, &cells).Flaw == NoFlaw
}

// AppendCells lists the cells of a valid token.
func (g *Grammar) AppendCells(cells []Cell, t *Token) []Cell {
	width := g.Width(t)
	if width == 1 {
		return append(cells, Cell{Offset: t.Offset, Size: int(t.Size), Tile: g.Tile(t, 0)})
	}
	for char := range width {
		cells = append(cells, Cell{Offset: t.Offset + int64(char), Size: 1, Tile: g.Tile(t, char)})
	}
	return cells
}
