package suite

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"

	"batch/internal/format"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/solve"
)

var (
	three = puzzle.Square(3)
	goal  = puzzle.Goal{}.At(three)
)

func suiteOf(t testing.TB, name string, shape puzzle.Shape, perFile int) []file {
	f, _ := format.Named(name)
	spec := Spec{Format: f, Shape: shape, Goal: f.Goal.At(shape), DrawsGoals: f.Paired, PerFile: perFile}
	files := reference.Must(choose(t.Context(), solve.NewEngine(solve.Config{}), spec))
	if len(files) > 150 || slices.ContainsFunc(files, func(f file) bool { return len(f.cases) == 0 || len(f.cases) > perFile }) {
		t.Fatalf("%d files, or one of the wrong size", len(files))
	}
	return files
}

func boardsOf(files []file, kind string) (all []puzzle.Board) {
	for _, f := range files {
		for _, c := range f.cases {
			if strings.Contains(f.stem, kind) {
				all = append(all, c.board)
			}
		}
	}
	return all
}

func neighbours(b puzzle.Board) (all []puzzle.Board) {
	for _, letter := range "udlr" {
		if next := reference.Slide(three, b, letter); next != nil {
			all = append(all, next)
		}
	}
	return all
}

// The faulty solutions here share no code with the kinds.

func away(cell, home int) int {
	return int(math.Abs(float64(cell/3-home/3)) + math.Abs(float64(cell%3-home%3)))
}

func plainManhattan(b puzzle.Board) (sum float64) {
	for cell, tile := range b {
		if tile != 0 {
			sum += float64(away(cell, int(tile)-1))
		}
	}
	return sum
}

func plusBlank(b puzzle.Board) float64 { return plainManhattan(b) + float64(away(b.Blank(), 8)) }

func plusPairs(b puzzle.Board) float64 { return plainManhattan(b) + pairs(b) }

func plusPairsWithBlank(b puzzle.Board) float64 {
	withNine := slices.Clone(b)
	withNine[b.Blank()] = 9
	return plainManhattan(b) + pairs(withNine)
}

func pairs(b puzzle.Board) (sum float64) {
	for i := range b {
		for j := i + 1; j < len(b); j++ {
			first, second := int(b[i])-1, int(b[j])-1
			inRow := i/3 == j/3 && first/3 == i/3 && second/3 == i/3
			inColumn := i%3 == j%3 && first%3 == i%3 && second%3 == i%3
			if second >= 0 && first > second && (inRow || inColumn) {
				sum += 2
			}
		}
	}
	return sum
}

func idaStar(estimate func(puzzle.Board) float64) func(puzzle.Board) int {
	var visit func(b, before puzzle.Board, moves int, bound float64) int
	visit = func(b, before puzzle.Board, moves int, bound float64) int {
		if float64(moves)+estimate(b) > bound {
			return -1
		}
		if slices.Equal(b, goal) {
			return moves
		}
		for _, next := range neighbours(b) {
			if slices.Equal(next, before) {
				continue
			}
			if found := visit(next, b, moves+1, bound); found >= 0 {
				return found
			}
		}
		return -1
	}
	return func(b puzzle.Board) int {
		for bound := estimate(b); ; bound++ {
			if found := visit(b, nil, 0, bound); found >= 0 {
				return found
			}
		}
	}
}

// aStar takes the latest of the best, and never a board that it has closed.
func aStar(estimate func(puzzle.Board) float64, when closing) func(puzzle.Board) int {
	type node struct {
		board puzzle.Board
		moves int
		total float64
	}
	return func(start puzzle.Board) int {
		closed := map[string]bool{}
		for open := []node{{board: start}}; ; {
			n := open[0]
			open = open[1:]
			if slices.Equal(n.board, goal) {
				return n.moves
			}
			closed[string(n.board)] = true
			for _, next := range neighbours(n.board) {
				if !closed[string(next)] {
					closed[string(next)] = when == whenFound
					total := float64(n.moves+1) + estimate(next)
					place, _ := slices.BinarySearchFunc(open, total, func(n node, total float64) int { return cmp.Compare(n.total, total) })
					open = slices.Insert(open, place, node{next, n.moves + 1, total})
				}
			}
		}
	}
}

