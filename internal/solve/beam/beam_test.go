package beam

import (
	"errors"
	"math"
	"slices"
	"testing"

	"batch/internal/frontier"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/solve/cache"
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
	s := Solver{search{width: width, pool: ida.NewPool(workers)}}
	path, _, err := s.Solve(t.Context(), shape, b, goal)
	if err != nil || !slices.Equal(reference.Replay(shape, b, string(path)), goal) {
		t.Fatalf("%v at width %d: %s does not take %v to %v: %v", shape, width, path, b, goal, err)
	}
	return string(path)
}

// The narrowest beams get lost, and leave nearly all to the constructive method.
func TestEveryShapeAndGoalArrives(t *testing.T) {
	for i, shape := range reference.Shapes(puzzle.MaxCells) {
		if testing.Short() && i%9 != 0 {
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
	if one, many := pathAt(t, 3*pieceBoards, 0, shape, b, goal), pathAt(t, 3*pieceBoards, 8, shape, b, goal); one != many {
		t.Errorf("%s with one worker, and %s with many", one, many)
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
		s, b := newScorer(shape, goal), append(slices.Clone(goal), 0)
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
	var refusal *cache.MemoryError
	if !errors.As(err, &refusal) || len(got.Counts) != 13 {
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
		if score, _ := newScorer(shape, goal).whole(turned); score > math.MaxUint16*7/8 {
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
