package beam

import (
	"fmt"
	"hash/crc32"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"batch/internal/fault"
	"batch/internal/frontier"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/solve/ida"
	"batch/internal/sys/mem"
)

func solvable(seed uint64, shape puzzle.Shape) (b, goal puzzle.Board) {
	r := reference.Random(seed)
	b, goal = reference.Shuffled(r, shape), reference.Shuffled(r, shape)
	if shape.Parity(b) != shape.Parity(goal) {
		b.SwapTiles()
	}
	return b, goal
}

func pathAt(t *testing.T, width, workers int, shape puzzle.Shape, b, goal puzzle.Board) string {
	t.Helper()
	return pathOf(t, newSearch(width, ida.NewPool(workers)), shape, b, goal)
}

func pathOf(t *testing.T, search search, shape puzzle.Shape, b, goal puzzle.Board) string {
	t.Helper()
	s := Solver{search}
	path, _, err := s.Solve(t.Context(), shape, b, goal)
	if err != nil || !slices.Equal(reference.Replay(shape, b, string(path)), goal) {
		t.Fatalf("%v at width %d: %s does not take %v to %v: %v", shape, search.width, path, b, goal, err)
	}
	return string(path)
}

func TestShapesAndGoalsArrive(t *testing.T) { checkArrivals(t, 7) }

func TestLongEveryShapeAndGoalArrives(t *testing.T) {
	reference.Long(t)
	checkArrivals(t, 1)
}

// checkArrivals tries one in every so many shapes. The narrowest beams get lost, and
// leave nearly all to the constructive method.
func checkArrivals(t *testing.T, every int) {
	t.Helper()
	for i, shape := range reference.Shapes(puzzle.MaxCells) {
		if i%every != 0 {
			continue
		}
		for _, width := range []int{1, 100} {
			b, goal := solvable(uint64(i+width), shape)
			pathAt(t, width, 1, shape, b, goal)
		}
	}
}

func TestTheTopRowCanAlwaysBePlaced(t *testing.T) {
	for _, shape := range []puzzle.Shape{{Rows: 2, Cols: 2}, {Rows: 3, Cols: 2}, {Rows: 3, Cols: 3}, {Rows: 5, Cols: 4}} {
		for seed := range uint64(300) {
			b, goal := solvable(seed, shape)
			r := newRegion(shape, b, goal)
			r.slide(placeTopRow(r.shape, r.board, r.goal))
			if !slices.Equal(r.board[:shape.Cols], r.goal[:shape.Cols]) || shape.Rows == 2 && !r.isSolved() {
				t.Fatalf("%v: %v becomes %v", shape, b, r.board)
			}
		}
	}
}

func TestPathsDoNotDependOnTheWorkers(t *testing.T) {
	shape := puzzle.Shape{Rows: 4, Cols: 5}
	b, goal := solvable(1, shape)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8)) // a pool has no more helpers than CPUs
	one, many := newSearch(500, ida.NewPool(0)), newSearch(500, ida.NewPool(8))
	one.pieceBoards, many.pieceBoards = 32, 32
	if one, many := pathOf(t, one, shape, b, goal), pathOf(t, many, shape, b, goal); one != many {
		t.Errorf("%s with one worker, and %s with many", one, many)
	}
	if many.pool.MostBusy() == 0 {
		t.Error("no worker helped")
	}
}

// Users may keep the paths of a run, and expect the same from the next.
func TestPathsStayTheSame(t *testing.T) {
	for _, c := range []struct {
		shape puzzle.Shape
		width int
		want  string // the boards expanded, and the path's length and checksum
	}{
		{puzzle.Square(4), 700, "23189 43 891bf33a"},
		{puzzle.Square(5), 4200, "414518 111 508f0187"}, // several pieces, and a cut made from a sample
		{puzzle.Square(7), 200, "57811 298 4b3c5950"},
		{puzzle.Shape{Rows: 2, Cols: 9}, 100, "12736 139 0b325086"},
		{puzzle.Shape{Rows: 8, Cols: 5}, 3, "1842 538 70d6d593"}, // gets lost
		{puzzle.Square(10), 30, "50896 1539 aa0a6c4d"},
	} {
		b, goal := solvable(7, c.shape)
		s := Solver{newSearch(c.width, ida.NewPool(2))}
		path, expanded, err := s.Solve(t.Context(), c.shape, b, goal)
		reference.Check(err)
		if got := fmt.Sprintf("%d %d %08x", expanded, len(path), crc32.ChecksumIEEE(path)); got != c.want {
			t.Errorf("%v at width %d: got %q, want %q", c.shape, c.width, got, c.want)
		}
	}
}