func greedy(b puzzle.Board) int {
	best := slices.MinFunc(neighbours(b), func(x, y puzzle.Board) int { return int(plainManhattan(x) - plainManhattan(y)) })
	return 1 + idaStar(plainManhattan)(best)
}

func TestEachKindShowsItsMistakeEvenWithOneBoardInAFile(t *testing.T) {
	table, files := reference.Search(three, goal, reference.Everything), suiteOf(t, "boj1525", three, 1)
	wrapsTo := func(step int) func(puzzle.Board) int {
		return func(b puzzle.Board) int {
			if to := b.Blank() + step; to >= 0 && to < len(b) {
				return min(table.Distance(b), 1+table.Distance(slid(b, to)))
			}
			return table.Distance(b)
		}
	}
	for _, c := range []struct {
		kind   string
		solver func(puzzle.Board) int
	}{
		{"row-wrap", wrapsTo(1)},
		{"row-wrap", wrapsTo(-1)},
		{"greedy-trap", greedy},
		{"blank-counted-too-high", idaStar(plusBlank)},
		{"conflict-pairs", idaStar(plusPairs)},
		{"conflicts-with-blank", aStar(plusPairsWithBlank, whenExpanded)},
		{"weighted", aStar(func(b puzzle.Board) float64 { return 1.25 * plainManhattan(b) }, whenExpanded)},
		{"closed-when-found", aStar(plainManhattan, whenFound)},
		{"closed-with-blank-counted", aStar(plusBlank, whenExpanded)},
	} {
		if !slices.ContainsFunc(boardsOf(files, c.kind), func(b puzzle.Board) bool { return c.solver(b) != table.Distance(b) }) {
			t.Errorf("%s does not show its mistake", c.kind)
		}
	}

	distances, blanks := map[int]map[string]bool{}, map[[2]int]bool{}
	for _, b := range boardsOf(files, "") {
		d := table.Distance(b)
		if distances[d] == nil {
			distances[d] = map[string]bool{}
		}
		distances[d][string(b)], blanks[[2]int{b.Blank(), min(d, 0)}] = true, true
	}
	if len(distances) != 1+32 || len(distances[1]) != 2 || len(distances[31]) != 2 || len(blanks) != 2*9 {
		t.Errorf("%d distances, and %d places of the blank", len(distances), len(blanks))
	}
	if first := boardsOf(files, "nearly-solved-unsolvable")[0]; first.String() != "1 2 3 4 5 6 8 7 0" {
		t.Errorf("the nearest unsolvable board is %v", first)
	}
}

func TestFilesAreFullAndABoardComesTwice(t *testing.T) {
	files := suiteOf(t, "leetcode773", puzzle.Shape{Rows: 2, Cols: 3}, 500)
	if twice := boardsOf(files, "repeated"); !slices.Equal(twice[0], twice[1]) || len(boardsOf(files, "slow-deep")) != 500 || len(boardsOf(files, "slow-unsolvable")) != 500 {
		t.Error("they are not")
	}
}

func TestAFormatThatPromisesSolvableBoardsGetsNoOthers(t *testing.T) {
	shape, goals := puzzle.Shape{Rows: 2, Cols: 4}, map[string]bool{}
	for _, f := range suiteOf(t, "hdu3567", shape, 20) {
		for _, c := range f.cases {
			if goals[string(c.goal)] = true; shape.Parity(c.board) != shape.Parity(c.goal) {
				t.Errorf("%s has %v for %v", f.stem, c.board, c.goal)
			}
		}
	}
	if len(goals) < 10 {
		t.Errorf("%d goals", len(goals))
	}
}

func BenchmarkChoose(b *testing.B) {
	for b.Loop() {
		suiteOf(b, "boj11112", three, 100)
	}
}
