package table

import (
	"sync"
	"sync/atomic"

	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/simd"
)

// View answers boards for one goal. It is safe for concurrent use.
type View struct {
	table  *Table
	shape  puzzle.Shape
	goal   puzzle.Board
	ranker *rank.Ranker
	kernel simd.Kernel
	odd    [rank.MaxCells]uint8 // Table.oddDistance
	// paths remembers each path walked, two bits a move above a closing 1.
	paths func() []atomic.Uint64
}

const (
	flatSpan           = 1 << 18 // more than the indexes of any board of up to nine cells
	maxRememberedMoves = 31
)

// View returns the table's view for a goal whose KeyOf it is.
func (t *Table) View(shape puzzle.Shape, goal puzzle.Board, kernel simd.Kernel) *View {
	v := &View{table: t, shape: shape, goal: goal, ranker: rank.New(puzzle.Canonical(shape, goal), kernel), kernel: kernel}
	for blank := range shape.Cells() {
		v.odd[blank] = t.oddDistance(blank)
	}
	if n := v.ranker.Unsolvable(); n < flatSpan {
		v.paths = sync.OnceValue(func() []atomic.Uint64 { return make([]atomic.Uint64, n) })
	}
	return v
}

// Distance returns the fewest moves from b to the goal, or Unsolvable.
func (v *View) Distance(b puzzle.Board) uint8 { return v.at(v.ranker.Index(b)) }

func (v *View) at(index uint32) uint8 {
	switch {
	case v.table.flat != nil:
		return v.table.flat[index]
	case index == v.ranker.Unsolvable():
		return Unsolvable
	}
	return 2*v.table.dist.Half(index) + v.odd[index/v.ranker.Plane()]
}

// Scratch is a worker's room for Distances; its indexes stay in the first-level cache.
type Scratch [1024]uint32

// Distances writes the Distance of every board to dst.
func (v *View) Distances(dst []uint8, boards *puzzle.Boards, scratch *Scratch) {
	for first := 0; first < boards.Len; first += len(scratch) {
		part := boards.Slice(first, min(len(scratch), boards.Len-first))
		v.ranker.Indexes(scratch[:], &part)
		indexes, found := scratch[:part.Len], dst[first:][:part.Len]
		switch flat := v.table.flat; {
		case cap(flat) == flatSpan && v.kernel == simd.AVX2:
			whole := len(indexes) &^ 15
			lookUpAVX2(found[:whole], (*[flatSpan]uint8)(flat[:flatSpan]), indexes)
			lookUpFlat(found[whole:], (*[flatSpan]uint8)(flat[:flatSpan]), indexes[whole:])
		case cap(flat) == flatSpan:
			lookUpFlat(found, (*[flatSpan]uint8)(flat[:flatSpan]), indexes)
		case flat != nil:
			for i, index := range indexes {
				found[i] = flat[index]
			}
		default:
			v.lookUpSliced(found, indexes)
		}
	}
}

// lookUpFlat is the loop of the main job: its types spare it every bounds check.
func lookUpFlat(dst []uint8, flat *[flatSpan]uint8, indexes []uint32) {
	for len(indexes) >= 8 && len(dst) >= 8 {
		d, i := (*[8]uint8)(dst), (*[8]uint32)(indexes)
		d[0] = flat[i[0]%flatSpan]
		d[1] = flat[i[1]%flatSpan]
		d[2] = flat[i[2]%flatSpan]
		d[3] = flat[i[3]%flatSpan]
		d[4] = flat[i[4]%flatSpan]
		d[5] = flat[i[5]%flatSpan]
		d[6] = flat[i[6]%flatSpan]
		d[7] = flat[i[7]%flatSpan]
		dst, indexes = dst[8:], indexes[8:]
	}
	for i, index := range indexes {
		dst[i] = flat[index%flatSpan]
	}
}

func (v *View) lookUpSliced(dst []uint8, indexes []uint32) {
	// A first short loop only touches the table, so that many cache misses overlap.
	words, bits, last := v.table.dist.Words, v.table.dist.Bits, v.ranker.Unsolvable()-1
	for i, index := range indexes {
		at := int(min(index, last)/64) * bits
		dst[i] = uint8(words[at] + words[at+bits-1])
	}
	for i, index := range indexes {
		dst[i] = v.at(index)
	}
}

// AppendPath appends the alphabetically first shortest path of b, if b is solvable.
func (v *View) AppendPath(dst []byte, b puzzle.Board) (path []byte, solvable bool) {
	index := v.ranker.Index(b)
	distance := v.at(index)
	if distance == Unsolvable {
		return dst, false
	}
	if v.paths == nil || distance > maxRememberedMoves {
		return v.walk(dst, b, distance), true
	}
	remembered := &v.paths()[index]
	if packed := remembered.Load(); packed != 0 {
		for ; packed > 1; packed >>= 2 {
			dst = append(dst, puzzle.Move(packed&3).Letter())
		}
		return dst, true
	}
	path = v.walk(dst, b, distance)
	packed := uint64(1)
	for i := len(path) - 1; i >= len(dst); i-- {
		move, _ := puzzle.MoveOf(path[i])
		packed = packed<<2 | uint64(move)
	}
	remembered.Store(packed)
	return path, true
}

// walk takes, at each board, the first move that leads closer.
func (v *View) walk(dst []byte, start puzzle.Board, distance uint8) []byte {
	var space [rank.MaxCells]uint8
	b := puzzle.Board(append(space[:0], start...))
	for blank, back := b.Blank(), puzzle.Moves; distance > 0; distance-- {
		for move := range puzzle.Moves {
			to, ok := v.shape.Step(blank, move)
			if !ok || move == back {
				continue
			}
			if b.Slide(blank, to); v.Distance(b) < distance {
				dst, blank, back = append(dst, move.Letter()), to, move.Reverse()
				break
			}
			b.Slide(to, blank)
		}
	}
	return dst
}
