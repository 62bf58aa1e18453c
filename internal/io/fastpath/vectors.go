//go:build amd64 || arm64

package fastpath

import "batch/internal/io/syntax"

// This file is what the AVX2 and NEON kernels share.

const (
	pieceSize = 16
	maxPieces = 4
	maxBlanks = len(syntax.Blanks)
	// prefetchAhead is in bytes. Mapped text comes from main memory, and a processor's own prefetcher stops at each page.
	prefetchAhead = 4 << 10
)

func (l *layout) suitsVectors() bool {
	return len(l.cells) == 9 && len(l.literal) <= maxPieces*pieceSize
}

// boardSums returns, for each spelling of the blank, the XOR of all cells of a 3x3
// board with that blank, once the literal has made its digits tiles.
func (l *layout) boardSums() (sums [maxBlanks]byte) {
	const allTiles = 1 ^ 2 ^ 3 ^ 4 ^ 5 ^ 6 ^ 7 ^ 8
	for spelling := range sums {
		blank := l.blanks[spelling%len(l.blanks)]
		sums[spelling] = blank ^ '0' ^ allTiles
	}
	return sums
}

// compactKernel is compactDigits for the first compactStep*steps bytes of src, which must have two more.
// Bit h of separators[l] says whether byte 16h+l is a separator.
type compactKernel func(dst, src []byte, steps int, separators *[16]uint8) (cells, lines int)

const compactStep = 32

var separatorBits = func() (set [16]uint8) {
	for _, c := range []byte(syntax.Separators) {
		set[c%16] |= 1 << (c / 16)
	}
	return set
}()

func (kernel compactKernel) compact(dst, text []byte) (cells int, lineEnds int64) {
	steps := (len(text) - 2) / compactStep
	if steps <= 0 {
		return compactPortably(dst, text)
	}
	cells, ends := kernel(dst[:len(text)+compactStep], text, steps, &separatorBits)
	rest := text[steps*compactStep:]
	cells += compactDigits(dst[cells:], rest, uint64(inToken[text[steps*compactStep-1]]))
	return cells, int64(ends) + syntax.LineEnds(rest)
}