func TestABeamWithoutPatienceStillArrives(t *testing.T) {
	shape := puzzle.Shape{Rows: 5, Cols: 6}
	b, goal := solvable(1, shape)
	hasty := newSearch(100, ida.NewPool(0))
	hasty.patience = 0
	if got, patient := pathOf(t, hasty, shape, b, goal), pathAt(t, 100, 0, shape, b, goal); len(got) <= len(patient) {
		t.Errorf("%d moves without patience, and %d with", len(got), len(patient))
	}
}

func TestATraceFollowsThePath(t *testing.T) {
	shape := puzzle.Square(4)
	goal := shape.Ordered(15)
	b := reference.Scrambled(reference.Random(1), shape, goal, 200)
	path, levels := pathAt(t, 50, 0, shape, b, goal), reference.Must(DefaultWeights().Trace(t.Context(), shape, b, goal, 50))
	if len(levels) != len(path) {
		t.Fatalf("%d levels for %d moves", len(levels), len(path))
	}
	for depth, level := range levels {
		isOnPath := func(kept puzzle.Board) bool { return slices.Equal(kept, level.OnPath) }
		if !isOnPath(reference.Replay(shape, b, path[:depth])) || !slices.ContainsFunc(level.Boards, isOnPath) {
			t.Fatalf("level %d has %v on the path", depth, level.OnPath)
		}
	}
	b.SwapTiles()
	if lost := reference.Must(DefaultWeights().Trace(t.Context(), shape, b, goal, 50)); lost != nil {
		t.Errorf("an unsolvable board has %d levels", len(lost))
	}
}

func TestWhatEachWeightCounts(t *testing.T) {
	shape := puzzle.Square(5)
	goal := shape.Ordered(24)
	// Each row exchanges two cells of the goal, and says how often the score counts each weight.
	for _, c := range []struct {
		cells [2]int
		want  Weights
	}{
		{[2]int{11, 12}, Weights{SquareStep: 2, NearlyHome: -2, FarHome: 9, Conflict: 1, Difference: 8, Crossing: 2}},
		{[2]int{1, 2}, Weights{SquareStep: 2, NearlyHome: -2, HomeEdge: 2, CellEdge: 2, FarHome: 13, EdgeConflict: 1, Difference: 6, Crossing: 2}},
		{[2]int{9, 14}, Weights{SquareStep: 2, NearlyHome: -2, HomeEdge: 2, CellEdge: 2, FarHome: 5, EdgeConflict: 1, Difference: 6, Crossing: 2}},
		{[2]int{0, 6}, Weights{SquareStep: 4, Diagonal: 2, Corner: 1, NearlyHome: -2, HomeEdge: 4, CellEdge: 4, FarHome: 28, Difference: 12, Crossing: 4}},
	} {
		b := slices.Clone(goal)
		b[c.cells[0]], b[c.cells[1]] = b[c.cells[1]], b[c.cells[0]]
		base := Weights{SquareStep: 10} // keeps each tile's cost above the least
		var got Weights
		for i := range reflect.TypeFor[Weights]().NumField() {
			raised := base
			field, step := reflect.ValueOf(&raised).Elem().Field(i), int64(1)
			if field.Addr().Interface() == &raised.FarHome {
				step = 8 // the steps from corner to corner, so that nothing is rounded
			}
			field.SetInt(field.Int() + step)
			count := raised.Score(shape, goal)(b) - base.Score(shape, goal)(b)
			reflect.ValueOf(&got).Elem().Field(i).SetInt(int64(count))
		}
		if got != c.want {
			t.Errorf("cells %v:\n got %+v\nwant %+v", c.cells, got, c.want)
		}
	}
}

