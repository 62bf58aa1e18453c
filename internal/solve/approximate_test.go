package solve

import (
	"slices"
	"testing"

	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/sys/simd"
)

func solveOne(t *testing.T, e *Engine, p Problem, b puzzle.Board) Result {
	t.Helper()
	r := reference.Must(e.Method(p).NewWorker().Solve(t.Context(), b, Want{Path: true}))
	end := b
	for _, letter := range string(r.Path) {
		if end = reference.Slide(p.Shape, end, letter); end == nil {
			break
		}
	}
	if r.Outcome != Solved || !slices.Equal(end, p.Goal) || len(r.Path) != r.Moves || r.Lower > r.Moves || (r.Moves-r.Lower)%2 != 0 {
		t.Fatalf("%v to %v at %v: %+v", b, p.Goal, p.Shape, r)
	}
	return r
}

func TestApproximateBoundsHoldTheOptimumWhateverTheResources(t *testing.T) {
	r, unproved := reference.Random(1), 0
	// Without memory for tables, this one is the plain search.
	exact := NewEngine(Config{Memory: 1, Workers: 2, Kernel: simd.Best()})
	one := NewEngine(Config{Workers: 1, Kernel: simd.Portable, Effort: 1})
	many := NewEngine(Config{CacheDir: t.TempDir(), Workers: 5, Kernel: simd.Best(), Effort: 1})
	for i, shape := range reference.Shapes(puzzle.MaxCells) {
		if shape.Cells() <= exactCells || testing.Short() && i%8 != 0 {
			continue
		}
		p := Problem{Shape: shape, Goal: reference.Shuffled(r, shape)}
		for _, moves := range []int{10, 41} {
			b := reference.Scrambled(r, shape, p.Goal, moves)
			got, fewest := solveOne(t, one, p, b), solveOne(t, exact, p, b).Moves
			if got.Lower > fewest || got.Moves < fewest {
				t.Errorf("%v to %v needs %d moves: %+v", b, p.Goal, fewest, got)
			}
			if other := solveOne(t, many, p, b); string(other.Path) != string(got.Path) || other.Lower != got.Lower {
				t.Errorf("%v to %v: %+v on one worker, %+v on many", b, p.Goal, got, other)
			}
			if !got.Optimal() {
				unproved++
			}
		}
	}
	if unproved == 0 {
		t.Error("no board needed the beam")
	}
}

func TestApproximateIsExactUpToSixteenCells(t *testing.T) {
	e := NewEngine(Config{Workers: 2, Kernel: simd.Best(), Effort: 1})
	for _, shape := range []puzzle.Shape{puzzle.Square(3), {Rows: 2, Cols: 7}} {
		p := Problem{Shape: shape, Goal: shape.Ordered(0)}
		if r := solveOne(t, e, p, reference.Scrambled(reference.Random(2), shape, p.Goal, 200)); !r.Optimal() {
			t.Errorf("%v: %+v", shape, r)
		}
	}
}
