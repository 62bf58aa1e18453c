package solve

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"batch/internal/fault"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/solve/cache"
	"batch/internal/sys/simd"
)

// onFirstTier returns a search that starts with a size's smallest tables, and keeps to them.
func onFirstTier(c Config, p Problem) *search {
	c.Workers, c.Kernel = 2, simd.Best()
	e := NewEngine(c)
	e.maxBuiltTier = 0
	s := newSearch(e, p)
	s.tierSet.stage.Load().due.Store(true)
	return s
}

func (s *search) forceTwoSided() *search {
	s.engine.twoSidedCells, s.engine.hardStates, s.engine.startTableState = 0, 0, 0
	return s
}

// hasStartTables reports whether a search holds more than the tables toward its goal.
func (s *search) hasStartTables() bool {
	return s.engine.Tables.Stats().Tables > len(s.tierSet.tiers[0].recipes)
}

// fullAnswer has a board's length, found without a path, and its path and first moves.
func fullAnswer(t *testing.T, s *search, b puzzle.Board) (moves int, path string, first puzzle.MoveSet) {
	t.Helper()
	w := s.NewWorker()
	length, r := reference.Must(w.Solve(t.Context(), b, Want{})), reference.Must(w.Solve(t.Context(), b, Want{Path: true}))
	r.Path = slices.Clone(r.Path)
	reference.Check(FindFirstMoves(t.Context(), w, s.problem.Shape, b, &r, Want{}))
	if !length.Optimal() || !r.Optimal() {
		t.Fatalf("%v gets %+v and %+v", b, length, r)
	}
	return length.Moves, string(r.Path), r.First
}

func checkSameAnswers(t *testing.T, oneSided, twoSided *search, b puzzle.Board) (moves int) {
	t.Helper()
	moves, path, first := fullAnswer(t, oneSided, b)
	if gotMoves, gotPath, gotFirst := fullAnswer(t, twoSided, b); gotMoves != moves || gotPath != path || gotFirst != first {
		t.Fatalf("%v gets %d, %s, %b; want %d, %s, %b", b, gotMoves, gotPath, gotFirst, moves, path, first)
	}
	return moves
}

var twentyCells = puzzle.Shape{Rows: 4, Cols: 5}

func TestTwoSidedSearchesEqualTheReference(t *testing.T) {
	r := reference.Random(3)
	p := Problem{Shape: twentyCells, Goal: reference.Shuffled(r, twentyCells)}
	table, s := reference.Search(p.Shape, p.Goal, 12), onFirstTier(Config{}, p).forceTwoSided()
	for i := 0; i < len(table.Boards); i += 1 + i {
		b := table.Boards[i]
		if table.Distance(b) == 12 {
			break // its neighbours are not all in the table
		}
		if moves, path, first := fullAnswer(t, s, b); moves != table.Distance(b) || path != table.Path(b) || first != firstMoves(table, b) {
			t.Fatalf("%v has the path %s, but got %d, %s, %b", b, table.Path(b), moves, path, first)
		}
	}
	if !s.hasStartTables() {
		t.Error("no search was two-sided")
	}
}

func TestOnlyAHardBoardThatHasPaidAndFitsTurnsToBothEnds(t *testing.T) {
	p := Problem{Shape: twentyCells, Goal: twentyCells.Ordered(19)}
	b := reference.Scrambled(reference.Random(4), p.Shape, p.Goal, 101)
	oneSided := onFirstTier(Config{}, p)
	oneSided.engine.twoSidedCells = 99
	for name, c := range map[string]struct {
		change       func(*search)
		turns, notes bool
	}{
		"hard":      {func(*search) {}, true, false},
		"easy":      {func(s *search) { s.engine.hardStates = 1 << 40 }, false, false},
		"small":     {func(s *search) { s.engine.twoSidedCells = 21 }, false, false},
		"unpaid":    {func(s *search) { s.engine.startTableState = time.Millisecond }, false, false},
		"capped":    {func(s *search) { s.engine.maxUnasked = sizeOf(s.tierSet.built) }, false, false},
		"no memory": {func(s *search) { s.engine.Tables.Allow(s.engine.Tables.Spare() - 1<<10) }, false, true},
	} {
		if testing.Short() && !c.turns {
			continue
		}
		var notes []string
		s := onFirstTier(Config{Listener: cache.Listener{Note: func(m fault.Message) { notes = append(notes, m.Text) }}}, p).forceTwoSided()
		reference.Must(s.tierSet.current(t.Context()))
		s.engine.twoSidedCells, s.engine.hardStates = 20, 1 // so that it turns in mid-search
		c.change(s)
		checkSameAnswers(t, oneSided, s, b)
		if s.hasStartTables() != c.turns || (len(notes) > 0) != c.notes {
			t.Errorf("%s: %+v, with the notes %q", name, s.engine.Tables.Stats(), notes)
		}
	}
}

func TestTablesTowardAStartArePaidForOnce(t *testing.T) {
	p := Problem{Shape: twentyCells, Goal: twentyCells.Ordered(19)}
	s := onFirstTier(Config{}, p).forceTwoSided()
	reference.Must(s.tierSet.current(t.Context()))
	s.engine.startTableState = searchedState
	board := twentyCells.Ordered(7)
	first, second := &bothEnds{watch: &watch{search: s, board: board}}, &bothEnds{watch: &watch{search: s, board: board}}
	if first.isDue(0) || second.isDue(0) {
		t.Fatal("the tables cost nothing")
	}
	if !first.isDue(int(first.cost() / searchedState)) {
		t.Fatal("the tables' cost does not pay for them")
	}
	built := len(s.tierSet.built)
	if !second.isDue(0) || len(s.tierSet.built) != built || s.tierSet.hardWork != 0 {
		t.Errorf("a second board leaves %v built, and %v of work", s.tierSet.built, s.tierSet.hardWork)
	}
}

