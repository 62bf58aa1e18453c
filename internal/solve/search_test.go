package solve

import (
	"slices"
	"sync"
	"testing"
	"time"

	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/sys/mem"
	"batch/internal/sys/simd"
)

func firstMoves(table *reference.Table, b puzzle.Board) (moves puzzle.MoveSet) {
	for move := range puzzle.Moves {
		if next := reference.Slide(table.Shape, b, rune(move.Letter())); next != nil && table.Distance(next) < table.Distance(b) {
			moves = moves.With(move)
		}
	}
	return moves
}

func TestEveryExactMethodEqualsTheReference(t *testing.T) {
	r, shape := reference.Random(1), puzzle.Shape{Rows: 2, Cols: 4}
	p := Problem{Shape: shape, Goal: reference.Shuffled(r, shape)}
	table, plain, eager := reference.Search(shape, p.Goal, reference.Everything), NewEngine(Config{}), NewEngine(Config{})
	eager.boundRepaid, eager.maxBoundEffort = 0, 2
	for name, method := range map[string]Method{"look-up": plain.Method(p), "search": newSearch(plain, p), "search with a beam": newSearch(eager, p)} {
		w := method.NewWorker()
		for i := 0; i < len(table.Boards); i += 1 + i/6 {
			b := table.Boards[i]
			length := reference.Must(w.Solve(t.Context(), b, Want{}))
			got := reference.Must(w.Solve(t.Context(), b, Want{Path: true}))
			got.Path = slices.Clone(got.Path)
			reference.Check(FindFirstMoves(t.Context(), w, shape, b, &got, Want{}))
			if length.Moves != table.Distance(b) || !length.Optimal() || string(got.Path) != table.Path(b) || got.First != firstMoves(table, b) {
				t.Fatalf("%s: %v has the path %s, but got %+v and %+v", name, b, table.Path(b), length, got)
			}
		}
	}
	if len(eager.beams().idle) == 0 || len(plain.beams().idle) > 0 {
		t.Error("the beam did not run when it was repaid, and only then")
	}
}

func TestASearchStopsOnceItIsBeyondWhatWasAsked(t *testing.T) {
	shape := puzzle.Square(3)
	w, b := newSearch(NewEngine(Config{}), Problem{Shape: shape, Goal: shape.Ordered(8)}).NewWorker(), puzzle.Board{8, 6, 7, 2, 5, 4, 3, 0, 1}
	for within, want := range map[int]Outcome{30: Solvable, 31: Solved} {
		if got := reference.Must(w.Solve(t.Context(), b, Want{Within: within})); got.Outcome != want {
			t.Errorf("within %d: %+v", within, got)
		}
	}
}

func TestNoMoreThanTwoGiBAreBuiltUnasked(t *testing.T) {
	shape := puzzle.Square(4)
	recipes := tiersOf(shape, shape.Ordered(15))[0].recipes
	justFits := 2*mem.GiB - sizeOf(recipes)
	unasked, asked := NewEngine(Config{}), NewEngine(Config{Memory: 2*mem.GiB + 1})
	if !unasked.mayBuild(recipes, justFits) || unasked.mayBuild(recipes, justFits+1) || !asked.mayBuild(recipes, justFits+1) || asked.mayBuild(recipes, justFits+2) {
		t.Error("the cap is neither 2 GiB nor what the user allows")
	}
}

// Under the race detector, this also tries a change of tier in mid-search.
func TestTablesComeWhenTheyAreDueAndAllowedAndChangeNoPath(t *testing.T) {
	r, shape := reference.Random(2), puzzle.Shape{Rows: 2, Cols: 7}
	p := Problem{Shape: shape, Goal: reference.Shuffled(r, shape)}
	table := reference.Search(shape, p.Goal, 16)
	for _, isCapped := range []bool{true, false} {
		e := NewEngine(Config{Workers: 2, Kernel: simd.Best()})
		if isCapped {
			e.maxUnasked = sizeOf(tiersOf(shape, p.Goal)[0].recipes) - 1
		} else if testing.Short() {
			continue
		}
		method := newSearch(e, p)
		method.tierSet.stage.Load().cost = time.Microsecond
		var group sync.WaitGroup
		for _, b := range table.Boards[len(table.Boards)-20:] {
			group.Go(func() {
				if got := reference.Must(method.NewWorker().Solve(t.Context(), b, Want{Path: true})); string(got.Path) != table.Path(b) {
					t.Errorf("%v has the path %s, but got %+v", b, table.Path(b), got)
				}
			})
		}
		group.Wait()
		stage := reference.Must(method.tierSet.current(t.Context()))
		if (stage.tier == noTables) != isCapped || stage.next != noTables || (e.Tables.Stats().Tables == 0) != isCapped {
			t.Errorf("capped is %t, with tier %d and %+v", isCapped, stage.tier, e.Tables.Stats())
		}
	}
}

func TestOnlyCachedOrQuickFirstTablesRescueABoardFromItsTimeLimit(t *testing.T) {
	for _, c := range []struct {
		stage *stage
		want  bool
	}{
		{&stage{tier: noTables, next: 0, cost: quickTier}, true},
		{&stage{tier: noTables, next: 0, cost: quickTier + 1}, false},
		{&stage{tier: noTables, next: noTables}, false},
		{&stage{tier: 0, next: 1, cost: quickTier}, false},
		{&stage{tier: 0, next: 1, cost: time.Hour, cached: true}, true},
	} {
		if s := c.stage; s.rescues() != c.want {
			t.Errorf("from tier %d to %d for %v, cached %v: want %v", s.tier, s.next, s.cost, s.cached, c.want)
		}
	}
}

func TestOnlyWorkThatIsKnownToBeComingIsForeseen(t *testing.T) {
	for _, c := range []struct {
		stage          *stage
		solved, coming int64
		want           float64
	}{
		{&stage{tier: noTables}, 0, 0, nextRound},
		{&stage{tier: noTables}, 0, 1000, vouchedBoards},
		{&stage{tier: noTables}, 9, 1000, 101},
		{&stage{tier: 0}, sampleBoards - 1, 1000, 1},
		{&stage{tier: 0}, sampleBoards, 0, 1},
		{&stage{tier: 0}, 99, 1000, 11},
		{&stage{tier: 0, cached: true}, 0, 0, cachedStart},
		{&stage{tier: 0, cached: true}, 9, 1000, 101},
	} {
		c.stage.boards.Store(c.solved)
		if got := c.stage.foresight(&Want{Coming: func() int64 { return c.coming }}); got != c.want {
			t.Errorf("tier %d, cached %t, %d solved and %d coming: %g, want %g", c.stage.tier, c.stage.cached, c.solved, c.coming, got, c.want)
		}
	}
}

func TestALargeCompleteTableComesAtOnceOnlyForManyBoards(t *testing.T) {
	shape := puzzle.Shape{Rows: 3, Cols: 4}
	for boards, want := range map[int64]bool{9_999: false, 10_000: true} {
		w := NewEngine(Config{}).Method(Problem{Shape: shape, Goal: shape.Ordered(11)}).NewWorker()
		if got := AsBulk(w, boards) != nil; got != want {
			t.Errorf("%d boards: looked up is %t", boards, got)
		}
	}
}
