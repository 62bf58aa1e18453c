package syntax

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"batch/internal/fault"
	"batch/internal/puzzle"
	"batch/internal/sys/quote"
)

// Describe places and words a reading's flaw.
func (r *Parser) Describe(read *Reading) *fault.Input {
	t := r.Peek(read.Token)
	at := t.At(read.Char)
	switch read.Flaw {
	case LabelInRow:
		last := r.Peek(read.Token - 1)
		return fault.At(last.At(int(last.Chars)), fmt.Sprintf("the next label comes after %d of its %d cells", read.Cells, r.Shape.Cells()))
	case CutShort:
		return fault.At(at, fmt.Sprintf("the input ends after %d of its %d cells", read.Cells, r.Shape.Cells()))
	case NotCells:
		if t.Text.Kind != NoText {
			return fault.At(at, r.textFault(read, t))
		}
		junk := slices.IndexFunc(t.Bytes(), func(c byte) bool { return ClassOf[c] == Junk })
		hint, lacks := spellingHint(string(t.Bytes()))
		return fault.At(t.At(max(0, junk)), t.Quoted()+" is not a cell"+hint).Lacking(lacks)
	case BadLength:
		return fault.At(at, t.Quoted()+r.lengthFault(read, t))
	case OutOfRange:
		return r.rangeFault(read, t)
	case WordAfterBlank:
		return fault.At(at, "a word follows the #, which stands where the blank belongs; start a comment with //")
	case OtherShape:
		return fault.At(at, fmt.Sprintf("it is written as %v, but the boards before it are %v", read.Written, r.Shape)).Lacking(fault.FormatOfLines)
	case MisplacedGoal:
		return fault.At(at, "it is labelled as a goal, but follows no start; put a goal above all boards or right after each").Lacking(fault.GoalInPlace)
	case NoGoal:
		return fault.At(r.Peek(0).Position, "it has no goal: the board after it is not labelled as one")
	}
	name := "the blank"
	if tile := r.Tile(t, read.Char); tile != 0 {
		name = "tile " + strconv.Itoa(int(tile))
	}
	return fault.At(at, name+" appears twice"+r.missingHint(read)+r.shortLineHint(read))
}

func (r *Parser) textFault(read *Reading, t *Token) string {
	switch {
	case read.Cells > 0:
		return fmt.Sprintf("the text %s comes after %d of its %d cells", t.Quoted(), read.Cells, r.Shape.Cells())
	case t.Text.Kind == EmptyLabel:
		return "no board follows " + t.Quoted()
	case t.Text.Kind == MissingValue:
		return t.Quoted() + " stands in the place of a board"
	}
	return t.Quoted() + " stands in the place of a board; if it is a comment, start its line with //" + encodingHint(string(t.Bytes()))
}

func encodingHint(text string) string {
	if strings.ContainsRune(text, 0) {
		return "; UTF-16 needs a byte order mark"
	}
	return ""
}

func spellingHint(text string) (hint string, lacks fault.Lack) {
	_, notNumber := strconv.ParseFloat(text, 64)
	switch {
	case encodingHint(text) != "":
		return encodingHint(text), fault.Nothing
	case strings.ContainsAny(text, "Oo") && strings.Trim(text, "Oo0123456789") == "":
		return "; write the digit 0, not the letter", fault.Nothing
	case notNumber == nil && strings.Contains(strings.ToUpper(text), "E+"):
		return "; spreadsheets write numbers this way, and may round them: store boards as text", fault.Nothing
	case len(text) == 1 || text == "-1":
		lacks = fault.BlankSign
	}
	return "; a cell is a tile's number, or 0, #, x, X or _ for the blank", lacks
}

