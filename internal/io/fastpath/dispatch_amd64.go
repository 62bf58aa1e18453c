package fastpath

import "batch/internal/sys/simd"

// These are groupKernels for 3x3 records of up to 16, 32, 48 and 64 bytes.

//go:noescape
func gather16AVX2(dst []uint8, src []byte, stride int, groups int, plan *gatherPlan) int

//go:noescape
func gather32AVX2(dst []uint8, src []byte, stride int, groups int, plan *gatherPlan) int

//go:noescape
func gather48AVX2(dst []uint8, src []byte, stride int, groups int, plan *gatherPlan) int

//go:noescape
func gather64AVX2(dst []uint8, src []byte, stride int, groups int, plan *gatherPlan) int

// compactAVX2 is a compactKernel.
//
//go:noescape
func compactAVX2(dst []byte, src []byte, steps int, separators *[16]uint8) (cells int, lines int)

// dropTensAVX2 is a tensKernel.
//
//go:noescape
func dropTensAVX2(dst []byte, src []byte, stride int, size int, n int)

func init() {
	kernels[simd.AVX2] = kernelSet{newVectorKernel, compactKernel(compactAVX2).compact, dropTensAVX2}
}

// vector holds the same piece twice, since a register works on two records at once.
type vector [2 * pieceSize]byte

func (v *vector) set(i int, value byte) { v[i], v[i+pieceSize] = value, value }

// gatherPlan is a digitTemplate in pieces.
type gatherPlan struct {
	literals, fixed [maxPieces]vector
	picks           [maxPieces]vector // shuffles that bring each piece's cells to their places
	blanks          [maxBlanks]vector // the boardSums
}

func newVectorKernel(t *digitTemplate, l layout) groupKernel {
	if !l.suitsVectors() {
		return newScalarKernel(t, l)
	}
	const pickNothing = 0x80
	plan := new(gatherPlan)
	for at := range maxPieces * pieceSize {
		piece, i := at/pieceSize, at%pieceSize
		plan.picks[piece].set(i, pickNothing)
		if at < len(l.literal) {
			plan.literals[piece].set(i, l.literal[at])
			plan.fixed[piece].set(i, l.fixed[at])
		}
	}
	for cell, at := range l.cells {
		plan.picks[at/pieceSize].set(cell, at%pieceSize)
	}
	for spelling, sum := range l.boardSums() {
		for i := range pieceSize {
			plan.blanks[spelling].set(i, sum)
		}
	}
	byPieces := [...]func([]uint8, []byte, int, int, *gatherPlan) int{gather16AVX2, gather32AVX2, gather48AVX2, gather64AVX2}
	gather := byPieces[(len(l.literal)-1)/pieceSize]
	return func(dst, src []byte, stride, groups int) int { return gather(dst, src, stride, groups, plan) }
}
