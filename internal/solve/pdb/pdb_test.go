package pdb

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"batch/internal/frontier"
	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/reference"
	"batch/internal/solve/ida"
	"batch/internal/sys/simd"
)

var built = map[Key][]uint64{}

func wordsOf(t *testing.T, key Key) []uint64 {
	t.Helper()
	if built[key] == nil {
		result, err := key.Search(t.Context(), frontier.Options{Workers: 4})
		words, counts := result.Distances.Words, result.Counts
		reached := int64(0)
		for _, n := range counts {
			reached += n
		}
		if err != nil || reached != key.States() || len(words) != key.Words() {
			t.Fatalf("%v: %d of %d states, %v", key, reached, key.States(), err)
		}
		built[key] = words
	}
	return built[key]
}

var fifteen = puzzle.Square(4)

const smallTier, largeTier = 0, 1

func tablesOf(t *testing.T, number int, goal puzzle.Board, kernel simd.Kernel) *Tables {
	t.Helper()
	return load(t, Tiers(fifteen, goal)[number], fifteen, kernel)
}

func load(t *testing.T, tier Tier, shape puzzle.Shape, kernel simd.Kernel) *Tables {
	t.Helper()
	for _, key := range tier.Keys() {
		wordsOf(t, key)
	}
	return tier.Tables(shape, built, kernel)
}

func estimateOf(tables *Tables, b puzzle.Board) int { return int(reference.Must(tables.root(b)).left) }

var carryOn = &ida.Control{Pool: ida.NewPool(3), Poll: func(int) error { return nil }}

// goals has the blank in a corner, on an edge and in the middle.
func goals() (all []puzzle.Board) {
	r := reference.Random(1)
	for _, blank := range []int{15, 0, 4, 9} {
		goal := reference.Shuffled(r, fifteen)
		goal.Slide(goal.Blank(), blank)
		all = append(all, goal)
	}
	return append(all, fifteen.Ordered(15))
}

// plainDatabase searches boards whose other tiles are all alike, and free to move.
func plainDatabase(key Key) map[string]int {
	const other = 99
	goal := key.Shape.Ordered(key.Blank)
	for cell := range goal {
		if cell != key.Blank && key.Home>>cell&1 == 0 {
			goal[cell] = other
		}
	}
	cost := map[string]int{}
	for moves, level := 0, []puzzle.Board{goal}; len(level) > 0; moves++ {
		var later []puzzle.Board
		for i := 0; i < len(level); i++ {
			if _, seen := cost[string(level[i])]; seen {
				continue
			}
			cost[string(level[i])] = moves
			for _, letter := range "dlru" {
				if next := reference.Slide(key.Shape, level[i], letter); next != nil && next[level[i].Blank()] == other {
					level = append(level, next)
				} else if next != nil {
					later = append(later, next)
				}
			}
		}
		level = later
	}
	return cost
}

func TestDatabasesEqualAPlainSearch(t *testing.T) {
	checkDatabases(t, Key{puzzle.Square(3), 0x0b3, 6}, Key{puzzle.Shape{Rows: 6, Cols: 3}, 0x20081, 10})
}

func TestLongDatabasesEqualAPlainSearch(t *testing.T) {
	reference.Long(t)
	checkDatabases(t, Key{puzzle.Shape{Rows: 7, Cols: 2}, 0x0c3, 9}, Key{fifteen, 0x00c8, 15}, Key{fifteen, 0x4a00, 10}, Key{puzzle.Square(5), 0x1800001, 12})
}

func checkDatabases(t *testing.T, keys ...Key) {
	t.Helper()
	for _, key := range keys {
		d := newDatabase(key, wordsOf(t, key))
		for board, want := range plainDatabase(key) {
			part, _ := d.partOf(puzzle.Board(board))
			if got := part.distance(); int(got) != want {
				t.Fatalf("%v: %v costs %d, want %d", key, []byte(board), got, want)
			}
		}
	}
}

func TestKeysKeepTheNamesAndSizesOfStoredTables(t *testing.T) {
	key := Tiers(fifteen, fifteen.Ordered(15))[smallTier].Keys()[0]
	if got := fmt.Sprint(key, key.Words(), key.States()); got != "4x4-blank15-pattern7f00 2365440 139849920" {
		t.Errorf("got %s", got)
	}
}

