package sniff

import (
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// The rules in this file each look for the size of the board that starts at token i.

var threeByThree = puzzle.Square(3)

// pastSixteen is enough tokens to tell a 4x4 board's line from a longer one.
const pastSixteen = 16 + 1

// evidence is how a size was found, the strongest first.
type evidence uint8

const (
	noEvidence evidence = iota
	given               // by a flag, a format or a goal
	stated              // by a size line, brackets or slashes
	usual               // the usual size for such a first line, and the board ends at a line end
	grid                // of lines
)

type sizing struct {
	shape    puzzle.Shape
	by       evidence
	sizeLine bool
}

// shapeOfLine returns the size that the length of a line suggests: 4 or 16 tokens
// mean 4x4, 2 mean 2x2, and anything else 3x3.
func shapeOfLine(r syntax.Parser, i int) puzzle.Shape {
	if r.Shape.Known() {
		return r.Shape
	}
	switch lineTokens(r, i, pastSixteen) {
	case 4, 16:
		return puzzle.Square(4)
	case 2:
		return puzzle.Square(2)
	}
	return threeByThree
}

// usualShape is shapeOfLine, unless only 3x3 gives a valid board.
func usualShape(r syntax.Parser, i int) puzzle.Shape {
	shape := shapeOfLine(r, i)
	if !r.Shape.Known() && shape != threeByThree && readAs(r, shape, i).Flaw != syntax.NoFlaw && readAs(r, threeByThree, i).Flaw == syntax.NoFlaw {
		return threeByThree
	}
	return shape
}

// readAs reads one board of a size, past any serial number.
func readAs(r syntax.Parser, shape puzzle.Shape, i int) syntax.Reading {
	var cells syntax.Case
	r.Shape = shape
	return r.ReadBoard(r.BoardStart(i), cells[:shape.Cells()])
}

func isSound(r syntax.Parser, shape puzzle.Shape, i int) bool {
	return shape.Valid() && readAs(r, shape, i).Flaw == syntax.NoFlaw
}

// findSize applies the first rule that gives a valid board.
func findSize(r syntax.Parser, i int) sizing {
	if r.Shape.Known() {
		if isSound(r, r.Shape, i) {
			return sizing{shape: r.Shape, by: given}
		}
		if r.SizeLine(i) == r.Shape && liesAs(r, r.Shape, i+2) {
			return sizing{r.Shape, given, true}
		}
		return sizing{}
	}
	if shape := r.SizeLine(i); mayBeSizeLine(r, shape, i) && liesAs(r, shape, i+2) {
		return sizing{shape, stated, true}
	}
	if shape := r.Groups(i); isSound(r, shape, i) {
		return sizing{shape: shape, by: stated}
	}
	shape := usualShape(r, i)
	if read := readAs(r, shape, i); read.Flaw == syntax.NoFlaw && r.EndsLine(read.Next-1) {
		return sizing{shape: shape, by: usual}
	}
	if shape := gridShape(r, i); shape.Known() {
		return sizing{shape: shape, by: grid}
	}
	if shape := squareLine(r, i); shape.Known() {
		return sizing{shape: shape, by: grid}
	}
	return sizing{}
}

// mayBeSizeLine rules out the first row of a 2x2 board without waiting for more than that board.
func mayBeSizeLine(r syntax.Parser, shape puzzle.Shape, i int) bool {
	if !shape.Valid() {
		return false
	}
	r.Shape = shape
	below := r.LineFrom(i+2, shape.Cols+1)
	return below.Cells == shape.Cols || below.Cells > shape.Cols && r.LineFrom(i+2, shape.Cells()+1).Cells == shape.Cells()
}

// liesAs reports whether a valid board of a size lies as its rows, or on one line.
func liesAs(r syntax.Parser, shape puzzle.Shape, i int) bool {
	r.Shape = shape
	read := readAs(r, shape, i)
	if read.Flaw != syntax.NoFlaw || !r.EndsLine(read.Next-1) {
		return false
	}
	return r.Written(read) == shape || r.Peek(read.Next-1).Line == r.Peek(i).Line
}

func lineTokens(r syntax.Parser, i, most int) int {
	r.Shape = threeByThree
	return r.LineFrom(i, most).Tokens()
}

// lineWidth counts the cells of a line that is one row of a board, or returns 0.
func lineWidth(r syntax.Parser, i int) int {
	r.Shape = threeByThree
	switch l := r.LineFrom(i, puzzle.MaxSide+1); {
	case !l.Whole:
		return 0
	case l.Tokens() == 1:
		return l.Cells
	default:
		return l.Tokens()
	}
}

// gridShape returns the most lines of equal length that make a board, if a blank
// line, the end or another such board follows.
func gridShape(r syntax.Parser, i int) puzzle.Shape {
	for shape := (puzzle.Shape{Rows: puzzle.MinSide, Cols: lineWidth(r, i)}); shape.Valid(); shape.Rows++ {
		switch read := readAs(r, shape, i); read.Flaw {
		case syntax.NoFlaw:
			r.Shape = shape
			if r.Written(read) == shape && r.EndsLine(read.Next-1) && endsBoard(r, shape, read.Next) {
				return shape
			}
		case syntax.NotCells, syntax.CutShort:
			return puzzle.Shape{}
		case syntax.Twice:
			// A smaller size would take a tile of two digits for two cells.
			if !shape.OneDigit() || read.Next-read.First == shape.Cells() || r.EndsLine(i) {
				return puzzle.Shape{}
			}
		}
	}
	return puzzle.Shape{}
}

func endsBoard(r syntax.Parser, shape puzzle.Shape, next int) bool {
	t := r.Peek(next)
	return t.Class == syntax.End || t.Breaks > 1 || t.Label != syntax.NoLabel || isSound(r, shape, next)
}

// squareLine returns the size of one line that is a square board, or two if boards come in pairs.
func squareLine(r syntax.Parser, i int) puzzle.Shape {
	r.Shape = threeByThree
	l := r.LineFrom(i, 2*puzzle.MaxCells+1)
	_, isHex := syntax.HexBoard(r.Peek(i).Bytes())
	shapes := []puzzle.Shape{puzzle.SquareOf(l.Tokens()), puzzle.SquareOf(l.Cells)}
	if r.Paired {
		shapes = append(shapes, puzzle.SquareOf(l.Tokens()/2), puzzle.SquareOf(l.Cells/2))
	}
	if isHex {
		return puzzle.Square(4)
	}
	for _, shape := range shapes {
		if !isSound(r, shape, i) {
			continue
		}
		next := readAs(r, shape, i).Next
		// Four cells may as well be a count, or the first row of a larger board.
		if shape.Rows > 2 || r.Peek(next).Class == syntax.End || isSound(r, shape, next) {
			return shape
		}
	}
	return puzzle.Shape{}
}

// permutation is the longest run of tokens from the first that are the numbers from 0 up, each once.
type permutation struct {
	cells   int
	lies    puzzle.Shape // if on equal lines
	oneLine bool
}

// findPermutation looks for one that ends at a line end.
func findPermutation(r syntax.Parser, i int) (found permutation) {
	const most = 1 << 12
	seen, largest := map[uint64]bool{}, uint64(0)
	r.Shape = puzzle.Square(puzzle.MaxSide)
	for n := 1; n <= most; n++ {
		t := r.Peek(i + n - 1)
		value := t.Value
		if t.Class != syntax.Digit || r.Tile(t, 0) == 0 {
			value = uint64(r.Tile(t, 0))
		}
		if !r.IsCells(t) || t.Class == syntax.End || seen[value] || value >= most {
			break
		}
		seen[value], largest = true, max(largest, value)
		if largest == uint64(n-1) && r.EndsLine(i+n-1) {
			found = permutation{n, r.Written(syntax.Reading{First: i, Next: i + n}), r.Peek(i+n-1).Line == r.Peek(i).Line}
		}
	}
	return found
}

// packedLine counts the cells of a first token that is a whole board of any size, alone on its line.
func packedLine(r syntax.Parser, i int) int {
	shapes := puzzle.ShapesOf(int(r.Peek(i).Size))
	if len(shapes) > 0 && shapes[0].OneDigit() && isSound(r, shapes[0], i) && r.EndsLine(i) {
		return shapes[0].Cells()
	}
	return 0
}

// nearShape returns the size of a first board that is valid but for a cell or two,
// so that its error names the true cause, or else the zero Shape.
func nearShape(r syntax.Parser, i int) puzzle.Shape {
	isNear := func(shape puzzle.Shape) bool {
		if !shape.Valid() {
			return false
		}
		r.Shape = shape
		var tiles puzzle.TileSet
		cells, next := 0, i
		for ; cells < shape.Cells() && r.Peek(next).Class != syntax.End; next++ {
			tiles.AddAll(r.Tiles(r.Peek(next)))
			cells += r.Width(r.Peek(next))
		}
		return cells == shape.Cells() && tiles.Len() >= cells-1-cells/16 && r.EndsLine(next-1)
	}
	tokens := lineTokens(r, i, puzzle.MaxCells+1)
	if isHex, _ := syntax.HexBoard(r.Peek(i).Bytes()); isHex {
		return puzzle.Square(4)
	}
	if shape := r.Groups(i); isNear(shape) {
		return shape
	}
	if shape := puzzle.SquareOf(tokens); tokens > 16 && isNear(shape) {
		return shape
	}
	if shape := puzzle.Square(tokens); tokens > 4 && tokens != 9 && isNear(shape) {
		return shape
	}
	if shape := paragraphShape(r, i); shape.Cells() > 9 && isNear(shape) {
		return shape
	}
	return puzzle.Shape{}
}

// paragraphShape returns the size of the equal lines up to a blank line or the end.
// It looks only where a tile is too large for the usual size.
func paragraphShape(r syntax.Parser, i int) puzzle.Shape {
	r.Shape = puzzle.Shape{}
	flaw := readAs(r, usualShape(r, i), i).Flaw
	shape := puzzle.Shape{Cols: lineWidth(r, i)}
	if flaw == syntax.NotCells || flaw == syntax.Twice && shape.Cols != 4 || shape.Cols == 9 {
		return puzzle.Shape{}
	}
	for r.Shape = threeByThree; shape.Rows <= puzzle.MaxSide && lineWidth(r, i) == shape.Cols && shape.Cols > 1; {
		shape.Rows++
		i = r.LineFrom(i, shape.Cols).Next
		if t := r.Peek(i); t.Class == syntax.End || t.Breaks > 1 {
			return shape
		}
	}
	return puzzle.Shape{}
}
