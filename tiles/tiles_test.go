package tiles

import (
	"context"
	"errors"
	"math"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/solve/cache"
)

func open(t testing.TB, o Options) *Solver {
	t.Helper()
	o.NoCache = o.CacheDir == ""
	s := reference.Must(NewSolver(o))
	t.Cleanup(func() { reference.Check(s.Close()) })
	return s
}

func boardOf(shape puzzle.Shape, b puzzle.Board) Board { return Board{shape, string(b)} }

func hopeless() Board {
	shape := puzzle.Square(6)
	return boardOf(shape, reference.Scrambled(reference.Random(1), shape, shape.Ordered(35), 5000))
}

func TestHundredsOfGoroutinesGetTheReferencePaths(t *testing.T) {
	r, solvers := reference.Random(1), []*Solver{open(t, Options{}), open(t, Options{Workers: 3, Memory: 1})}
	var group sync.WaitGroup
	for i, shape := range slices.Repeat([]puzzle.Shape{{Rows: 2, Cols: 2}, {Rows: 2, Cols: 3}, {Rows: 3, Cols: 3}, {Rows: 5, Cols: 2}, {Rows: 4, Cols: 4}, {Rows: 9, Cols: 10}}, 2) {
		goal, isStandard := reference.Shuffled(r, shape), i < 6
		if isStandard {
			goal = shape.Ordered(shape.Cells() - 1)
		}
		table := reference.Search(shape, goal, 8)
		for n := range 50 {
			b := slices.Clone(table.Boards[r.IntN(len(table.Boards))])
			want := Result{Solvable: true, Moves: table.Distance(b), Path: table.Path(b), Optimal: true, Lower: table.Distance(b)}
			if n%5 == 0 {
				b.SwapTiles()
				want = Result{Moves: -1}
			}
			group.Go(func() {
				got, err := solvers[n%2].SolveTo(t.Context(), boardOf(shape, b), boardOf(shape, goal))
				if isStandard {
					got, err = solvers[n%2].Solve(t.Context(), boardOf(shape, b))
				}
				if got != want || err != nil {
					t.Errorf("%v to %v: got %+v, %v; want %+v", b, goal, got, err, want)
				}
			})
		}
	}
	group.Wait()
}

func TestAnEffortGivesAPathAndABound(t *testing.T) {
	b := hopeless()
	got := reference.Must(open(t, Options{Effort: 1}).Solve(t.Context(), b))
	end := reference.Replay(b.shape, puzzle.Board(b.cells), got.Path)
	if !slices.Equal(end, b.shape.Ordered(35)) || got.Optimal || got.Moves != len(got.Path) || got.Lower == 0 || got.Lower >= got.Moves {
		t.Errorf("%+v", got)
	}
}

func TestAnEndedContextLeavesAProvedBound(t *testing.T) {
	s := open(t, Options{})
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for text, want := range map[string]Result{"413726058": {Solvable: true, Moves: -1, Lower: 6}, "213456780": {Moves: -1}} {
		if got, err := s.Solve(ended, reference.Must(Parse(text))); got != want || !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %+v, %v", text, got, err)
		}
	}
	estimate, _ := s.Solve(ended, hopeless())
	for wait := time.Millisecond; wait < time.Minute; wait *= 2 {
		ctx, cancel := context.WithTimeout(t.Context(), wait)
		got, err := s.Solve(ctx, hopeless())
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) || got.Optimal || got.Moves != -1 || got.Lower < estimate.Lower {
			t.Fatalf("%+v, %v", got, err)
		}
		if got.Lower > estimate.Lower {
			return
		}
	}
	t.Error("the search never raised the bound")
}

func TestCallsThatEachWaitBrieflyComeToHaveTheirTable(t *testing.T) {
	s, b := open(t, Options{}), reference.Must(Parse("1 2 3 4 5/6 7 8 0 9"))
	for range 100_000 {
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Microsecond)
		got, _ := s.Solve(ctx, b)
		cancel()
		if got.Path == "r" {
			return
		}
	}
	t.Error("the table was never finished")
}

func TestCloseEndsSearchesAndLaterCalls(t *testing.T) {
	s := open(t, Options{Workers: 2})
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if _, err := s.Solve(t.Context(), hopeless()); !errors.Is(err, errClosed) {
				t.Errorf("got %v", err)
			}
		})
	}
	for s.shared.engine.Stats().States == 0 {
		runtime.Gosched()
	}
	reference.Check(s.Close())
	group.Wait()
	if _, err := s.Solve(t.Context(), hopeless()); !errors.Is(err, errClosed) {
		t.Errorf("got %v", err)
	}
}