func TestAPathTurnsToBothEndsLaterThanALength(t *testing.T) {
	s := onFirstTier(Config{}, Problem{Shape: twentyCells, Goal: twentyCells.Ordered(19)}).forceTwoSided()
	s.engine.hardStates = 100
	isDue := func(states int64, want Want) bool {
		b := &bothEnds{watch: &watch{search: s, board: twentyCells.Ordered(7), want: want}, statesBeforeRound: states}
		return b.isDue(0)
	}
	for states, want := range map[int64][2]bool{99: {false, false}, 100: {true, false}, 799: {true, false}, 800: {true, true}} {
		if got := [2]bool{isDue(states, Want{}), isDue(states, Want{Path: true})}; got != want {
			t.Errorf("after %d states, a length and a path are due: %v", states, got)
		}
	}
}

func TestATwoSidedSearchStopsAtItsTimeLimitWithABound(t *testing.T) {
	p := Problem{Shape: twentyCells, Goal: twentyCells.Ordered(19)}
	b := slices.Clone(p.Goal)
	slices.Reverse(b)
	if p.Shape.Parity(b) != p.Shape.Parity(p.Goal) {
		b.SwapTiles()
	}
	b = reference.Replay(p.Shape, b, "r") // out of the corner, which needs no other table
	s := onFirstTier(Config{TimeLimit: time.Millisecond}, p).forceTwoSided()
	const manhattan = 78 // or a little more
	if r := reference.Must(s.NewWorker().Solve(t.Context(), b, Want{})); r.Outcome != TimedOut || r.Lower < manhattan || !s.hasStartTables() {
		t.Errorf("got %+v", r)
	}
}

func TestPrebuiltTablesServeEveryStartIfTheyFit(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds some twenty tables")
	}
	p := Problem{Shape: twentyCells, Goal: twentyCells.Ordered(19)}
	tiers, dir := tiersOf(p.Shape, p.Goal), t.TempDir()
	prebuild := func(c Config) int {
		c.CacheDir = dir
		e := NewEngine(c)
		defer e.Tables.Close()
		e.maxUnasked = sizeOf(tiers[1].recipes) - 1
		reference.Check(e.Prebuild(t.Context(), p.Shape, p.Goal))
		return len(reference.Must(os.ReadDir(dir)))
	}
	if files := prebuild(Config{Memory: sizeOf(tiers[0].recipes) * 3 / 2}); files != len(tiers[0].recipes) {
		t.Errorf("%d tables are built in little memory", files)
	}
	files := prebuild(Config{})
	s := onFirstTier(Config{CacheDir: dir}, p).forceTwoSided()
	defer s.engine.Tables.Close()
	for _, b := range reference.Search(p.Shape, p.Goal, 7).Boards {
		reference.Must(s.NewWorker().Solve(t.Context(), b, Want{}))
	}
	if s.engine.Tables.Stats().Tables != files || len(reference.Must(os.ReadDir(dir))) != files {
		t.Errorf("%d tables were built, but searches used %+v", files, s.engine.Tables.Stats())
	}
}

func TestLongTwoSidedSearchesSolveKorfsHundred(t *testing.T) {
	reference.Long(t)
	dir := reference.PublicData(t, "korf100")
	numbers := func(name string) (all []uint8) {
		for field := range strings.FieldsSeq(string(reference.Must(os.ReadFile(filepath.Join(dir, name))))) {
			all = append(all, uint8(reference.Must(strconv.Atoi(field))))
		}
		return all
	}
	p := Problem{Shape: puzzle.Square(4), Goal: puzzle.Square(4).Ordered(0)}
	oneSided, twoSided := onFirstTier(Config{}, p), onFirstTier(Config{}, p).forceTwoSided()
	var lengths []uint8
	for b := range slices.Chunk(numbers("boards.txt"), p.Shape.Cells()) {
		lengths = append(lengths, uint8(checkSameAnswers(t, oneSided, twoSided, b)))
	}
	if len(lengths) != 100 || !slices.Equal(lengths, numbers("lengths.txt")) || !twoSided.hasStartTables() {
		t.Errorf("got %v", lengths)
	}
}

func TestLongTwoSidedSearchesEqualOneSidedOnesAtEverySize(t *testing.T) {
	reference.Long(t)
	for _, shape := range reference.Shapes(25) {
		if shape.Cells() < usualThresholds.twoSidedCells || shape.Rows > shape.Cols {
			continue
		}
		r := reference.Random(uint64(shape.Rows<<8 + shape.Cols))
		p := Problem{Shape: shape, Goal: reference.Shuffled(r, shape)}
		dir := t.TempDir()
		oneSided, twoSided := onFirstTier(Config{CacheDir: dir}, p), onFirstTier(Config{CacheDir: dir}, p).forceTwoSided()
		oneSided.engine.twoSidedCells = 99
		for range 4 {
			checkSameAnswers(t, oneSided, twoSided, reference.Scrambled(r, shape, p.Goal, 70))
		}
		oneSided.engine.Tables.Close()
		twoSided.engine.Tables.Close()
	}
}