func (r *Parser) lengthFault(read *Reading, t *Token) string {
	shape, size := r.Shape, int(t.Size)
	switch size {
	case shape.Cols:
		return " is a whole row, but starts in the middle of one: a cell is missing or extra before it"
	case shape.Cells():
		return " is a whole board, but starts in the middle of one: the board before it is short"
	}
	message := fmt.Sprintf(" has %d cells, but a token is one cell, a row of %d or a board of %d", size, shape.Cols, shape.Cells())
	// Among single cells, 12 is far more likely a tile of a larger board.
	alone := t.Breaks > 0 && r.EndsLine(read.Token)
	if !read.Seen.Has(0) && r.LostZero(t) && (alone || size+1 == shape.Cells()) {
		message += "; a spreadsheet may have dropped its leading 0"
	}
	return message
}

func (r *Parser) rangeFault(read *Reading, t *Token) *fault.Input {
	cell, cells := t.Quoted(), r.Shape.Cells()
	if r.Width(t) > 1 {
		cell = quote.Text(string(t.Bytes()[read.Char]))
	}
	bad := fault.At(t.At(read.Char), fmt.Sprintf("%s is no tile of a %v board, whose tiles are 1 to %d", cell, r.Shape, cells-1))
	var upToCells puzzle.TileSet
	for tile := 1; tile <= cells; tile++ {
		upToCells.Add(uint8(tile))
	}
	if read.Cells == cells && read.Seen == upToCells {
		bad.Message += "; if it stands for the blank, write 0"
		bad.Lacks, bad.Value = fault.BlankNumber, strconv.Itoa(cells)
	}
	return bad
}

func (r *Parser) missingHint(read *Reading) string {
	if read.Cells < r.Shape.Cells() {
		return ""
	}
	var missing []string
	for tile := 1; tile < r.Shape.Cells(); tile++ {
		if !read.Seen.Has(uint8(tile)) {
			missing = append(missing, strconv.Itoa(tile))
		}
	}
	if !read.Seen.Has(0) {
		missing = append(missing, "the blank")
	}
	switch {
	case len(missing) == 1:
		return ", and " + missing[0] + " is missing"
	case len(missing) > 4:
		return fmt.Sprintf(", and %d tiles are missing", len(missing))
	}
	return ", and " + strings.Join(missing, ", ") + " are missing"
}

// shortLineHint names a line before the flaw that holds no whole number of rows.
func (r *Parser) shortLineHint(read *Reading) string {
	cells, whole := 0, r.Peek(read.First).Breaks > 0
	for i := read.First; i < read.Token; i++ {
		cells += r.Width(r.Peek(i))
		if r.Peek(i+1).Breaks == 0 {
			continue
		}
		if whole && cells > 1 && cells%r.Shape.Cols != 0 {
			return fmt.Sprintf("; line %d has %d cells", r.Peek(i).Line, cells)
		}
		cells, whole = 0, true
	}
	return ""
}

// NoSize says why so many cells, which lie as given if that is known, make no board of a known size.
func NoSize(at fault.Position, cells int, written puzzle.Shape) *fault.Input {
	shapes := puzzle.ShapesOf(cells)
	switch {
	case written.Known():
		return fault.At(at, fmt.Sprintf("this is a %v board, but a side may be at most %d", written, puzzle.MaxSide))
	case cells < puzzle.MinSide*puzzle.MinSide:
		return fault.At(at, "it has "+quote.Count(int64(cells), "cell")+", too few for a board")
	case len(shapes) == 0:
		return fault.At(at, fmt.Sprintf("it has %d cells, which make no board with sides from %d to %d", cells, puzzle.MinSide, puzzle.MaxSide))
	}
	names := make([]string, len(shapes))
	for i, shape := range shapes {
		names[i] = shape.String()
	}
	return fault.At(at, fmt.Sprintf("a board of %d cells may be %s", cells, quote.List(names, "or"))).Lacking(fault.SizeOrRows)
}

// WrongShape says that a board lies otherwise than the size given for it.
func WrongShape(written, given puzzle.Shape) string {
	return fmt.Sprintf("it is written as %d rows of %d cells, which is %v, but the size given is %v (rows by columns)", written.Rows, written.Cols, written, given)
}