func TestScoresStayTheSame(t *testing.T) {
	var got []int
	for _, shape := range []puzzle.Shape{{Rows: 7, Cols: 2}, puzzle.Square(5), {Rows: 10, Cols: 8}} {
		b, goal := solvable(3, shape)
		got = append(got, DefaultWeights().Score(shape, goal)(b))
	}
	if want := []int{1902, 2532, 16508}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAConflictCostsMoreOnAnEdge(t *testing.T) {
	if w := DefaultWeights(); w.Conflict <= 0 || w.EdgeConflict <= w.Conflict {
		t.Errorf("got %+v", w)
	}
}

func TestAWideBeamIsOptimalOnASmallBoard(t *testing.T) {
	shape := puzzle.Shape{Rows: 2, Cols: 4}
	for seed := range uint64(3) {
		b, goal := solvable(seed, shape)
		if got, want := len(pathAt(t, 20_000, 2, shape, b, goal)), reference.Search(shape, goal, reference.Everything).Distance(b); got != want {
			t.Errorf("%v: %d moves, want %d", b, got, want)
		}
	}
}

func TestChangeEqualsScoringTheWholeBoard(t *testing.T) {
	r := reference.Random(2)
	for _, shape := range []puzzle.Shape{{Rows: 7, Cols: 2}, {Rows: 4, Cols: 3}, {Rows: 10, Cols: 10}} {
		goal := shape.Ordered(r.IntN(shape.Cells()))
		s, b := newScorer(shape, goal, DefaultWeights()), append(slices.Clone(goal), 0)
		score, hash := s.whole(goal)
		for range 5000 {
			blank := b.Blank()
			st := &s.steps[blank][r.IntN(len(s.steps[blank]))]
			added, flipped := s.change(b, uint8(blank), st)
			score, hash = score+added, hash^flipped
			b.Slide(blank, int(st.to))
			if wantScore, wantHash := s.whole(b[:len(goal)]); score != wantScore || hash != wantHash || (score == 0) != slices.Equal(b[:len(goal)], goal) {
				t.Fatalf("%v: %v scores %d, want %d", shape, b, score, wantScore)
			}
		}
	}
}

func TestCensusEqualsASerialSearch(t *testing.T) {
	for _, c := range []Census{
		{Shape: puzzle.Shape{Rows: 2, Cols: 3}, Blank: 1, MaxDepth: 99},
		{Shape: puzzle.Square(4), Blank: 5, MaxDepth: 12},
		{Shape: puzzle.Square(5), Blank: 24, MaxDepth: 11},
		{Shape: puzzle.Square(10), Blank: 99, MaxDepth: 8},
		{Shape: puzzle.Square(3), MaxDepth: 0},
	} {
		var want []int64
		plain := reference.Search(c.Shape, c.Shape.Ordered(c.Blank), c.MaxDepth)
		for _, b := range plain.Boards {
			want = append(want, make([]int64, plain.Distance(b)+1-len(want))...)
			want[len(want)-1]++
		}
		c.Memory = mem.GiB
		if got, err := c.Search(t.Context(), frontier.Options{Workers: 3}); err != nil || !slices.Equal(got.Counts, want) {
			t.Errorf("%v: got %v, %v; want %v", c, got.Counts, err, want)
		}
	}
}

func TestCensusKeepsTheLevelsThatFit(t *testing.T) {
	got, err := Census{Shape: puzzle.Square(5), Blank: 24, MaxDepth: 40, Memory: mem.MiB}.Search(t.Context(), frontier.Options{Workers: 2})
	if fault.LackOf(err) != fault.MoreMemory || len(got.Counts) != 13 {
		t.Errorf("got %v, %v", got.Counts, err)
	}
}

func TestTheFarthestBoardsLeaveRoomInAScore(t *testing.T) {
	shape := puzzle.Square(puzzle.MaxSide)
	goal := shape.Ordered(shape.Cells() - 1)
	for _, frame := range puzzle.Frames(shape, goal) {
		turned := make(puzzle.Board, len(goal))
		for cell, source := range frame.Source {
			turned[cell] = goal[source]
		}
		if score, _ := newScorer(shape, goal, DefaultWeights()).whole(turned); score > math.MaxUint16*7/8 {
			t.Errorf("%v scores %d", turned, score)
		}
	}
}

func BenchmarkBeam(b *testing.B) {
	shape := puzzle.Square(6)
	board, goal := solvable(1, shape)
	s, expanded := NewSolver(shape, 3, ida.NewPool(0)), int64(0)
	for b.Loop() {
		_, expanded, _ = s.Solve(b.Context(), shape, board, goal)
	}
	reference.ReportPerBoard(b, int(expanded))
}
