// Package reference is what the tests hold everything else to: a plain serial
// search over a map, written for clarity and sharing no code with the real one.
package reference

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"batch/internal/puzzle"
)

// Slide returns the board after one letter of a path, or nil if that leaves the board.
func Slide(shape puzzle.Shape, b puzzle.Board, letter rune) puzzle.Board {
	blank := slices.Index(b, 0)
	row, col := blank/shape.Cols, blank%shape.Cols
	switch letter {
	case 'u':
		row--
	case 'd':
		row++
	case 'l':
		col--
	case 'r':
		col++
	default:
		return nil
	}
	if row < 0 || row >= shape.Rows || col < 0 || col >= shape.Cols {
		return nil
	}
	next := slices.Clone(b)
	next[blank], next[row*shape.Cols+col] = b[row*shape.Cols+col], 0
	return next
}

// Replay returns the board after a path, or nil if the path is illegal.
func Replay(shape puzzle.Shape, b puzzle.Board, path string) puzzle.Board {
	for _, letter := range strings.ToLower(path) {
		if b = Slide(shape, b, letter); b == nil {
			return nil
		}
	}
	return b
}

// Table is the distance of each board that a search reached.
type Table struct {
	Shape    puzzle.Shape
	Boards   []puzzle.Board // nearest first
	distance map[string]int
}

// Search finds every board within depth moves of the goal.
func Search(shape puzzle.Shape, goal puzzle.Board, depth int) *Table {
	t := &Table{shape, []puzzle.Board{goal}, map[string]int{string(goal): 0}}
	for i := 0; i < len(t.Boards) && t.Distance(t.Boards[i]) < depth; i++ {
		for _, letter := range "dlru" {
			if next := Slide(shape, t.Boards[i], letter); next != nil && t.Distance(next) < 0 {
				t.distance[string(next)] = t.Distance(t.Boards[i]) + 1
				t.Boards = append(t.Boards, next)
			}
		}
	}
	return t
}

// Everything is a depth that no search reaches.
const Everything = 1000

// Distance is -1 for a board that was not reached.
func (t *Table) Distance(b puzzle.Board) int {
	if d, reached := t.distance[string(b)]; reached {
		return d
	}
	return -1
}

// Path returns the alphabetically first shortest path.
func (t *Table) Path(b puzzle.Board) (path string) {
	for t.Distance(b) > 0 {
		for _, letter := range "dlru" {
			if next := Slide(t.Shape, b, letter); next != nil && t.Distance(next) == t.Distance(b)-1 {
				b, path = next, path+string(letter)
				break
			}
		}
	}
	return path
}

// Random returns a seeded source.
func Random(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// Shuffled returns any arrangement, solvable or not.
func Shuffled(r *rand.Rand, shape puzzle.Shape) puzzle.Board {
	b := shape.Ordered(0)
	r.Shuffle(len(b), func(i, j int) { b[i], b[j] = b[j], b[i] })
	return b
}

// ShuffledBoards returns the same n arrangements every time.
func ShuffledBoards(shape puzzle.Shape, n int) *puzzle.Boards {
	r, boards := Random(1), &puzzle.Boards{Cells: shape.Cells()}
	for range n {
		boards.Add(Shuffled(r, shape))
	}
	return boards
}

// Scrambled returns a board after some random moves.
func Scrambled(r *rand.Rand, shape puzzle.Shape, b puzzle.Board, moves int) puzzle.Board {
	for before := b; moves > 0; {
		if next := Slide(shape, b, rune("dlru"[r.IntN(4)])); next != nil && !slices.Equal(next, before) {
			before, b, moves = b, next, moves-1
		}
	}
	return b
}

// Shapes lists every size of at most so many cells.
func Shapes(cells int) (shapes []puzzle.Shape) {
	for rows := 2; rows <= cells/2; rows++ {
		for cols := 2; rows*cols <= cells; cols++ {
			if shape := (puzzle.Shape{Rows: rows, Cols: cols}); shape.Valid() {
				shapes = append(shapes, shape)
			}
		}
	}
	return shapes
}

// Long skips a test that belongs to `make test-long`.
func Long(t *testing.T) {
	t.Helper()
	if os.Getenv("BATCH_TEST_LONG") == "" {
		t.Skip("run with make test-long")
	}
}

// PublicData returns a folder of other people's test files, or skips the test.
// They must be in $BATCH_TEST_DATA if that is set, and may be in shared/data beside the project.
// The test's package must be two folders deep.
func PublicData(t *testing.T, folder string) string {
	t.Helper()
	root := os.Getenv("BATCH_TEST_DATA")
	if root == "" {
		root = filepath.Join("..", "..", "..", "shared", "data")
	}
	dir, err := filepath.Abs(filepath.Join(root, folder))
	if _, statErr := os.Stat(dir); err != nil || statErr != nil {
		if os.Getenv("BATCH_TEST_DATA") != "" {
			t.Fatalf("$BATCH_TEST_DATA has no folder %s", folder)
		}
		t.Skip("the public data is absent")
	}
	return dir
}

// Must returns a value, or panics, which fails the test, if it came with an error.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check is Must for an error alone.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// ReportPerBoard adds the time for one board to a benchmark whose loop handles so many.
func ReportPerBoard(b *testing.B, boards int) {
	b.Helper()
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*boards), "ns/board")
}
