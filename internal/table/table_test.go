package table

import (
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"batch/internal/frontier"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/simd"
)

func build(t *testing.T, shape puzzle.Shape, goal puzzle.Board, workers int) (*Table, []int64) {
	t.Helper()
	key := KeyOf(shape, goal)
	words, counts, err := key.Search(t.Context(), frontier.Options{Workers: workers, ShareAll: true})
	if err != nil {
		t.Fatal(err)
	}
	return New(key, words), counts
}

func TestLevelCountsAreThePublishedOnes(t *testing.T) {
	// OEIS A089473.
	want := []int64{
		1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529, 10878,
		16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
	}
	for _, workers := range []int{1, 2, 3, 16} {
		if _, counts := build(t, puzzle.Square(3), puzzle.Square(3).Ordered(8), workers); !slices.Equal(counts, want) {
			t.Errorf("%d workers: %v", workers, counts)
		}
	}
}

func TestRandomGoalsAndShapesEqualASerialSearch(t *testing.T) {
	r := reference.Random(1)
	for _, shape := range reference.Shapes(SmallCells) {
		depth := reference.Everything
		if shape.Cells() == 10 || shape.Cells() == 9 && testing.Short() {
			depth = 18
		}
		for range 3 {
			goal := reference.Shuffled(r, shape)
			want := reference.Search(shape, goal, depth)
			table, _ := build(t, shape, goal, 1+r.IntN(5))
			boards := puzzle.Boards{Cells: shape.Cells()}
			for _, b := range want.Boards {
				boards.Add(b)
			}
			for _, flat := range [][]uint8{table.flat, nil} {
				table.flat = flat
				view, found := table.View(shape, goal, simd.Best()), make([]uint8, boards.Len)
				view.Distances(found, &boards, new(Scratch))
				for i, b := range want.Boards {
					if int(found[i]) != want.Distance(b) || found[i] != view.Distance(b) {
						t.Fatalf("%v, goal %v: %v is %d away, want %d", shape, goal, b, found[i], want.Distance(b))
					}
					if i%97 != 0 {
						continue
					}
					if path, _ := view.AppendPath(nil, b); string(path) != want.Path(b) {
						t.Fatalf("%v, goal %v: the path of %v is %s, want %s", shape, goal, b, path, want.Path(b))
					}
				}
			}
		}
	}
}

func TestEveryPathReplaysAtTheOptimalLength(t *testing.T) {
	if testing.Short() {
		t.Skip()
	}
	shape := puzzle.Square(3)
	goal := shape.Ordered(8)
	want := reference.Search(shape, goal, reference.Everything)
	table, _ := build(t, shape, goal, 2)
	view := table.View(shape, goal, simd.Best())
	for _, b := range want.Boards {
		walked, _ := view.AppendPath(nil, b)
		remembered, _ := view.AppendPath([]byte("x"), b)
		if len(walked) != want.Distance(b) || !slices.Equal(reference.Replay(shape, b, string(walked)), goal) || string(remembered[1:]) != string(walked) {
			t.Fatalf("%v: path %s, then %s", b, walked, remembered)
		}
	}
}

func TestBandsListEachBoardOnce(t *testing.T) {
	r := reference.Random(3)
	for _, shape := range reference.Shapes(8) {
		goal := reference.Shuffled(r, shape)
		want := reference.Search(shape, goal, reference.Everything)
		table, _ := build(t, shape, goal, 1)
		for _, limits := range [][2]int{{0, 0}, {1, 1}, {2, 5}, {3, 4}, {20, 9999}, {0, 9999}, {500, 600}} {
			band, listed, b := table.View(shape, goal, simd.Best()).Band(limits[0], limits[1]), map[string]bool{}, slices.Clone(goal)
			for n := range band.Len() {
				band.Board(b, n)
				listed[string(b)] = true
			}
			for _, b := range want.Boards {
				if d := want.Distance(b); listed[string(b)] != (limits[0] <= d && d <= limits[1]) || len(listed) != band.Len() {
					t.Fatalf("%v, band %v: wrong about %v", shape, limits, b)
				}
			}
		}
	}
}

func TestGoalsAlikeBySymmetryShareATable(t *testing.T) {
	keys, r := map[Key]bool{}, reference.Random(4)
	for range 500 {
		for _, shape := range []puzzle.Shape{{Rows: 3, Cols: 4}, {Rows: 4, Cols: 3}} {
			keys[KeyOf(shape, reference.Shuffled(r, shape))] = true
		}
	}
	if len(keys) != 4 {
		t.Errorf("want one table for each of 4 kinds of cell, got %v", keys)
	}
}

// If only the goal is at 0, neighbours differ by one and every other board has a
// closer neighbour, then every board is reached and every distance is exact.
func TestLongTwelveCellTableHoldsItsInvariants(t *testing.T) {
	reference.Long(t)
	shape := puzzle.Shape{Rows: 4, Cols: 3}
	goal := shape.Ordered(11)
	table, counts := build(t, shape, goal, 4)
	view := table.View(shape, goal, simd.Best())
	var group errgroup.Group
	checked := make([]int64, shape.Cells())
	for blank := range shape.Cells() {
		group.Go(func() error {
			b, plane := slices.Clone(goal), view.ranker.Plane()
			for index := uint32(blank) * plane; index < uint32(blank+1)*plane && !t.Failed(); index++ {
				if index%64 < 60 {
					view.ranker.Board(b, index, goal)
					checkNeighbours(t, view, b, blank, view.at(index))
					checked[blank]++
				}
			}
			return nil
		})
	}
	reference.Check(group.Wait())
	sum := func(parts []int64) (total int64) {
		for _, n := range parts {
			total += n
		}
		return total
	}
	if sum(checked) != 239_500_800 || sum(counts) != 239_500_800 {
		t.Errorf("%d boards checked and %d reached", sum(checked), sum(counts))
	}
}

func checkNeighbours(t *testing.T, view *View, b puzzle.Board, blank int, distance uint8) {
	closer := false
	for move := range puzzle.Moves {
		if to, ok := view.shape.Step(blank, move); ok {
			b.Slide(blank, to)
			other := view.Distance(b)
			b.Slide(to, blank)
			if closer = closer || other+1 == distance; other+1 != distance && other != distance+1 {
				t.Errorf("%v is at %d, beside a board at %d", b, distance, other)
			}
		}
	}
	if !closer && (distance != 0 || !slices.Equal(b, view.goal)) {
		t.Errorf("%v is at %d with no closer neighbour", b, distance)
	}
}
