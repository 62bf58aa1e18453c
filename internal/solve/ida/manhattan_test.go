package ida

import (
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"batch/internal/puzzle"
	"batch/internal/reference"
)

func TestAdmissibleAndEqualToTheCompleteTable(t *testing.T) {
	checkWholeTables(t, reference.Shapes(8)...)
}

func TestLongAdmissibleAndEqualToTheCompleteTable(t *testing.T) {
	reference.Long(t)
	checkWholeTables(t, puzzle.Square(3))
}

func checkWholeTables(t *testing.T, shapes ...puzzle.Shape) {
	t.Helper()
	r := reference.Random(1)
	for _, shape := range shapes {
		goal := reference.Shuffled(r, shape)
		table, s := reference.Search(shape, goal, reference.Everything), NewManhattan(shape, goal)
		for i, b := range table.Boards {
			if estimate := s.Estimate(b); estimate > table.Distance(b) || (estimate+table.Distance(b))%2 != 0 {
				t.Fatalf("%v, goal %v: %v is estimated at %d, but %d away", shape, goal, b, estimate, table.Distance(b))
			}
			if i%(1+len(table.Boards)/300) != 0 {
				continue
			}
			if _, path, err := s.Solve(b, true, control(nil)); err != nil || string(path) != table.Path(b) {
				t.Fatalf("%v, goal %v: the path of %v is %s, %v; want %s", shape, goal, b, path, err, table.Path(b))
			}
		}
	}
}

func TestLargeBoardsEqualASerialSearch(t *testing.T) {
	r := reference.Random(2)
	for _, shape := range []puzzle.Shape{{Rows: 2, Cols: 10}, {Rows: 7, Cols: 3}, puzzle.Square(5), puzzle.Square(10)} {
		goal := reference.Shuffled(r, shape)
		table, s := reference.Search(shape, goal, 9), NewManhattan(shape, goal)
		for range 200 {
			b := table.Boards[r.IntN(len(table.Boards))]
			if _, path, _ := s.Solve(b, true, control(nil)); string(path) != table.Path(b) {
				t.Fatalf("%v: the path of %v is %s, want %s", shape, b, path, table.Path(b))
			}
		}
	}
}

func TestConflictsCountTilesThatLeaveNotPairs(t *testing.T) {
	// Three tiles reversed are three pairs, but only two need leave the row.
	shape := puzzle.Square(3)
	if got := NewManhattan(shape, shape.Ordered(8)).Estimate(puzzle.Board{3, 2, 1, 4, 5, 6, 7, 8, 0}); got != 4+4 {
		t.Errorf("got %d", got)
	}
}

func TestPollStopsASearch(t *testing.T) {
	shape, stop := puzzle.Square(6), errors.New("stop")
	goal := shape.Ordered(35)
	hopeless := reference.Scrambled(reference.Random(3), shape, goal, 5000)
	if _, _, err := NewManhattan(shape, goal).Solve(hopeless, true, control(stop)); !errors.Is(err, stop) {
		t.Errorf("got %v", err)
	}
}

func control(polled error) *Control {
	return &Control{Pool: NewPool(3), Poll: func(int) error { return polled }}
}

// inLockstep returns a control for a synctest bubble. Each poll takes the same time on
// the bubble's clock, so the task with the least work ends first, on any number of CPUs.
func inLockstep(workers int) *Control {
	return &Control{Pool: &Pool{workers: workers, cpus: workers}, Poll: func(int) error {
		time.Sleep(time.Second)
		return nil
	}}
}

// eachSample visits boards from the goal to the farthest, with their first shortest paths.
func eachSample(visit func(shape puzzle.Shape, goal, b puzzle.Board, path string)) {
	for shape, depth := range map[puzzle.Shape]int{{Rows: 2, Cols: 4}: 28, {Rows: 3, Cols: 3}: 18, {Rows: 4, Cols: 3}: 14} {
		goal := reference.Shuffled(reference.Random(4), shape)
		table := reference.Search(shape, goal, depth)
		for i := 0; i < len(table.Boards); i += 1 + min(i, len(table.Boards)/60) {
			visit(shape, goal, table.Boards[i], table.Path(table.Boards[i]))
		}
	}
}

func TestSharedRoundsFindTheFirstPath(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		control := inLockstep(8)
		eachSample(func(shape puzzle.Shape, goal, b puzzle.Board, want string) {
			for _, l := range []limits{{pollEvery: 1, enoughTasks: 6}, {pollEvery: 5, hardPolls: 2, enoughTasks: 40}} {
				moves, path, err := newManhattan(shape, goal, l).Solve(b, true, control)
				if err != nil || moves != len(want) || string(path) != want {
					t.Fatalf("%+v, goal %v: %v takes %d moves, %s, %v; want %s", l, goal, b, moves, path, err, want)
				}
			}
		})
		if busy := control.Pool.MostBusy(); busy != 8 {
			t.Errorf("at most %d helpers were busy", busy)
		}
	})
}

func TestWithinIsTheLongestPathFound(t *testing.T) {
	eachSample(func(shape puzzle.Shape, goal, b puzzle.Board, want string) {
		s, c := NewManhattan(shape, goal), control(nil)
		c.Within = len(want)
		if _, path, err := s.Solve(b, true, c); err != nil || string(path) != want {
			t.Fatalf("%v within %d: %s, %v; want %s", b, c.Within, path, err, want)
		}
		c.Within--
		if _, _, err := s.Solve(b, true, c); c.Within > 0 && !errors.Is(err, ErrBeyond) {
			t.Fatalf("%v within %d: %v", b, c.Within, err)
		}
	})
}

func TestAKnownPathSparesOnlyTheLastRoundOfALength(t *testing.T) {
	eachSample(func(shape puzzle.Shape, goal, b puzzle.Board, want string) {
		for _, known := range []int{len(want), len(want) + 2} {
			s, c := NewManhattan(shape, goal), control(nil)
			c.OnBound = func(int) int { return known }
			moves, path, err := s.Solve(b, false, c)
			if spared := len(path) == 0; err != nil || moves != len(want) || moves > 0 && spared != (known == moves) {
				t.Fatalf("%v, knowing of %d: %d moves, %s, %v; want %d", b, known, moves, path, err, len(want))
			}
			if _, path, err := s.Solve(b, true, c); err != nil || string(path) != want {
				t.Fatalf("%v, knowing of %d: %s, %v; want %s", b, known, path, err, want)
			}
		}
	})
}

func TestPollsCountEveryBoard(t *testing.T) {
	shape := puzzle.Square(4)
	goal := shape.Ordered(15)
	b := reference.Scrambled(reference.Random(5), shape, goal, 40)
	count := func(pollEvery int) int64 {
		var boards atomic.Int64
		c := &Control{Pool: NewPool(0), Poll: func(n int) error { boards.Add(int64(n)); return nil }}
		_, _, err := newManhattan(shape, goal, limits{pollEvery: pollEvery, enoughTasks: 6}).Solve(b, true, c)
		reference.Check(err)
		return boards.Load()
	}
	if each, some := count(1), count(97); each != some || each < 97 {
		t.Errorf("%d boards one by one, and %d in larger polls", each, some)
	}
}
