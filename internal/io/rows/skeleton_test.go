package rows

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/cases"
	"batch/internal/io/fastpath"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/sys/simd"
)

var firstLine = fault.Position{Line: 1, Column: 1}

// plainGuesses know no text, and take any long field for a board.
var plainGuesses = Guesses{
	NewField: func(g syntax.Grammar) syntax.Field {
		return syntax.Field{
			Grammar:  g,
			ReadText: func([]byte) (syntax.Text, int) { return syntax.Text{}, 0 },
			ShownSize: func(r syntax.Parser) (puzzle.Shape, int, *fault.Input) {
				shape := cmp.Or(puzzle.SquareOf(r.Len()-1), puzzle.Square(3))
				return shape, shape.Cells(), nil
			},
		}
	},
	Resembles: func(text []byte, shape puzzle.Shape) bool { return len(text) >= shape.Cells() },
	MayBeGoal: func(text []byte) bool { return len(text) >= 9 },
	NamesGoal: func(key string) bool { return key == "target" },
}

// describe lists all that a parser makes of a text, and counts the boards that it read in runs.
func describe(plan *Plan, text string, o Options) (rows []string, inRuns int) {
	o.KeepGoing, o.KeepRows = true, true
	plan.Guesses = plainGuesses
	parser := NewParser(plan, o)
	parser.Start(slices.Grow([]byte(text), fastpath.Slack), firstLine)
	for more := true; more; {
		var found cases.Collector
		more = parser.Parse(&found)
		for _, b := range found.Batches() {
			if b.Len == 0 {
				rows = append(rows, fmt.Sprint(b.Fault, b.Rows))
			}
			if _, isRun := b.Lines.(cases.EvenLines); isRun {
				inRuns += b.Len
			}
			for i := range b.Len {
				rows = append(rows, fmt.Sprint(b.Line(i), b.ShapeOf(i), b.Board(new(cases.Cells), i), b.Goal(new(cases.Cells), i), b.Rows[i]))
			}
		}
	}
	return rows, inRuns
}

// skeletonCases each give a row, with B for a board, V for any value and W for one without quotes.
var skeletonCases = []struct {
	row, gap string
	shape    puzzle.Shape
	plan     Plan
}{
	{"V,B,V\n", " ", puzzle.Square(3), Plan{Dialect: Dialect{Format: format.CSVRows, Delimiter: ',', LineEnd: '\n'}, Board: Column{First: 1, Count: 1}, Answer: Column{First: 2, Count: 1}, Width: 3}},
	{"\"[B]\";V;\"B\"\r\n", ", ", puzzle.Square(4), Plan{Dialect: Dialect{Format: format.CSVRows, Delimiter: ';', LineEnd: '\n'}, Board: Column{First: 0, Count: 1}, Goal: Column{First: 2, Count: 1}, Width: 3}},
	{"V\tB\r", "\t", puzzle.Square(3), Plan{Dialect: Dialect{Format: format.CSVRows, Delimiter: '\t', LineEnd: '\r'}, Board: Column{First: 1, Count: 9}, Width: 10}},
	{"W,B,W\r\n", "", puzzle.Square(3), Plan{Dialect: Dialect{Format: format.CSVRows, Delimiter: ',', LineEnd: '\n'}, Board: Column{First: 1, Count: 1}, Width: 3}},
	{"W,B,W\n", "", puzzle.Square(3), Plan{Dialect: Dialect{Format: format.CSVRows, Delimiter: ',', LineEnd: '\n'}, Board: Column{First: 1, Count: 1}, OtherGoals: []int{2}, Width: 3}},
	{"B;W;B\n", " ", puzzle.Square(4), Plan{Dialect: Dialect{Format: format.CSVRows, Delimiter: ';', LineEnd: '\n'}, Board: Column{First: 2, Count: 1}, Goal: Column{Count: 1}, Answer: Column{First: 1, Count: 1}, Width: 3}},
	{"W,B,W\r\n", ",", puzzle.Square(3), Plan{Dialect: Dialect{Format: format.CSVRows, Delimiter: ',', LineEnd: '\n'}, Board: Column{First: 1, Count: 9}, Answer: Column{First: 10, Count: 1}, Width: 11}},
	{"W\tB\r", " ", puzzle.Square(3), Plan{Dialect: Dialect{Format: format.CSVRows, Delimiter: '\t', LineEnd: '\r'}, Board: Column{First: 1, Count: 1}, Width: 2}},
	{`{"target":V,"b":"B"}` + "\n", "", puzzle.Square(3), Plan{Dialect: Dialect{Format: format.JSONRows, LineEnd: '\n'}, Board: Column{Count: 1}, Paths: [][]string{{"b"}}}},
	{"B\n", "", puzzle.Square(3), Plan{Dialect: Dialect{Format: format.LineRows, LineEnd: '\n'}, Board: Column{First: 0, Count: 1}}},
	{
		`{"a rather long key": V, "m": {"x": V, "grid": [B]}, "reply": V}` + "\n", ", ", puzzle.Square(3),
		Plan{Dialect: Dialect{Format: format.JSONRows, LineEnd: '\n'}, Board: Column{First: 0, Count: 1}, Answer: Column{First: 1, Count: 1}, Paths: [][]string{{"m", "grid"}, {"reply"}}},
	},
}

