package lookup

import (
	"sync/atomic"

	"batch/internal/puzzle"
	"batch/internal/rank"
	"batch/internal/sys/simd"
)

// View answers boards for one goal. It is safe for concurrent use.
type View struct {
	table      *Table
	shape      puzzle.Shape
	goal       puzzle.Board
	neighbours [][puzzle.Moves]int8
	ranker     *rank.Ranker
	odd        [rank.MaxCells]uint8 // Table.oddDistance
	lookUp     func(dst []uint8, indexes []uint32)
	direct     *lazyDirect     // or nil
	remembered []atomic.Uint64 // a packedPath for each index, or nil
}

// flatSpan is more than the indexes of any board of up to nine cells.
const flatSpan = 1 << 18

// flatStep is how many indexes each of the flatKernels takes at a time.
const flatStep = 16

var flatKernels = simd.Table[func(dst []uint8, flat *[flatSpan]uint8, indexes []uint32)]{simd.Portable: lookUpFlat}

// View returns the table's view for a goal whose KeyOf it is.
func (t *Table) View(shape puzzle.Shape, goal puzzle.Board, kernel simd.Kernel) *View {
	v := &View{table: t, shape: shape, goal: goal, neighbours: shape.Neighbours(), ranker: rank.New(puzzle.Canonical(shape, goal), kernel)}
	for blank := range shape.Cells() {
		v.odd[blank] = t.oddDistance(blank)
	}
	if kernel == simd.Portable && shape.Cells() == directCells {
		v.direct = new(lazyDirect)
	}
	switch {
	case t.flat == nil:
		v.lookUp = v.lookUpSliced
	case len(t.flat) > flatSpan:
		v.lookUp = v.lookUpLongFlat
	default:
		lookUp, flat := flatKernels.For(kernel), (*[flatSpan]uint8)(t.flat[:flatSpan])
		v.lookUp = func(dst []uint8, indexes []uint32) {
			whole := len(indexes) / flatStep * flatStep
			lookUp(dst[:whole], flat, indexes[:whole])
			lookUpFlat(dst[whole:], flat, indexes[whole:])
		}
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
	if v.direct != nil {
		if table := v.direct.after(boards.Len, v); table != nil {
			table.lookUp(dst, boards, scratch)
			return
		}
	}
	v.rankAndLookUp(dst, boards, scratch)
}

// rankAndLookUp is Distances by way of indexes. It leaves the last of those in scratch.
func (v *View) rankAndLookUp(dst []uint8, boards *puzzle.Boards, scratch *Scratch) {
	for first := 0; first < boards.Len; first += len(scratch) {
		part := boards.Slice(first, min(len(scratch), boards.Len-first))
		v.ranker.Indexes(scratch[:], &part)
		v.lookUp(dst[first:][:part.Len], scratch[:part.Len])
	}
}

func (v *View) lookUpLongFlat(dst []uint8, indexes []uint32) {
	for i, index := range indexes {
		dst[i] = v.table.flat[index]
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
	// The solvable boards are listed without a branch, which would be wrong half the time.
	var places [len(Scratch{})]uint16
	solvable, unsolvable := 0, v.ranker.Unsolvable()
	for i, index := range indexes {
		dst[i] = Unsolvable
		places[solvable%len(places)] = uint16(i)
		if index != unsolvable {
			solvable++
		}
	}
	// A short loop only touches the table, so that many cache misses overlap.
	dist, plane := v.table.dist, v.ranker.Plane()
	for _, i := range places[:solvable] {
		dst[i] = dist.Touch(indexes[i])
	}
	for _, i := range places[:solvable] {
		dst[i] = 2*dist.Half(indexes[i]) + v.odd[indexes[i]/plane]
	}
}
