package pdb

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/solve/ida"
	"batch/internal/sys/simd"
)

// sample is a goal with small patterns, and boards whose first shortest paths are known.
type sample struct {
	shape  puzzle.Shape
	tier   Tier
	near   *reference.Table
	boards []puzzle.Board
	paths  []string
}

// newSample takes boards within a depth from the plain search, and some that are
// scrambled further from the search without tables.
func newSample(shape puzzle.Shape, blank, depth, scramble int, views [2]partition) sample {
	r := reference.Random(uint64(shape.Cells()))
	goal := reference.Shuffled(r, shape)
	goal.Slide(goal.Blank(), blank)
	s := sample{shape: shape, tier: newTier(puzzle.Canonical(shape, goal), views), near: reference.Search(shape, goal, depth)}
	for i := 0; i < len(s.near.Boards); i += 1 + min(i, len(s.near.Boards)/30) {
		s.boards = append(s.boards, s.near.Boards[i])
		s.paths = append(s.paths, s.near.Path(s.near.Boards[i]))
	}
	for range 12 {
		b := reference.Scrambled(r, shape, goal, scramble)
		_, path, err := ida.NewManhattan(shape, goal).Solve(b, true, carryOn)
		reference.Check(err)
		s.boards = append(s.boards, b)
		s.paths = append(s.paths, string(path))
	}
	return s
}

// samples has direct node tables and ranked ones, patterns of 3 to 6 tiles, and paths longer than keptMoves.
var samples = sync.OnceValue(func() []sample {
	return []sample{
		newSample(puzzle.Shape{Rows: 2, Cols: 4}, 0, reference.Everything, 99, [2]partition{{"aa ab bb b.", upright}, {"ab ab ab a.", upright}}),
		newSample(puzzle.Square(3), 3, 18, 99, [2]partition{{"aaa aab bbb", upright}, {"aaa aab bb.", transposed}}),
		newSample(puzzle.Shape{Rows: 5, Cols: 2}, 4, 16, 45, [2]partition{{"aa aa aa bb b.", upright}, {"aa ab bb cc c.", upright}}),
		newSample(puzzle.Square(4), 9, 11, 40, [2]partition{{"aabb aabb ccdd ccdd", upright}, {"aabb aabb ccdd ccdd", transposed}}),
		newSample(puzzle.Shape{Rows: 3, Cols: 6}, 17, 11, 40, [2]partition{{"aaa aab bbb ccc cdd dd.", upright}, {"aab abb acb dcc ddc dd.", upright}}),
	}
})

// lowLimits send small boards the ways that only hard ones take otherwise.
var lowLimits = []limits{
	{maxFringe: 2 * atOnce, pollEvery: 1, perTask: 1 << 20, enoughSplit: 20, keptMoves: keptMoves}, // no fringe fits
	{maxFringe: 3 * atOnce, pollEvery: 1, perTask: 4, enoughSplit: 50, keptMoves: 7},
	{maxFringe: 8 * atOnce, pollEvery: 100, perTask: 8, enoughSplit: 1, keptMoves: 12},
}

// inLockstep returns a control for a synctest bubble. Each poll takes the same time on
// the bubble's clock, so the task with the least work ends first, on any number of CPUs.
func inLockstep(workers int) *ida.Control {
	// A pool has no more helpers than there are CPUs when it is made.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(workers))
	return &ida.Control{Pool: ida.NewPool(workers), Poll: func(int) error {
		time.Sleep(time.Second)
		return nil
	}}
}

// eachCase visits every sample board under some limits, with each kernel, in a synctest bubble.
func eachCase(t *testing.T, all []limits, visit func(t *testing.T, tables *Tables, c ida.Control, b puzzle.Board, path string)) {
	t.Helper()
	for _, s := range samples() {
		for _, kernel := range simd.Available() {
			tables := load(t, s.tier, s.shape, kernel)
			visitAll := func(t *testing.T) {
				control := inLockstep(8)
				for _, tables.limits = range all {
					for i, b := range s.boards {
						visit(t, tables, *control, b, s.paths[i])
					}
				}
			}
			t.Run(s.shape.String()+"/"+kernel.String(), func(t *testing.T) { synctest.Test(t, visitAll) })
		}
	}
}

func checkAnswers(t *testing.T, tables *Tables, c ida.Control, b puzzle.Board, want string) {
	t.Helper()
	if moves, _, err := tables.Solve(b, false, &c); err != nil || moves != len(want) {
		t.Fatalf("%+v: %v takes %d moves, %v; want %d", tables.limits, b, moves, err, len(want))
	}
	if moves, path, err := tables.Solve(b, true, &c); err != nil || moves != len(want) || string(path) != want {
		t.Fatalf("%+v: %v takes %d moves, %s, %v; want %s", tables.limits, b, moves, path, err, want)
	}
}

