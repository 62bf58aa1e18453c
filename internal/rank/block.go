package rank

import (
	"batch/internal/puzzle"
	"batch/internal/sys/simd"
)

// groupKernel writes the indexes of whole groups of boards.
type groupKernel func(dst []uint32, groups []uint8)

var kernels = simd.Table[func(*Ranker) groupKernel]{simd.Portable: newPortableKernel}

func newPortableKernel(r *Ranker) groupKernel {
	if len(r.Source) == 9 {
		return r.indexNines
	}
	return r.indexAny
}

// Indexes writes the index of every board. dst needs room for whole groups.
func (r *Ranker) Indexes(dst []uint32, boards *puzzle.Boards) {
	lanes := puzzle.GroupBytes(boards.Len, 1)
	r.indexGroups(dst[:lanes], boards.Data[:lanes*boards.Cells])
}

func (r *Ranker) indexNines(dst []uint32, groups []uint8) {
	var turned [MaxCells * puzzle.Lanes]uint8
	for ; len(dst) > 0; dst, groups = dst[puzzle.Lanes:], groups[9*puzzle.Lanes:] {
		group := r.inFrame(groups, &turned)
		for lane := 0; lane < puzzle.Lanes; lane += 8 {
			indexEightNines((*[8]uint32)(dst[lane:]), (*[8*puzzle.Lanes + 8]uint8)(group[lane:]))
		}
	}
}

func (r *Ranker) indexAny(dst []uint32, groups []uint8) {
	var turned [MaxCells * puzzle.Lanes]uint8
	for ; len(dst) > 0; dst, groups = dst[puzzle.Lanes:], groups[len(r.Source)*puzzle.Lanes:] {
		group := r.inFrame(groups, &turned)
		for lane := 0; lane < puzzle.Lanes; lane += 8 {
			r.indexEight((*[8]uint32)(dst[lane:]), group[lane:])
		}
	}
}

// inFrame returns a group as the frame sees it, in scratch if it had to be turned.
func (r *Ranker) inFrame(group []uint8, scratch *[MaxCells * puzzle.Lanes]uint8) []uint8 {
	if !r.turns {
		return group
	}
	r.turnGroup(scratch[:], group)
	return scratch[:]
}

// turnGroup is Frame.Turn for a group.
func (r *Ranker) turnGroup(dst, src []uint8) {
	for cell, source := range r.Source {
		to, from := (*[puzzle.Lanes]uint8)(dst[cell*puzzle.Lanes:]), (*[puzzle.Lanes]uint8)(src[int(source)*puzzle.Lanes:])
		for lane := 0; lane < puzzle.Lanes; lane += 4 {
			to[lane], to[lane+1] = r.names[from[lane]&15], r.names[from[lane+1]&15]
			to[lane+2], to[lane+3] = r.names[from[lane+2]&15], r.names[from[lane+3]&15]
		}
	}
}
