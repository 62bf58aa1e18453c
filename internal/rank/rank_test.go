package rank

import (
	"slices"
	"testing"

	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/sys/simd"
)

func TestRanksFollowDictionaryOrder(t *testing.T) {
	var before []uint8
	for want := range Factorial(7) {
		tiles := make([]uint8, 7)
		odd := Arrange(tiles, want)
		if got, gotOdd := Order(tiles); got != want || gotOdd != odd || slices.Compare(before, tiles) >= 0 {
			t.Fatalf("rank %d is %v, which ranks as %d", want, tiles, got)
		}
		before = tiles
	}
}

func TestBlocksEqualSingleBoards(t *testing.T) {
	r := reference.Random(1)
	for _, shape := range reference.Shapes(MaxCells) {
		for trial := range 12 {
			goal := reference.Shuffled(r, shape)
			if trial == 0 {
				goal = shape.Ordered(shape.Cells() - 1)
			}
			boards, list := puzzle.Boards{Cells: shape.Cells()}, []puzzle.Board{}
			for range 1 + r.IntN(300) {
				list = append(list, reference.Shuffled(r, shape))
				boards.Add(list[len(list)-1])
			}
			for lane := boards.Len; lane%puzzle.Lanes != 0; lane++ {
				boards.Lane(lane)[0] = 0xff // spare lanes may hold anything
			}
			for _, kernel := range simd.Available() {
				ranker := New(puzzle.Canonical(shape, goal), kernel)
				indexes, back := make([]uint32, puzzle.GroupBytes(boards.Len, 1)), make(puzzle.Board, shape.Cells())
				ranker.Indexes(indexes, &boards)
				for i, b := range list {
					solvable := shape.Parity(b) == shape.Parity(goal)
					if indexes[i] != ranker.Index(b) || solvable != (indexes[i] < ranker.Unsolvable()) {
						t.Fatalf("%v %v, goal %v: %v has index %d in a block and %d alone", kernel, shape, goal, b, indexes[i], ranker.Index(b))
					}
					if !solvable {
						continue
					}
					if ranker.Board(back, indexes[i], goal); !slices.Equal(back, b) {
						t.Fatalf("%v comes back from its index as %v", b, back)
					}
				}
			}
		}
	}
}

func TestShiftEqualsCarryingEachOrder(t *testing.T) {
	r := reference.Random(2)
	for _, n := range []int{3, 5, 6, 7, 8, 10, 11} {
		shifts, tiles := NewShifts(n), make([]uint8, n)
		src, want, got := make([]uint64, Words(n)), make([]uint64, Words(n)), make([]uint64, Words(n))
		for from := range n {
			for to := max(0, from-3); to < min(n, from+4); to++ {
				if to == from || n > 8 && max(to-from, from-to) > 2 {
					continue
				}
				shift := shifts.Shift(from, to)
				for odd := range 2 {
					clear(src)
					clear(want)
					clear(got)
					for range 400 {
						slot := Slot(r.IntN(Factorial(n)))
						src[slot/64] |= 1 << (slot % 64)
						ArrangeSlot(tiles, slot, odd)
						Carry(tiles, from, to)
						moved, _ := Order(tiles)
						want[Slot(moved)/64] |= 1 << (Slot(moved) % 64)
					}
					for first, block := 0, Words(min(n, 9)); first < len(got); first += block {
						shift.Or(got[first:first+block], first, src, odd)
					}
					if !slices.Equal(got, want) {
						t.Fatalf("%d tiles, place %d to %d, parity %d: the bitmaps differ", n, from, to, odd)
					}
				}
			}
		}
	}
}

func BenchmarkIndexes(b *testing.B) {
	for _, shape := range []puzzle.Shape{puzzle.Square(3), {Rows: 3, Cols: 4}} {
		boards := reference.ShuffledBoards(shape, 1024)
		for _, kernel := range simd.Available() {
			b.Run(shape.String()+"/"+kernel.String(), func(b *testing.B) {
				ranker, indexes := New(puzzle.Canonical(shape, shape.Ordered(shape.Cells()-1)), kernel), make([]uint32, boards.Len)
				for b.Loop() {
					ranker.Indexes(indexes, boards)
				}
				reference.ReportPerBoard(b, boards.Len)
			})
		}
	}
}
