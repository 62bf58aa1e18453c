package sniff

import (
	"cmp"

	"batch/internal/format"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
)

// Each sizer proposes sizes for the board that starts at token i.
type sizer func(e *evidence, i int) []layout

var threeByThree = puzzle.Square(3)

func givenSize(e *evidence, i int) []layout {
	shape := cmp.Or(e.file.Shape, e.prose.size)
	if e.Format.Header == format.Side {
		side := int(min(e.Peek(pastText(e.Parser, 0)).Value, puzzle.MaxSide))
		shape = cmp.Or(shape, puzzle.Square(max(side, puzzle.MinSide)))
	}
	all := []layout{{shape: shape, shownBy: byFlag}}
	if e.SizeLine(i) == shape && !e.file.Strict && !isValid(e.Parser, shape, i) {
		all = append(all, layout{shape: shape, shownBy: byFlag, hasSizeLine: true})
	}
	return all
}

func groupedSize(e *evidence, i int) []layout {
	if shape := e.Groups(i); shape.Valid() {
		return []layout{{shape: shape, shownBy: byMarks}}
	}
	return nil
}

func sizeLine(e *evidence, i int) []layout {
	shape := e.SizeLine(i)
	if !shape.Valid() {
		return nil
	}
	r := e.WithShape(shape)
	if below := r.LineFrom(pastText(r, i+2), shape.Cells()+1).Cells; below != shape.Cols && below != shape.Cells() && below != 1 {
		return nil
	}
	return []layout{{shape: shape, shownBy: byMarks, hasSizeLine: true}}
}

// gridSizes takes the first line for a row, and proposes the square first.
func gridSizes(e *evidence, i int) (all []layout) {
	cols := lineWidth(e.Parser, i)
	all = make([]layout, 0, puzzle.MaxSide)
	if square := puzzle.Square(cols); square.Valid() && cols != threeByThree.Cells() {
		all = append(all, layout{shape: square, shownBy: byLines})
	}
	r := e.WithShape(threeByThree)
	if cols == 0 || lineWidth(r, r.LineFrom(i, cols).Next) != cols {
		return all
	}
	for shape := (puzzle.Shape{Rows: puzzle.MinSide, Cols: cols}); shape.Valid(); shape.Rows++ {
		// On a large board, 14 is one cell and no row of two.
		if isRow := shape.OneDigit() || !e.EndsLine(i); isRow && !shape.IsSquare() {
			all = append(all, layout{shape: shape, shownBy: byLines})
		}
	}
	return all
}

// squareSizes proposes boards whose lines mean nothing, as they do to scanf.
func squareSizes(e *evidence, i int) (all []layout) {
	width := lineWidth(e.Parser, i)
	for _, side := range []int{3, 4, 2, 5, 6, 7, 8, 9, 10} {
		// Four cells may as well be the start of a larger board.
		if side > 2 || width == 1 || width%4 == 0 {
			all = append(all, layout{shape: puzzle.Square(side), shownBy: byChance})
		}
	}
	return all
}

// lineWidth counts the cells of a line that may be a row, or returns 0.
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

// readAs reads one board of a size, past any serial number.
func readAs(r syntax.Parser, shape puzzle.Shape, i int) syntax.Reading {
	var cells syntax.Case
	r.Shape = shape
	return r.ReadBoard(r.BoardStart(i), cells[:shape.Cells()])
}

func isValid(r syntax.Parser, shape puzzle.Shape, i int) bool {
	return readAs(r, shape, i).Flaw == syntax.NoFlaw
}

// unknownSize refuses a first board that is too large, or that is on one line and not square.
func unknownSize(e *evidence) *attempt {
	for _, counted := range e.countings() {
		i := e.firstCell(counted)
		if stated := e.SizeLine(i); stated.Known() && !stated.Valid() && stated.Cols > puzzle.MinSide {
			i += 2
		}
		cells, written := permutation(e.Parser, i)
		shapes := puzzle.ShapesOf(cells)
		isFlat := len(shapes) > 0 && e.Peek(i).Line == e.Peek(i+cells-1).Line && !puzzle.SquareOf(cells).Known()
		if packed := int(e.Peek(i).Size); cells == 0 && packed <= puzzle.MaxSide && e.EndsLine(i) && !puzzle.SquareOf(packed).Known() {
			cells, shapes = packed, puzzle.ShapesOf(packed)
			isFlat = len(shapes) > 0 && isValid(e.Parser, shapes[0], i)
		}
		refusal := syntax.NoSize(e.Peek(i).Position, cells, written)
		refusal.Board = 1
		switch {
		case counted && !e.EndsLine(0) || !e.suits(cells):
		case cells > puzzle.MaxCells || cells > 2*puzzle.MaxSide && !written.Valid() && (written.Known() || len(shapes) == 0 && e.Peek(i+cells).Class == syntax.End):
			return &attempt{refusal: refusal, stated: true}
		case isFlat && !written.Known():
			return &attempt{refusal: refusal, layout: &layout{shape: shapes[0], evidence: e, first: i}}
		}
	}
	return nil
}

// permutation finds the most tokens from i on that are the numbers from 0 up, each
// once, and end a line. It returns how many they are, and any size that they are written in.
func permutation(r syntax.Parser, i int) (cells int, written puzzle.Shape) {
	const most = 1 << 12
	seen, largest := map[uint64]bool{}, uint64(0)
	r.Shape = puzzle.Square(puzzle.MaxSide)
	for n := 1; n <= most; n++ {
		t := r.Peek(i + n - 1)
		value := t.Value
		if r.Tile(t, 0) == 0 {
			value = 0
		}
		if !r.IsCells(t) || seen[value] || value >= most {
			break
		}
		seen[value], largest = true, max(largest, value)
		if n > 1 && largest == uint64(n-1) && r.EndsLine(i+n-1) {
			cells, written = n, r.Written(syntax.Reading{First: i, Next: i + n})
		}
	}
	return cells, written
}