func TestSamplingFindsWrongContent(t *testing.T) {
	key := Key{fifteen, 0x00cc, 15}
	words := slices.Clone(wordsOf(t, key))
	if !key.Plausible(words, 2000) {
		t.Error("a right database is refused")
	}
	clear(words[len(words)/2:][:len(words)/10])
	if key.Plausible(words, 2000) {
		t.Error("a database with a hole passes")
	}
}

// The largest patterns take too long to build, so this checks their arithmetic alone.
func TestSlidesAndSlotsEqualRankingTheWholeOrder(t *testing.T) {
	r, shape := reference.Random(6), puzzle.Square(maxCols)
	for tiles := 3; tiles <= maxTiles; tiles++ {
		plain := func(b puzzle.Board) (p part, order []uint8) {
			for cell, tile := range b {
				if tile != 0 && int(tile) <= tiles {
					p |= 1<<cell | part(tile-1)<<(orderAt+3*len(order))
					order = append(order, tile)
				}
			}
			return p, order
		}
		for range 3000 {
			b := reference.Shuffled(r, shape)
			p, order := plain(b)
			slots := slotTables[tiles]()
			number, odd := rank.Order(order)
			if got := slots.first[p.order()%(1<<halfOrderBits)] + slots.rest[p.order()>>halfOrderBits]; int(got) != rank.Slot(number)+odd<<oddAt {
				t.Fatalf("%v has the slot %#x", order, got)
			}
			next := reference.Scrambled(r, shape, b, 1)
			if want, _ := plain(next); want != p && p.slide(next.Blank(), b.Blank(), carries()) != want {
				t.Fatalf("%d tiles: %v does not slide to %v", tiles, b, next)
			}
		}
	}
}

func TestTransposeSquare(t *testing.T) {
	r := reference.Random(5)
	var square [64]uint64
	for i := range square {
		square[i] = r.Uint64()
	}
	before := square
	transposeSquare(&square)
	for i := range 64 * 64 {
		if square[i/64]>>(i%64)&1 != before[i%64]>>(i/64)&1 {
			t.Fatalf("bit %d is misplaced", i)
		}
	}
}

// The 8-puzzle is the lower right corner of the 15-puzzle, where it can need no more moves.
func checkAdmissibleOnTheEightPuzzle(t *testing.T, tier int) {
	t.Helper()
	three, corner := puzzle.Square(3), []int{5, 6, 7, 9, 10, 11, 13, 14, 15}
	tables, table := tablesOf(t, tier, fifteen.Ordered(15), simd.Best()), reference.Search(three, three.Ordered(8), reference.Everything)
	for _, small := range table.Boards {
		b := fifteen.Ordered(15)
		for cell, tile := range small {
			if b[corner[cell]] = 0; tile != 0 {
				b[corner[cell]] = uint8(corner[tile-1] + 1)
			}
		}
		if estimate := estimateOf(tables, b); estimate > table.Distance(small) || (estimate+table.Distance(small))%2 != 0 {
			t.Fatalf("%v is estimated at %d, but %d moves solve it", b, estimate, table.Distance(small))
		}
	}
}

func checkAgainstOtherSearches(t *testing.T, tier int) {
	t.Helper()
	r := reference.Random(2)
	for _, goal := range goals() {
		near, far := reference.Search(fifteen, goal, 13), ida.NewManhattan(fifteen, goal)
		for _, kernel := range simd.Available() {
			s := tablesOf(t, tier, goal, kernel)
			for i := range 330 {
				b := near.Boards[r.IntN(1+min(i*i*i, len(near.Boards)-1))]
				want := near.Path(b)
				if i >= 300 {
					b = reference.Scrambled(r, fifteen, goal, 30+r.IntN(25))
					_, path, _ := far.Solve(b, true, carryOn)
					want = string(path)
				}
				if moves, path, err := s.Solve(b, true, carryOn); err != nil || moves != len(want) || string(path) != want {
					t.Fatalf("%v, goal %v: %v takes %d moves, %s, %v; want %s", kernel, goal, b, moves, path, err, want)
				}
			}
		}
	}
}

