package puzzle_test

import (
	"slices"
	"testing"

	"batch/internal/puzzle"
	"batch/internal/reference"
)

func TestNamedGoals(t *testing.T) {
	for _, c := range []struct {
		name       puzzle.GoalName
		size, want string
	}{
		{puzzle.Standard, "2x3", "1 2 3 4 5 0"},
		{puzzle.BlankFirst, "2x2", "0 1 2 3"},
		{puzzle.Snail, "3x3", "1 2 3 8 0 4 7 6 5"},
		{puzzle.Snail, "4x4", "1 2 3 4 12 13 14 5 11 0 15 6 10 9 8 7"},
		{puzzle.Snail, "3x4", "1 2 3 4 10 11 0 5 9 8 7 6"},
		{puzzle.Snail, "3x2", "1 2 0 3 5 4"},
	} {
		if got := (puzzle.Goal{Name: c.name}).At(reference.Must(puzzle.ParseShape(c.size))).String(); got != c.want {
			t.Errorf("%s at %s is %s, want %s", c.name, c.size, got, c.want)
		}
	}
}

func TestParityTellsWhatIsSolvable(t *testing.T) {
	r := reference.Random(1)
	for _, shape := range reference.Shapes(8) {
		goal := reference.Shuffled(r, shape)
		table := reference.Search(shape, goal, reference.Everything)
		for range 500 {
			b := reference.Shuffled(r, shape)
			for range 2 {
				if (shape.Parity(b) == shape.Parity(goal)) != (table.Distance(b) >= 0) {
					t.Fatalf("%v: parity is wrong about %v reaching %v", shape, b, goal)
				}
				before := shape.Parity(b)
				if b.SwapTiles(); shape.Parity(b) == before {
					t.Fatalf("%v: SwapTiles kept the parity of %v", shape, b)
				}
			}
		}
	}
}

func TestFramesKeepDistances(t *testing.T) {
	r, shape := reference.Random(2), puzzle.Shape{Rows: 2, Cols: 3}
	goal := reference.Shuffled(r, shape)
	table := reference.Search(shape, goal, reference.Everything)
	for i, frame := range puzzle.Frames(shape, goal) {
		turnedTable := reference.Search(frame.Shape, frame.Shape.Ordered(frame.Blank), reference.Everything)
		turned, back := make(puzzle.Board, 6), make(puzzle.Board, 6)
		for _, b := range table.Boards {
			frame.Turn(turned, b)
			frame.TurnBack(back, turned, goal)
			if turnedTable.Distance(turned) != table.Distance(b) || !slices.Equal(back, b) {
				t.Fatalf("frame %d turns %v to %v and back to %v", i, b, turned, back)
			}
		}
	}
}

func FuzzParseShape(f *testing.F) {
	for _, seed := range []string{"3x4", "10X2", "1x5", "3x", "x", "11x2", "03x010"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		shape, err := puzzle.ParseShape(text)
		if err != nil {
			return
		}
		if again, _ := puzzle.ParseShape(shape.String()); again != shape || shape.Cells() < 4 || shape.Cells() > puzzle.MaxCells {
			t.Errorf("%q reads as %v", text, shape)
		}
	})
}

func TestPackedNamesEqualRename(t *testing.T) {
	r := reference.Random(1)
	for cells := 4; cells <= puzzle.MaxPackedCells; cells++ {
		pair, packed := puzzle.Boards{Cells: cells}, puzzle.Boards{Cells: cells}
		for range 2 {
			lane := pair.AddLane()
			for cell, tile := range r.Perm(cells) {
				lane[cell*puzzle.Lanes] = uint8(tile)
			}
		}
		want, got := make(puzzle.Board, cells), make(puzzle.Board, cells)
		names, blank := puzzle.NamesFor(pair.Lane(1), cells)
		names.Apply(packed.AddLane(), pair.Lane(0), cells)
		if packed.Get(got, 0); blank != puzzle.Rename(want, pair.Lane(0), pair.Lane(1)) || !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
