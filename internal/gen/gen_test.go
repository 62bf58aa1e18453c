package gen

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"batch/internal/format"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/solve"
	"batch/internal/solve/lookup"
)

func generator(t *testing.T, spec Spec) *Generator {
	t.Helper()
	return reference.Must(New(t.Context(), spec, solve.NewEngine(solve.Config{Workers: 2})))
}

// checkUniform is a chi-square test, two-sided at five standard deviations.
func checkUniform(t *testing.T, what string, counts map[string]int, kinds, draws int) {
	t.Helper()
	expected, chi := float64(draws)/float64(kinds), 0.0
	for _, n := range counts {
		chi += (float64(n) - expected) * (float64(n) - expected) / expected
	}
	if freedom := float64(kinds - 1); len(counts) != kinds || math.Abs(chi-freedom) > 5*math.Sqrt(2*freedom) {
		t.Errorf("%s: %d of %d kinds, chi-square %.0f", what, len(counts), kinds, chi)
	}
}

func TestSelectionsAreUniformAndComplete(t *testing.T) {
	shape := puzzle.Shape{Rows: 2, Cols: 3}
	goal := puzzle.Board{3, 0, 1, 5, 4, 2}
	distances := reference.Search(shape, goal, reference.Everything)
	for selection, wanted := range map[Selection]func(distance int) bool{
		Any:        func(int) bool { return true },
		Solvable:   func(d int) bool { return d >= 0 },
		Unsolvable: func(d int) bool { return d < 0 },
		AtDistance: func(d int) bool { return 7 <= d && d <= 12 },
	} {
		spec := Spec{Shape: shape, Goal: goal, Seed: 7, Selection: selection, Distances: []lookup.Range{{Low: 7, High: 12}}, All: true}
		all, drawn, b := generator(t, spec), map[string]int{}, make(puzzle.Board, 6)
		listed := map[string]bool{}
		for k := range all.Count {
			all.board(k, b, nil)
			listed[string(b)] = true
		}
		every := generator(t, Spec{Shape: shape, Goal: goal, All: true})
		for k := range every.Count {
			if every.board(k, b, nil); listed[string(b)] != wanted(distances.Distance(b)) || len(listed) != int(all.Count) {
				t.Fatalf("selection %d with --all is wrong about %v", selection, b)
			}
		}
		spec.All = false
		random := generator(t, spec)
		for k := range int64(100_000) {
			if random.board(k, b, nil); !listed[string(b)] {
				t.Fatalf("selection %d drew %v", selection, b)
			}
			drawn[string(b)]++
		}
		checkUniform(t, "boards", drawn, len(listed), 100_000)
	}
}

func TestLargeBoardsAreUniformAndIndependent(t *testing.T) {
	for _, side := range []int{3, 4, 10} {
		shape := puzzle.Square(side)
		g, b := generator(t, Spec{Shape: shape, Goal: shape.Ordered(0)}), make(puzzle.Board, shape.Cells())
		const draws = 200_000
		ends, successive, before := map[string]int{}, map[string]int{}, uint8(0)
		for k := range int64(draws) {
			g.board(k, b, nil)
			ends[string([]byte{b[0], b[len(b)-1]})]++
			successive[string([]byte{before, b[1]})]++
			before = b[1]
		}
		checkUniform(t, "first and last cells", ends, len(b)*(len(b)-1), draws)
		checkUniform(t, "one cell of successive boards", successive, len(b)*len(b), draws)
	}
}

func TestDrawnGoalsKeepTheSelection(t *testing.T) {
	shape := puzzle.Square(2)
	for selection, kinds := range map[Selection]int{Solvable: 24 * 12, AtDistance: 24 * 2, Scrambled: 24 * 2} {
		g, pairs := generator(t, Spec{Shape: shape, Selection: selection, Distances: []lookup.Range{{Low: 3, High: 3}}, Moves: 3}), map[string]int{}
		b, goal := make(puzzle.Board, 4), make(puzzle.Board, 4)
		for k := range int64(10_000) {
			g.board(k, b, goal)
			if d := reference.Search(shape, goal, 6).Distance(b); d < 0 || selection != Solvable && d != 3 {
				t.Fatalf("selection %d: %v is %d from %v", selection, b, d, goal)
			}
			pairs[string(b)+string(goal)]++
		}
		checkUniform(t, "pairs", pairs, kinds, 10_000)
	}
}

func TestTemplateEqualsThePlainWay(t *testing.T) {
	for _, f := range format.All() {
		for _, selection := range []Selection{Any, Solvable, Unsolvable, Scrambled} {
			shape := puzzle.Square(3)
			g := generator(t, Spec{Format: f, Shape: shape, Goal: shape.Ordered(1), Count: minTemplate, Selection: selection, Moves: 5})
			if s := g.newTemplate(); !f.Paired && !bytes.Equal(s.fill(s.fill(nil, 0, 3000), 77, 2900), g.appendCases(nil, 77, 2900)) {
				t.Errorf("%s, selection %d: the texts differ", f.Name, selection)
			}
		}
	}
}

func TestWorkersWriteTheSameBytes(t *testing.T) {
	f, _ := format.Named("boj1525")
	g := generator(t, Spec{Format: f, Shape: f.Shape, Goal: f.Goal.At(f.Shape), Count: 50_000})
	var want string
	for _, workers := range []int{1, 2, 7} {
		var text strings.Builder
		reference.Must(g.Write(t.Context(), &text, workers, func(int64) {}))
		if workers == 1 {
			want = text.String()
		}
		if text.String() != want || len(want) != 50_000*18 {
			t.Errorf("%d workers write other bytes", workers)
		}
	}
}

func TestUniqueBoardsDifferAndAreUniform(t *testing.T) {
	shape := puzzle.Shape{Rows: 2, Cols: 3}
	for _, spec := range []Spec{
		{Unique: true, Count: 700},
		{Unique: true, Count: 20, Selection: Solvable},
		{PerDistance: 1, Selection: AtDistance, Distances: []lookup.Range{{Low: 12, High: 12}}},
	} {
		spec.Shape, spec.Goal = shape, shape.Ordered(5)
		distances, b := reference.Search(shape, spec.Goal, reference.Everything), make(puzzle.Board, 6)
		kinds := map[Selection]int{Any: 720, Solvable: 360, AtDistance: 28}[spec.Selection]
		last := map[string]int{}
		for spec.Seed = range 20 * uint64(kinds) {
			g, seen := generator(t, spec), map[string]bool{}
			for k := range g.Count {
				if spec.Seed > 20 && k < g.Count-1 {
					continue
				}
				g.board(k, b, nil)
				if seen[string(b)] || spec.PerDistance > 0 && distances.Distance(b) != 12 {
					t.Fatalf("%+v gives %v", spec, b)
				}
				seen[string(b)] = true
			}
			last[string(b)]++
		}
		checkUniform(t, "the last board", last, kinds, 20*kinds)
	}
}