func TestLongSmallTablesAgreeWithEverything(t *testing.T) {
	reference.Long(t)
	checkAdmissibleOnTheEightPuzzle(t, smallTier)
	checkAgainstOtherSearches(t, smallTier)
}

func TestLongLargeTablesAgreeWithEverything(t *testing.T) {
	reference.Long(t)
	checkAdmissibleOnTheEightPuzzle(t, largeTier)
	checkAgainstOtherSearches(t, largeTier)
	r := reference.Random(4)
	for _, goal := range goals() {
		small, large := tablesOf(t, smallTier, goal, simd.Best()), tablesOf(t, largeTier, goal, simd.Best())
		for range 60 {
			b := reference.Scrambled(r, fifteen, goal, 1000)
			_, want, _ := small.Solve(b, true, carryOn)
			if _, got, _ := large.Solve(b, true, carryOn); !slices.Equal(got, want) || !slices.Equal(reference.Replay(fifteen, b, string(got)), goal) {
				t.Fatalf("goal %v, board %v: %s with large tables and %s with small", goal, b, got, want)
			}
		}
	}
}

func checkDividesTheTiles(t *testing.T, plan viewPlan) {
	t.Helper()
	cells, covered, tiles := plan.frame.Shape.Cells(), uint32(1)<<plan.frame.Blank, 0
	for _, key := range plan.keys {
		covered |= key.Home
		tiles += key.tiles()
		if key.tiles() < 3 || key.tiles() > maxTiles {
			t.Errorf("%v has %d tiles", key, key.tiles())
		}
	}
	if covered != 1<<cells-1 || tiles != cells-1 || len(plan.keys) > maxParts {
		t.Errorf("with the blank at %d: %v", plan.frame.Blank, plan.keys)
	}
}

func TestEveryTierDividesTheTilesOfEveryGoal(t *testing.T) {
	for _, shape := range reference.Shapes(MaxCells) {
		for blank := range shape.Cells() {
			tiers := Tiers(shape, shape.Ordered(blank))
			if (len(tiers) > 0) != (shape.Cells() > 12) {
				t.Fatalf("%v has %d tiers", shape, len(tiers))
			}
			for _, tier := range tiers {
				for _, view := range tier.views {
					checkDividesTheTiles(t, view)
				}
			}
		}
	}
}

func TestATransposedFrameIsTheCanonicalOnesTwin(t *testing.T) {
	for _, goal := range goals() {
		frames, canonical := puzzle.Frames(fifteen, goal), puzzle.Canonical(fifteen, goal)
		i := slices.IndexFunc(frames[:], func(f puzzle.Frame) bool { return reflect.DeepEqual(f, canonical) })
		if got := transposeFrame(canonical); !reflect.DeepEqual(got, frames[i^1]) {
			t.Errorf("goal %v: got %v, want %v", goal, got, frames[i^1])
		}
	}
}

// checkShape holds a size's first tier equal to the search without tables, for a random goal.
func checkShape(t *testing.T, shape puzzle.Shape) {
	t.Helper()
	defer clear(built)
	r := reference.Random(uint64(shape.Rows<<8 + shape.Cols))
	goal := reference.Shuffled(r, shape)
	tier, plain := Tiers(shape, goal)[0], ida.NewManhattan(shape, goal)
	for _, kernel := range simd.Available() {
		tables := load(t, tier, shape, kernel)
		for range 30 {
			b := reference.Scrambled(r, shape, goal, r.IntN(70))
			_, want, _ := plain.Solve(b, true, carryOn)
			moves, _, _ := tables.Solve(b, false, carryOn)
			if _, path, err := tables.Solve(b, true, carryOn); err != nil || !slices.Equal(path, want) || moves != len(want) {
				t.Fatalf("%v, %v, goal %v: %v takes %d moves, %s, %v; want %s", shape, kernel, goal, b, moves, path, err, want)
			}
		}
	}
}

func TestLongEveryShapeEqualsTheSearchWithoutTables(t *testing.T) {
	reference.Long(t)
	for _, shape := range reference.Shapes(MaxCells) {
		if shape.Cells() > 12 {
			checkShape(t, shape)
		}
	}
}
