package solve

import (
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/mem"
	"batch/internal/pattern"
	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/reference"
	"batch/internal/simd"
	"batch/internal/store"
)

func answer(t *testing.T, e *Engine, input string, f format.Format, goal puzzle.Board, what format.Print) string {
	t.Helper()
	source := reference.Must(io.Open(strings.NewReader(input), "in", io.Options{Format: f, Shape: f.Shape, Kernel: e.Kernel}))
	task := e.NewTask(t.Context(), source, Request{Goal: goal, Paired: f.Paired, Wording: f.WordingFor(what, source.HashBlank)})
	var output strings.Builder
	reference.Check(source.Run(t.Context(), task.Job(e.Workers, func(_ []io.Batch, text []byte) error {
		_, err := output.Write(text)
		return err
	})))
	return output.String()
}

func plainFormat(shape puzzle.Shape) format.Format {
	f, _ := format.Named(format.Auto)
	f.Shape = shape
	return f
}

func TestEveryBoardAgreesWithASerialSearch(t *testing.T) {
	shape := puzzle.Square(3)
	goal, b := shape.Ordered(8), shape.Ordered(8)
	table := reference.Search(shape, goal, reference.Everything)
	for _, name := range []string{"boj11112", "boj1525"} {
		f, _ := format.Named(name)
		var input, want []byte
		if f.Header == format.Count {
			input = fmt.Appendln(nil, 362_880)
		}
		for n := range 362_880 {
			rank.Arrange(b, n)
			line := f.Wording.Unsolvable
			if d := table.Distance(b); d >= 0 {
				line = strconv.Itoa(d)
			}
			input, want = f.Layout.Append(input, shape, b), append(want, line+"\n"...)
		}
		for _, kernel := range simd.Available() {
			for _, workers := range []int{1, 2, 3, 16} {
				if answer(t, NewEngine(Config{Workers: workers, Kernel: kernel}), string(input), plainFormat(puzzle.Shape{}), goal, "") != string(want) {
					t.Errorf("%s, %v, %d workers: the answers differ", name, kernel, workers)
				}
			}
		}
	}
}

func TestEachCaseMayHaveItsOwnGoal(t *testing.T) {
	r := reference.Random(1)
	f, _ := format.Named("hdu3567")
	f.Shape = puzzle.Shape{Rows: 2, Cols: 3}
	input, want := "200\n", ""
	for range 200 {
		b, goal := reference.Shuffled(r, f.Shape), reference.Shuffled(r, f.Shape)
		table := reference.Search(f.Shape, goal, reference.Everything)
		if input += b.String() + "\n" + goal.String() + "\n"; table.Distance(b) < 0 {
			want += "-1"
		}
		want += table.Path(b) + "\n"
	}
	if got := answer(t, NewEngine(Config{Workers: 2}), input, f, nil, format.Path); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func scrambles(seed uint64, shape puzzle.Shape, goal puzzle.Board, boards, moves int) (input string) {
	r := reference.Random(seed)
	for i := range boards {
		b := reference.Scrambled(r, shape, goal, 1+r.IntN(moves))
		if i%5 == 0 {
			b.SwapTiles()
		}
		input += b.String() + "\n"
	}
	return input
}

func TestTooLittleMemoryChangesTheMethodButNoAnswer(t *testing.T) {
	if testing.Short() {
		t.Skip()
	}
	for _, shape := range []puzzle.Shape{{Rows: 3, Cols: 4}, {Rows: 6, Cols: 2}, {Rows: 2, Cols: 5}, pattern.Shape} {
		goal := reference.Shuffled(reference.Random(2), shape)
		input, notes := scrambles(3, shape, goal, 300, 36), ""
		roomy := NewEngine(Config{Workers: 2, Kernel: simd.Best()})
		tight := NewEngine(Config{Workers: 2, Memory: mem.KiB, Note: func(note string) { notes += note }})
		for _, what := range []format.Print{format.Moves, format.Path} {
			if answer(t, tight, input, plainFormat(shape), goal, what) != answer(t, roomy, input, plainFormat(shape), goal, what) {
				t.Errorf("%v: the methods differ in %s", shape, what)
			}
		}
		if !strings.Contains(notes, "slower method") || len(tight.held) > 0 || len(roomy.held) == 0 {
			t.Errorf("%v: %d and %d tables, and the notes %q", shape, len(tight.held), len(roomy.held), notes)
		}
	}
}

func TestMemoryIsRefusedBeforeItIsAllocated(t *testing.T) {
	shape := puzzle.Shape{Rows: 3, Cols: 4}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := NewEngine(Config{Workers: 1, Memory: 100 * mem.MiB}).Levels(t.Context(), shape, shape.Ordered(11))
	runtime.ReadMemStats(&after)
	var refusal *MemoryError
	if !errors.As(err, &refusal) || !strings.Contains(err.Error(), "needs 183 MiB") || after.TotalAlloc-before.TotalAlloc > 1<<20 {
		t.Errorf("%v, after allocating %d bytes", err, after.TotalAlloc-before.TotalAlloc)
	}
}

func TestUnsolvableBoardsNeedNoTable(t *testing.T) {
	for _, shape := range []puzzle.Shape{{Rows: 3, Cols: 4}, pattern.Shape, puzzle.Square(10)} {
		e, goal, b := NewEngine(Config{Workers: 2}), shape.Ordered(0), shape.Ordered(0)
		b.SwapTiles()
		for _, what := range []format.Print{format.Moves, format.Path} {
			if got := answer(t, e, b.String(), plainFormat(shape), goal, what); got != "-1\n" || len(e.held) > 0 {
				t.Errorf("%v: %q, with %d tables", shape, got, len(e.held))
			}
		}
	}
}

func TestLongEnoughWorkBringsTheLargeTables(t *testing.T) {
	reference.Long(t)
	goal, f := pattern.Shape.Ordered(15), plainFormat(pattern.Shape)
	few := scrambles(1, pattern.Shape, goal, 100, 500)
	many := strings.Repeat(few, 200)
	cache, notes := &store.Store{Dir: t.TempDir()}, ""
	run := func(input string, memory mem.Size) (output string, tables int) {
		e := NewEngine(Config{Workers: 2, Kernel: simd.Best(), Store: cache, Memory: memory, Note: func(note string) { notes += note }})
		output = answer(t, e, input, f, goal, format.Path)
		return output, len(e.held)
	}
	want, tables := run(few, 0)
	if tables != 3 || notes != "" {
		t.Errorf("a judge's file used %d tables, with the notes %q", tables, notes)
	}
	if got, _ := run(many, 0); got != strings.Repeat(want, 200) || !strings.Contains(notes, "building the large 4x4 tables") || !strings.Contains(notes, cache.Dir) {
		t.Errorf("a large file gave the notes %q, or other answers", notes)
	}
	if got, tables := run(few, 0); got != want || tables != 2 {
		t.Errorf("with a warm cache: %d tables, or other answers", tables)
	}
	if got, tables := run(few, 100*mem.MiB); got != want || tables != 3 {
		t.Errorf("with little memory: %d tables, or other answers", tables)
	}
}
