package rank

import "batch/internal/simd"

// indexesAVX2 is indexNines.
//
//go:noescape
func indexesAVX2(dst []uint32, groups []uint8, source *[9]uint8, names *[16]uint8)

func init() {
	kernels[simd.AVX2] = kernelSet{
		nine: func(r *Ranker, dst []uint32, groups []uint8) {
			indexesAVX2(dst, groups, (*[9]uint8)(r.Source), &r.names)
		},
		general: indexAny,
	}
}
