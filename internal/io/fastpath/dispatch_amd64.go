package fastpath

import (
	"batch/internal/io/syntax"
	"batch/internal/sys/simd"
)

// These are groupKernels for 3x3 records of up to 16, 32, 48 and 64 bytes.

//go:noescape
func gather16AVX2(dst []uint8, src []byte, stride int, groups int, plan *gatherPlan) int

//go:noescape
func gather32AVX2(dst []uint8, src []byte, stride int, groups int, plan *gatherPlan) int

//go:noescape
func gather48AVX2(dst []uint8, src []byte, stride int, groups int, plan *gatherPlan) int

//go:noescape
func gather64AVX2(dst []uint8, src []byte, stride int, groups int, plan *gatherPlan) int

// compactAVX2 is compactDigits for the first 32*steps bytes of src, which must have two more.
// Bit h of separators[l] says whether byte 16h+l is a separator.
//
//go:noescape
func compactAVX2(dst []byte, src []byte, steps int, separators *[16]uint8) (cells int, lines int)

// dropTensAVX2 is a tensKernel.
//
//go:noescape
func dropTensAVX2(dst []byte, src []byte, stride int, size int, n int)

func init() { kernels[simd.AVX2] = kernelSet{newVectorKernel, compactByVectors, dropTensAVX2} }

const (
	pieceSize = 16
	maxPieces = 4
	maxBlanks = len(syntax.Blanks)
)

// vector holds the same piece twice, since a register works on two records at once.
type vector [2 * pieceSize]byte

func (v *vector) set(i int, value byte) { v[i], v[i+pieceSize] = value, value }

// gatherPlan is a digitTemplate in pieces.
type gatherPlan struct {
	literals, fixed [maxPieces]vector
	picks           [maxPieces]vector // shuffles that bring each piece's cells to their places
	// blanks holds, for each spelling, the XOR of all cells of a board with that blank.
	blanks [maxBlanks]vector
}

func newVectorKernel(t *digitTemplate, l layout) groupKernel {
	if len(l.cells) != 9 || len(l.literal) > maxPieces*pieceSize {
		return newScalarKernel(t, l)
	}
	const pickNothing, allTiles = 0x80, 1 ^ 2 ^ 3 ^ 4 ^ 5 ^ 6 ^ 7 ^ 8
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
	for spelling := range plan.blanks {
		for i := range pieceSize {
			plan.blanks[spelling].set(i, l.blanks[spelling%len(l.blanks)]^'0'^allTiles)
		}
	}
	byPieces := [...]func([]uint8, []byte, int, int, *gatherPlan) int{gather16AVX2, gather32AVX2, gather48AVX2, gather64AVX2}
	gather := byPieces[(len(l.literal)-1)/pieceSize]
	return func(dst, src []byte, stride, groups int) int { return gather(dst, src, stride, groups, plan) }
}

var separatorBits = func() (set [16]uint8) {
	for _, c := range []byte(syntax.Separators) {
		set[c%16] |= 1 << (c / 16)
	}
	return set
}()

func compactByVectors(dst, text []byte) (cells int, lineEnds int64) {
	const step = 32
	steps := (len(text) - 2) / step
	if steps <= 0 {
		return compactPortably(dst, text)
	}
	cells, ends := compactAVX2(dst[:len(text)+step], text, steps, &separatorBits)
	rest := text[steps*step:]
	cells += compactDigits(dst[cells:], rest, uint64(inToken[text[steps*step-1]]))
	return cells, int64(ends) + syntax.LineEnds(rest)
}
