package answer

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/reference"
	"batch/internal/solve"
	"batch/internal/solve/cache"
	"batch/internal/solve/lookup"
	"batch/internal/sys/mem"
	"batch/internal/sys/simd"
)

var fifteen = puzzle.Square(4)

func noting(notes *string) cache.Listener {
	return cache.Listener{Note: func(note fault.Message) { *notes += note.Text }}
}

func answer(t *testing.T, e *solve.Engine, input string, f format.Format, goal puzzle.Board, what format.Print) string {
	t.Helper()
	var options io.Options
	options.Name = "in"
	options.Format, options.Shape, options.Paired, options.Kernel = f, f.Shape, f.Paired, e.Kernel
	source := reference.Must(io.Open(strings.NewReader(input), options))
	wording := Wording{Wording: f.WordingFor(what, source.HashBlank), Kernel: e.Kernel}
	request := Request{Goal: puzzle.Goal{Board: goal}, OwnGoals: f.Paired, Need: wording.Need(), Workers: e.Workers, NewWriter: wording.Writers()}
	var output strings.Builder
	reference.Check(Run(t.Context(), e, source, request, func(c *Chunk) error {
		_, err := output.Write(c.Text)
		return err
	}))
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
			for _, workers := range []int{1, 3, 16} {
				if answer(t, solve.NewEngine(solve.Config{Kernel: kernel, Workers: workers}), string(input), plainFormat(puzzle.Shape{}), goal, "") != string(want) {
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
	if got := answer(t, solve.NewEngine(solve.Config{Kernel: simd.Best(), Workers: 2}), input, f, nil, format.Path); got != want {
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
	checkMethodsAgree(t, puzzle.Shape{Rows: 2, Cols: 4}, puzzle.Square(3))
}

func TestLongTooLittleMemoryChangesTheMethodButNoAnswer(t *testing.T) {
	reference.Long(t)
	checkMethodsAgree(t, puzzle.Shape{Rows: 3, Cols: 4}, puzzle.Shape{Rows: 6, Cols: 2}, puzzle.Shape{Rows: 2, Cols: 5}, fifteen)
}

func checkMethodsAgree(t *testing.T, shapes ...puzzle.Shape) {
	for _, shape := range shapes {
		goal := reference.Shuffled(reference.Random(2), shape)
		input, notes := scrambles(3, shape, goal, 150, 70), ""
		// A trial wants a complete table however easy the boards are.
		roomy := solve.NewEngine(solve.Config{Kernel: simd.Best(), Workers: 2}).Trial(2)
		tight := solve.NewEngine(solve.Config{Kernel: simd.Best(), Workers: 2, Memory: mem.KiB, Listener: noting(&notes)}).Trial(2)
		for _, what := range []format.Print{format.Moves, format.Path} {
			if answer(t, tight, input, plainFormat(shape), goal, what) != answer(t, roomy, input, plainFormat(shape), goal, what) {
				t.Errorf("%v: the methods differ in %s", shape, what)
			}
		}
		if !strings.Contains(notes, "slower method") || tight.Tables.Stats().Tables > 0 || roomy.Tables.Stats().Tables == 0 {
			t.Errorf("%v: %d and %d tables, and the notes %q", shape, tight.Tables.Stats().Tables, roomy.Tables.Stats().Tables, notes)
		}
	}
}

func TestMemoryIsRefusedBeforeItIsAllocated(t *testing.T) {
	shape := puzzle.Shape{Rows: 3, Cols: 4}
	e := solve.NewEngine(solve.Config{Kernel: simd.Best(), Workers: 1, Memory: 100 * mem.MiB})
	_, err := e.View(t.Context(), shape, shape.Ordered(11))
	need := lookup.KeyOf(shape, shape.Ordered(11)).BuildMemory()
	statesNeed := need >= 100*mem.MiB && strings.Contains(fmt.Sprint(err), "needs "+need.String())
	if fault.LackOf(err) != fault.MoreMemory || !statesNeed || e.Tables.Stats().Workers > 0 {
		t.Errorf("%v, after %+v", err, e.Tables.Stats())
	}
}

func TestLongAHardBoardHasOnePathAtAnyWorkerCount(t *testing.T) {
	reference.Long(t)
	shape := puzzle.Shape{Rows: 5, Cols: 4}
	goal, dir, want := shape.Ordered(19), t.TempDir(), ""
	input := scrambles(11, shape, goal, 5, 260)
	for _, workers := range []int{5, 1, 2} {
		e := solve.NewEngine(solve.Config{Kernel: simd.Best(), Workers: workers, CacheDir: dir}).Trial(workers)
		got := answer(t, e, input, plainFormat(shape), goal, format.Path)
		if want = cmp.Or(want, got); got != want || e.Tables.Stats().Tables == 0 {
			t.Errorf("%d workers and %d tables: got %q, want %q", workers, e.Tables.Stats().Tables, got, want)
		}
	}
}

func TestUnsolvableBoardsNeedNoTable(t *testing.T) {
	for _, shape := range []puzzle.Shape{{Rows: 3, Cols: 4}, fifteen, puzzle.Square(10)} {
		e, goal, b := solve.NewEngine(solve.Config{Kernel: simd.Best(), Workers: 2}), shape.Ordered(0), shape.Ordered(0)
		b.SwapTiles()
		for _, what := range []format.Print{format.Moves, format.Path} {
			if got := answer(t, e, b.String(), plainFormat(shape), goal, what); got != "-1\n" || e.Tables.Stats().Tables > 0 {
				t.Errorf("%v: %q, with %d tables", shape, got, e.Tables.Stats().Tables)
			}
		}
	}
}

func TestLongEnoughWorkBringsTheLargeTables(t *testing.T) {
	reference.Long(t)
	goal, f := fifteen.Ordered(15), plainFormat(fifteen)
	few := scrambles(1, fifteen, goal, 100, 500)
	many := strings.Repeat(few, 200)
	dir, notes := t.TempDir(), ""
	run := func(input string, memory mem.Size) (output string, held int) {
		e := solve.NewEngine(solve.Config{Kernel: simd.Best(), Workers: 2, CacheDir: dir, Memory: memory, Listener: noting(&notes)})
		output = answer(t, e, input, f, goal, format.Path)
		return output, e.Tables.Stats().Tables
	}
	want, held := run(few, 0)
	if held != 3 || notes != "" {
		t.Errorf("a judge's file used %d tables, with the notes %q", held, notes)
	}
	if got, _ := run(many, 0); got != strings.Repeat(want, 200) || !strings.Contains(notes, "building the large 4x4 tables") || !strings.Contains(notes, dir) {
		t.Errorf("a large file gave the notes %q, or other answers", notes)
	}
	if got, held := run(few, 0); got != want || held != 2 {
		t.Errorf("with a warm cache: %d tables, or other answers", held)
	}
	if got, held := run(few, 100*mem.MiB); got != want || held != 3 {
		t.Errorf("with little memory: %d tables, or other answers", held)
	}
}
