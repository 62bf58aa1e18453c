// Package lookup holds the distance of every solvable board of up to 12 cells.
//
// A Table is the result of one frontier search over package rank's indexes,
// from the canonical form of a goal. A View joins it to one of the goals that
// share that form, and answers by look-up.
package lookup

import (
	"context"
	"encoding/binary"
	"fmt"

	"batch/internal/frontier"
	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/sys/mem"
)

// Unsolvable stands for the distance of a board that cannot reach the goal.
const Unsolvable = 255

// SmallCells is the largest board whose search is too quick to be worth storing.
const SmallCells = 10

// Key identifies a table: a canonical shape, and the goal's blank in it.
type Key struct {
	Shape puzzle.Shape
	Blank int
}

// KeyOf returns the table that serves a goal.
func KeyOf(shape puzzle.Shape, goal puzzle.Board) Key {
	frame := puzzle.Canonical(shape, goal)
	return Key{frame.Shape, frame.Blank}
}

func (k Key) String() string { return fmt.Sprintf("%v-blank%d", k.Shape, k.Blank) }

// States returns the number of solvable boards.
func (k Key) States() int64 { return int64(rank.Factorial(k.Shape.Cells()) / 2) }

// Words returns the table's length.
func (k Key) Words() int { return k.bitmapWords() * k.code().Bits }

// BuildMemory returns what Search allocates.
func (k Key) BuildMemory() mem.Size {
	return frontier.Memory(k.bitmapWords(), k.code()) + k.flatSize()
}

// Memory returns what a finished table takes.
func (k Key) Memory() mem.Size { return mem.Size(k.Words())*8 + k.flatSize() }

func (k Key) flatSize() mem.Size {
	if k.Shape.Cells() > SmallCells {
		return 0
	}
	return mem.Size(k.bitmapWords()*64 + 1)
}

func (k Key) bitmapWords() int { return k.Shape.Cells() * rank.Words(k.Shape.Cells()-1) }

// code leaves room for 63 moves, or for 127 on the deeper boards of width two.
func (k Key) code() frontier.Code {
	if k.Shape.Cols == 2 {
		return frontier.Code{Bits: 6}
	}
	return frontier.Code{Bits: 5}
}

// Stored reports whether the table is worth keeping between runs.
func (k Key) Stored() bool { return k.Shape.Cells() > SmallCells }

// Search finds the table's words.
func (k Key) Search(ctx context.Context, o frontier.Options) (frontier.Result, error) {
	return k.search(ctx, k.code(), o)
}

func (k Key) search(ctx context.Context, code frontier.Code, o frontier.Options) (frontier.Result, error) {
	plane := rank.Words(k.Shape.Cells()-1) * 64
	return frontier.Search(ctx, newSpace(k), k.Blank*plane, code, o)
}

// Table is the distance of every solvable board from one goal.
type Table struct {
	Key
	dist frontier.Distances
	flat []uint8 // of a small table: a byte for each index, Unsolvable's included
}

// New wraps the words that k.Search returned, now or in an earlier run.
func New(k Key, words []uint64) *Table {
	t := &Table{Key: k, dist: frontier.Distances{Bits: k.code().Bits, Words: words}}
	if k.flatSize() == 0 {
		return t
	}
	t.flat = make([]uint8, 0, max(k.flatSize(), flatSpan))
	planeWords := rank.Words(k.Shape.Cells() - 1)
	var halves [8]uint64
	for blank := range k.Shape.Cells() {
		odd := uint64(t.oddDistance(blank)) * 0x0101010101010101
		for word := range planeWords {
			t.dist.Unpack(&halves, blank*planeWords+word)
			for _, eight := range halves {
				t.flat = binary.LittleEndian.AppendUint64(t.flat, 2*eight+odd)
			}
		}
	}
	t.flat = append(t.flat, Unsolvable)
	return t
}

// oddDistance returns the parity of the distance of every board with this blank.
func (t *Table) oddDistance(blank int) uint8 {
	return uint8(t.Shape.Colour(blank) ^ t.Shape.Colour(t.Blank))
}
