package lookup

import (
	"runtime"
	"slices"
	"testing"

	"golang.org/x/sync/errgroup"

	"batch/internal/frontier"
	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/reference"
	"batch/internal/sys/mem"
	"batch/internal/sys/simd"
)

func build(t *testing.T, shape puzzle.Shape, goal puzzle.Board, workers int) (*Table, []int64) {
	t.Helper()
	key := KeyOf(shape, goal)
	result, err := key.Search(t.Context(), frontier.Options{Workers: workers})
	if err != nil {
		t.Fatal(err)
	}
	return New(key, result.Distances.Words), result.Counts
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

func TestRandomGoalsAndShapesEqualASerialSearch(t *testing.T) { checkRandomGoals(t, 2, 8, 15) }

func TestLongRandomGoalsAndShapesEqualASerialSearch(t *testing.T) {
	reference.Long(t)
	checkRandomGoals(t, 3, 9, 18)
}

// checkRandomGoals compares whole tables up to some cells, and larger ones up to a depth.
func checkRandomGoals(t *testing.T, goals, wholeCells, partDepth int) {
	t.Helper()
	r := reference.Random(1)
	for _, shape := range reference.Shapes(SmallCells) {
		depth := reference.Everything
		if shape.Cells() > wholeCells {
			depth = partDepth
		}
		for range goals {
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

func TestLongEveryPathReplaysAtTheOptimalLength(t *testing.T) {
	reference.Long(t)
	shape := puzzle.Square(3)
	goal := shape.Ordered(8)
	want := reference.Search(shape, goal, reference.Everything)
	table, _ := build(t, shape, goal, 2)
	view := table.View(shape, goal, simd.Best())
	for _, b := range want.Boards {
		walked := reference.Must(view.AppendPath(nil, b))
		if len(walked) != want.Distance(b) || !slices.Equal(reference.Replay(shape, b, string(walked)), goal) {
			t.Fatalf("%v: path %s", b, walked)
		}
	}
}

func TestRememberedPathsEqualWalkedOnes(t *testing.T) {
	r := reference.Random(2)
	for _, shape := range reference.Shapes(SmallCells) {
		goal := reference.Shuffled(r, shape)
		table, _ := build(t, shape, goal, 2)
		plain, fast := table.View(shape, goal, simd.Portable), table.View(shape, goal, simd.Best())
		fast.RememberPaths()
		boards, b := puzzle.Boards{Cells: shape.Cells()}, slices.Clone(goal)
		for range 5000 {
			boards.Add(reference.Shuffled(r, shape))
		}
		for range 2 { // the second time, most paths are remembered whole
			var paths puzzle.Paths
			reference.Check(fast.Paths(&paths, make([]uint8, boards.Len), &boards, new(Scratch)))
			for i := range boards.Len {
				var want []byte
				if boards.Get(b, i); plain.Distance(b) != Unsolvable {
					want = reference.Must(plain.AppendPath(nil, b))
				}
				if !slices.Equal(paths.At(i), want) {
					t.Fatalf("%v, goal %v: %v has the path %s, want %s", shape, goal, b, paths.At(i), want)
				}
			}
		}
	}
}

func TestTheLargestTablesHaveRoomForTheirFarthestBoards(t *testing.T) {
	for shape, farthest := range map[puzzle.Shape]int{{Rows: 6, Cols: 2}: 80, {Rows: 4, Cols: 3}: 53} {
		if bits := (Key{shape, 11}).code().Bits; farthest/2 >= 1<<bits {
			t.Errorf("%v has %d bits for half of %d moves", shape, bits, farthest)
		}
	}
}

func TestSamplingFindsWrongContent(t *testing.T) {
	shape := puzzle.Shape{Rows: 5, Cols: 2}
	table, _ := build(t, shape, shape.Ordered(9), 2)
	words := table.dist.Words
	if !table.Plausible(words, 2000) {
		t.Error("a right table is refused")
	}
	clear(words[len(words)/2:][:len(words)/50])
	if table.Plausible(words, 2000) {
		t.Error("a table with a hole passes")
	}
	clear(words)
	for range 100 {
		if table.Plausible(words, 1) {
			t.Fatal("a table of zeros passes one sample")
		}
	}
}

// The 2x7 bitmap is too large for a test, so this pulls single blocks of it, on a
// bitmap whose untouched pages take no memory.
func TestIndexesPastThirtyTwoBits(t *testing.T) {
	key, r := Key{puzzle.Shape{Rows: 7, Cols: 2}, 13}, reference.Random(5)
	bitmap, err := mem.NewArray(key.bitmapWords())
	if err != nil || testing.Short() || runtime.GOOS == "windows" {
		t.Skip("needs 6 GiB of address space")
	}
	defer bitmap.Free()
	s, plane := newSpace(key), rank.Words(13)*64
	indexOf := func(b puzzle.Board) int {
		order, _ := rank.Order(slices.DeleteFunc(slices.Clone(b), func(tile uint8) bool { return tile == 0 }))
		return b.Blank()*plane + rank.Slot(order)
	}
	blocks, words := s.Blocks()
	level, highest := frontier.Level{Words: bitmap.Words, Live: make([]bool, blocks)}, 0
	for range 30 {
		b := reference.Scrambled(r, key.Shape, key.Shape.Ordered(key.Blank), 2000+r.IntN(2))
		from := indexOf(b)
		level.Words[from/64], level.Live[from/64/words], highest = 1<<(from%64), true, max(highest, from)
		for _, letter := range "dlru" {
			if next := reference.Slide(key.Shape, b, letter); next != nil {
				to, pulled, want := indexOf(next), make([]uint64, words), make([]uint64, words)
				want[to/64%words] = 1 << (to % 64)
				if s.Pull(pulled, to/64/words, &level); !slices.Equal(pulled, want) {
					t.Fatalf("%v does not lead to %v alone", b, next)
				}
			}
		}
		level.Words[from/64], level.Live[from/64/words] = 0, false
	}
	if highest < 1<<35 {
		t.Errorf("the highest index tried was %d", highest)
	}
}

func TestBandsListEachBoardOnce(t *testing.T) {
	r := reference.Random(3)
	for _, shape := range reference.Shapes(8) {
		goal := reference.Shuffled(r, shape)
		want := reference.Search(shape, goal, reference.Everything)
		table, _ := build(t, shape, goal, 1)
		for _, limits := range [][2]int{{0, 0}, {1, 1}, {2, 5}, {3, 4}, {20, 9999}, {0, 9999}, {500, 600}} {
			band, listed, b := table.View(shape, goal, simd.Best()).Band(Range{limits[0], limits[1]}), map[string]bool{}, slices.Clone(goal)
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
					if !view.agreesWithNeighbours(b) {
						t.Errorf("%v is at %d, which its neighbours contradict", b, view.at(index))
					}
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

func TestTheDirectTableEqualsRanking(t *testing.T) {
	shape, boards, b := puzzle.Square(3), puzzle.Boards{Cells: 9}, make(puzzle.Board, 9)
	for n := range rank.Factorial(9) + 5 {
		rank.Arrange(b, n%rank.Factorial(9))
		boards.Add(b)
	}
	goal := reference.Shuffled(reference.Random(4), shape)
	key := KeyOf(shape, goal)
	view := New(key, reference.Must(key.Search(t.Context(), frontier.Options{Workers: 1})).Distances.Words).View(shape, goal, simd.Portable)
	want, got := make([]uint8, boards.Len), make([]uint8, boards.Len)
	view.rankAndLookUp(want, &boards, new(Scratch))
	for range directRepaid/boards.Len + 1 {
		clear(got)
		if view.Distances(got, &boards, new(Scratch)); !slices.Equal(got, want) {
			t.Fatal("the distances differ")
		}
	}
	if view.direct.table.Load() == nil {
		t.Error("no direct table was built")
	}
}

func BenchmarkDistances(b *testing.B) {
	for _, shape := range []puzzle.Shape{puzzle.Square(3), {Rows: 3, Cols: 4}} {
		goal := shape.Ordered(shape.Cells() - 1)
		key, boards := KeyOf(shape, goal), reference.ShuffledBoards(shape, 1<<20)
		table := New(key, reference.Must(key.Search(b.Context(), frontier.Options{Workers: 2})).Distances.Words)
		for _, kernel := range simd.Available() {
			b.Run(shape.String()+"/"+kernel.String(), func(b *testing.B) {
				view, distances, scratch := table.View(shape, goal, kernel), make([]uint8, boards.Len), new(Scratch)
				for b.Loop() {
					view.Distances(distances, boards, scratch)
				}
				reference.ReportPerBoard(b, boards.Len)
			})
		}
	}
}

func BenchmarkSearch(b *testing.B) {
	for _, key := range []Key{{puzzle.Square(3), 8}, {puzzle.Shape{Rows: 5, Cols: 2}, 9}} {
		b.Run(key.String(), func(b *testing.B) {
			for b.Loop() {
				reference.Must(key.Search(b.Context(), frontier.Options{Workers: 1}))
			}
		})
	}
}