func TestEstimatesAreAdmissible(t *testing.T) {
	for _, s := range samples() {
		tables := load(t, s.tier, s.shape, simd.Best())
		for i := 0; i < len(s.near.Boards); i += 7 {
			b := s.near.Boards[i]
			if estimate, moves := estimateOf(tables, b), s.near.Distance(b); estimate > moves || (estimate+moves)%2 != 0 {
				t.Fatalf("%v is estimated at %d, but %d moves solve it", b, estimate, moves)
			}
		}
	}
}

func TestEasyBoardsGetTheFirstShortestPath(t *testing.T) {
	eachCase(t, []limits{defaultLimits()}, checkAnswers)
}

func TestHardBoardsGetTheFirstShortestPath(t *testing.T) { eachCase(t, lowLimits, checkAnswers) }

// Many states are expanded at once, so a later path may be the first to reach the goal.
func TestAnEarlierPathReplacesOneThatWasFoundSooner(t *testing.T) {
	s := samples()[0]
	tables, b := load(t, s.tier, s.shape, simd.Best()), s.near.Boards[100]
	bound := uint8(s.near.Distance(b))
	root, nearlyThere := reference.Must(tables.root(b)), reference.Must(tables.root(s.near.Boards[1]))
	root.allow(bound - root.left)
	nearlyThere.path = math.MaxUint64

	searcher := tables.newSearcher(carryOn)
	defer searcher.release()
	want, _, _ := searcher.firstBelow([]state{root}, bound, carryOn.Poll)
	if got, found, err := searcher.firstBelow([]state{nearlyThere, root}, bound, carryOn.Poll); got != want || !found || err != nil {
		t.Errorf("got %#x, %v, %v; want %#x", got, found, err, want)
	}
}

func TestWithinIsTheLongestPathFound(t *testing.T) {
	eachCase(t, lowLimits[1:2], func(t *testing.T, tables *Tables, c ida.Control, b puzzle.Board, want string) {
		c.Within = len(want)
		checkAnswers(t, tables, c, b, want)
		c.Within--
		for _, wantPath := range []bool{false, true} {
			if _, _, err := tables.Solve(b, wantPath, &c); c.Within > 0 && !errors.Is(err, ida.ErrBeyond) {
				t.Fatalf("%v within %d: %v", b, c.Within, err)
			}
		}
	})
}

func TestAKnownPathChangesNoAnswer(t *testing.T) {
	eachCase(t, lowLimits[1:2], func(t *testing.T, tables *Tables, c ida.Control, b puzzle.Board, want string) {
		for _, known := range []int{len(want), len(want) + 2} {
			c.OnBound = func(lower int) int {
				if lower > len(want) {
					t.Errorf("%v is said to need %d moves, but %d solve it", b, lower, len(want))
				}
				return known
			}
			checkAnswers(t, tables, c, b, want)
		}
	})
}

func TestAStoppedSearchGivesNoWrongAnswer(t *testing.T) {
	stop, stopped := errors.New("stop"), 0
	eachCase(t, lowLimits[1:2], func(t *testing.T, tables *Tables, c ida.Control, b puzzle.Board, want string) {
		for _, wantPath := range []bool{false, true} {
			polls := 0
			c.Pool = ida.NewPool(0)
			c.Poll = func(int) error {
				if polls++; polls == len(want) {
					return stop
				}
				return nil
			}
			moves, path, err := tables.Solve(b, wantPath, &c)
			switch {
			case errors.Is(err, stop):
				stopped++
			case polls > len(want)+1 || moves != len(want) || wantPath && string(path) != want:
				t.Fatalf("%v takes %d moves, %s, %v, after %d polls; want %s", b, moves, path, err, polls, want)
			}
		}
	})
	if stopped == 0 {
		t.Error("no search was stopped")
	}
}

// statesOf counts those that finding the lengths of a sample's boards expands.
func statesOf(t *testing.T, s sample, kernel simd.Kernel, onBound func(board int) int) (states int) {
	t.Helper()
	tables := load(t, s.tier, s.shape, kernel)
	for i, b := range s.boards {
		_, _, err := tables.Solve(b, false, &ida.Control{
			Pool:    ida.NewPool(0),
			Poll:    func(n int) error { states += n; return nil },
			OnBound: func(int) int { return onBound(i) },
		})
		reference.Check(err)
	}
	return states
}

func TestKernelsExpandTheSameStatesAndAKnownPathSparesSome(t *testing.T) {
	for _, s := range samples() {
		var work []int
		for _, kernel := range simd.Available() {
			work = append(work, statesOf(t, s, kernel, func(int) int { return 0 }))
		}
		knowing := statesOf(t, s, simd.Best(), func(board int) int { return len(s.paths[board]) })
		if len(slices.Compact(work)) != 1 || knowing >= work[0] {
			t.Errorf("%v: %v states expanded, and %d with known paths", s.shape, work, knowing)
		}
	}
}