// skeletonTable returns valid rows of a case, with values of every kind unless some are given.
func skeletonTable(c int, seed uint64, only ...string) []string {
	r, own := reference.Random(seed), &skeletonCases[c]
	values := []string{"0", "17", "12345678901234567890", "-1.5e3", "null", `"a,b"`, `"a text of more than sixteen bytes"`, `""`, "[]"}
	if own.plan.Format == format.JSONRows {
		values = append(values, `"\u00e9\""`, `{"grid":[1]}`)
	}
	if own.plan.OtherGoals != nil || strings.Contains(own.row, "target") {
		values = append(slices.Repeat([]string{"0", "17", "6"}, 300), "123456780")
	}
	if len(only) > 0 {
		values = only
	}
	rows, layout := make([]string, 100), format.Layout{CellGap: own.gap, RowGap: own.gap, Blank: '0'}
	for i := range rows {
		for _, c := range own.row {
			switch c {
			case 'B':
				rows[i] += string(layout.Append(nil, own.shape, reference.Shuffled(r, own.shape)))
			case 'V':
				rows[i] += values[r.IntN(len(values))]
			case 'W':
				rows[i] += values[r.IntN(min(5, len(values)))]
			default:
				rows[i] += string(c)
			}
		}
	}
	return rows
}

func checkSkeleton(t *testing.T, c int, text string) (inRuns int) {
	t.Helper()
	want, _ := describe(&skeletonCases[c].plan, text, Options{NoFastPaths: true})
	for _, kernel := range simd.Available() {
		var got []string
		if got, inRuns = describe(&skeletonCases[c].plan, text, Options{Kernel: kernel}); !slices.Equal(got, want) {
			t.Fatalf("%v: got %q, want %q, from %.9999q", kernel, got, want, text)
		}
	}
	return inRuns
}

func TestSkeletonsEqualThePlainParser(t *testing.T) { checkSkeletons(t, 8) }

func TestLongSkeletonsEqualThePlainParser(t *testing.T) {
	reference.Long(t)
	checkSkeletons(t, 1)
}

// checkSkeletons makes one in so many of its trials.
func checkSkeletons(t *testing.T, oneIn int) {
	typos := []string{"", "\n", "\r", `"`, ",", ";", "\t", `\`, "0", "1", "#", " ", "}", ".", "\xb1"}
	for c := range skeletonCases {
		for seed := uint64(0); seed < 120; seed += uint64(oneIn) {
			r, rows := reference.Random(seed), skeletonTable(c, seed)
			if seed < 20 && checkSkeleton(t, c, strings.Join(rows, "")) < 80 {
				t.Errorf("case %d, seed %d: the skeleton takes too few rows", c, seed)
			}
			for _, k := range []int{20, 45, 70, 99} {
				at := r.IntN(len(rows[k]))
				rows[k] = rows[k][:at] + typos[r.IntN(len(typos))] + rows[k][at+r.IntN(2):]
			}
			checkSkeleton(t, c, strings.Join(rows, ""))
		}
		// Typos at every place of one row, whose values are all 17.
		rows := skeletonTable(c, 0, "17")
		before, last := strings.Join(rows[:minRun+2], ""), rows[minRun+2]
		for at := range len(last) {
			for i := at % oneIn; i < len(typos); i += oneIn {
				checkSkeleton(t, c, before+last[:at]+typos[i]+last[at+1:]+last)
			}
		}
	}
}

// Rows of the wrong widths may have the right number of marks between them.
func TestMarksOfNeighboursDoNotMakeUpForEachOther(t *testing.T) {
	const idBoardNote, good = 3, "1,413726058,a\r\n"
	for _, odd := range []string{
		"1\n413726058,a\n", "1,413726058\na\n", "1,413726058\"a\n", "1\"413726058,a\n", "1,413726058,a\"1,413726058,a\n",
		"1,413726058,a,1,413726058\na\n", "1,413726058," + strings.Repeat("a", MaxRow) + "\n",
	} {
		checkSkeleton(t, idBoardNote, strings.Repeat(good, 50)+odd+strings.Repeat(good, 50))
	}
}

func FuzzSkeletonsEqualThePlainParser(f *testing.F) {
	for c := range skeletonCases {
		f.Add(uint8(c), skeletonTable(c, 1)[0])
	}
	f.Fuzz(func(t *testing.T, which uint8, row string) {
		c := int(which) % len(skeletonCases)
		checkSkeleton(t, c, strings.Join(skeletonTable(c, 2)[:30], "")+strings.Repeat(row, 40))
	})
}
