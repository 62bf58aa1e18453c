package rank

import "batch/internal/sys/simd"

// indexesAVX2 is indexNines.
//
//go:noescape
func indexesAVX2(dst []uint32, groups []uint8, source *[9]uint8, names *[16]uint8)

// indexesOfAnySizeAVX2 is indexAny.
//
//go:noescape
func indexesOfAnySizeAVX2(dst []uint32, groups []uint8, plan *vectorPlan)

// vectorPlan is a Ranker, laid out for that kernel.
type vectorPlan struct {
	names, oddAt, source [16]uint8
	weights              [MaxCells]uint32 // of each Lehmer digit
	plane, unsolvable    uint32
	cells                uint8
}

func init() { kernels[simd.AVX2] = newVectorKernel }

func newVectorKernel(r *Ranker) groupKernel {
	cells := len(r.Source)
	if cells == 9 {
		return func(dst []uint32, groups []uint8) { indexesAVX2(dst, groups, (*[9]uint8)(r.Source), &r.names) }
	}
	plan := &vectorPlan{names: r.names, plane: r.plane, unsolvable: r.Unsolvable(), cells: uint8(cells)}
	for cell, source := range r.Source {
		plan.source[cell], plan.oddAt[cell] = source, uint8(r.Odd(cell))
	}
	for digit := range cells - 1 {
		plan.weights[digit] = uint32(slotWeights[cells-2-digit])
	}
	return func(dst []uint32, groups []uint8) { indexesOfAnySizeAVX2(dst, groups, plan) }
}