func TestCloseEndsTheBuildThatALookUpWaitsFor(t *testing.T) {
	s, shape := open(t, Options{Workers: 1}), puzzle.Shape{Rows: 6, Cols: 2}
	var closing sync.WaitGroup
	tables, lifetime := s.shared.engine.Tables, s.shared.lifetime
	tables.OnLevel = func(cache.Level) {
		closing.Go(func() { reference.Check(s.Close()) })
		<-lifetime.Done()
	}
	got, err := s.Solve(t.Context(), boardOf(shape, puzzle.Board{0, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1}))
	closing.Wait()
	if !errors.Is(err, errClosed) || tables.Stats().Tables > 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func residentMiB() int {
	pages := strings.Fields(string(reference.Must(os.ReadFile("/proc/self/statm"))))[1]
	return reference.Must(strconv.Atoi(pages)) * os.Getpagesize() >> 20
}

func TestLongCloseGivesBuiltAndLoadedTablesBack(t *testing.T) {
	reference.Long(t)
	if runtime.GOOS != "linux" {
		t.Skip("reads /proc")
	}
	dir := t.TempDir()
	for range 2 {
		s := open(t, Options{CacheDir: dir})
		got := reference.Must(s.Solve(t.Context(), reference.Must(Parse("0 3 2 1/8 7 6 5/4 11 10 9"))))
		before := residentMiB()
		reference.Check(s.Close())
		if freed := before - residentMiB(); got.Moves != 53 || freed < 100 || len(reference.Must(os.ReadDir(dir))) != 1 {
			t.Errorf("%+v, and %d MiB were freed", got, freed)
		}
	}
}

func TestOptionsReachTheEngine(t *testing.T) {
	t.Setenv("BATCH_CACHE_DIR", "usual")
	t.Setenv("BATCH_WORKERS", "3")
	for given, want := range map[Options]Options{
		{}: {Workers: 3, CacheDir: "usual"},
		{Workers: 1024, CacheDir: "own", Effort: 9}:             {Workers: 1024, CacheDir: "own", Effort: 9},
		{Workers: 1, CacheDir: "own", NoCache: true, Memory: 5}: {Workers: 1, Memory: 5},
	} {
		e := reference.Must(NewSolver(given)).shared.engine
		if got := (Options{Workers: e.Workers, CacheDir: e.CacheDir, Memory: int64(e.Memory), Effort: e.Effort}); got != want {
			t.Errorf("%+v gives %+v", given, got)
		}
	}
}

func TestBadInputIsAnError(t *testing.T) {
	refused := func(_ any, err error) {
		t.Helper()
		if err == nil || strings.Contains(err.Error(), "--") {
			t.Errorf("got %v", err)
		}
	}
	for _, o := range []Options{{Workers: -1}, {Workers: 1025}, {Effort: -1}, {Effort: 10}, {Memory: -1}} {
		refused(NewSolver(o))
	}
	for _, tiles := range [][]int{nil, {1, 2, 3}, {1, 2, 3, 4}, {1, 2, 3, -1}, {1, 2, 3, 256}, {0, 1, 2, 2}, {0, 1, 2, 3, 4}} {
		refused(NewBoard(2, 2, tiles))
	}
	refused(NewBoard(1, 2, []int{1, 0}))
	refused(NewBoard(math.MaxInt, math.MaxInt, []int{0}))
	for _, text := range []string{"", "1 2 3 4 5 0", "123456789", "413726058 413726058", "41372605?", "\xff"} {
		refused(Parse(text))
	}
	s, ctx := open(t, Options{}), t.Context()
	wide, tall := reference.Must(Parse("1 2 3/4 5 0")), reference.Must(Parse("1 2/3 4/5 0"))
	refused(s.SolveTo(ctx, wide, tall))
	refused(s.SolveTo(ctx, wide, Board{}))
	refused(s.Solve(ctx, Board{}))
	refused(s.Solve(nil, wide)) //nolint:staticcheck // that is the bad input
	refused(open(t, Options{Effort: 1, Memory: 1}).Solve(ctx, hopeless()))
	for _, unmade := range []*Solver{nil, {}} {
		refused(unmade.Solve(ctx, wide))
		reference.Check(unmade.Close())
	}
	t.Setenv("BATCH_WORKERS", "many")
	refused(NewSolver(Options{}))
}

func TestEverySizeIsReadAsItIsWritten(t *testing.T) {
	for _, shape := range reference.Shapes(puzzle.MaxCells) {
		want := boardOf(shape, reference.Shuffled(reference.Random(1), shape))
		if got, err := Parse(want.String()); got != want {
			t.Errorf("%v is read as %v, %v", want, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("0 1/2 3/4 5")
	f.Add("[[4, 1, 3], [7, 2, 6], [x, 5, 8]]")
	f.Fuzz(func(t *testing.T, text string) {
		b, err := Parse(text)
		if err != nil {
			return
		}
		var tiles []int
		for _, tile := range []byte(b.cells) {
			tiles = append(tiles, int(tile))
		}
		made, _ := NewBoard(b.shape.Rows, b.shape.Cols, tiles)
		if again, _ := Parse(b.String()); made != b || again != b {
			t.Errorf("%q is %v, made as %v and read again as %v", text, b, made, again)
		}
	})
}

func BenchmarkWarm3x3(b *testing.B) {
	s, r, shape, ctx := open(b, Options{}), reference.Random(1), puzzle.Square(3), b.Context()
	var boards []Board
	for len(boards) < 1<<16 {
		board := boardOf(shape, reference.Shuffled(r, shape))
		if reference.Must(s.Solve(ctx, board)).Solvable {
			boards = append(boards, board)
		}
	}
	for i := 0; b.Loop(); i++ {
		reference.Must(s.Solve(ctx, boards[i%len(boards)]))
	}
}
