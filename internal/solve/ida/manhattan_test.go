package ida

import (
	"errors"
	"testing"

	"batch/internal/puzzle"
	"batch/internal/reference"
)

func TestAdmissibleAndEqualToTheCompleteTable(t *testing.T) {
	r, cells := reference.Random(1), 9
	if testing.Short() {
		cells = 8
	}
	for _, shape := range reference.Shapes(cells) {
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
