package pdb

import "batch/internal/solve/ida"

// The search that builds a database wants each node's orders side by side. IDA*
// wants each order's nodes side by side: most moves keep the order, so they then
// stay within a page of memory, and most sideways ones within a cache line.

// transpose turns a bitmap of a block for each node into one of a row for each slot.
func transpose(rows, blocks []uint64, nodes *nodeTable, workers int) error {
	const taskWords = 8 // of each block: a cache line
	blockSize, rowSize := nodeWords(nodes.tiles), nodes.rowWords()
	return ida.NewPool(workers-1).Each((blockSize+taskWords-1)/taskWords, func(task int) error {
		first := task * taskWords
		width := min(taskWords, blockSize-first)
		for column := range rowSize {
			var squares [taskWords][64]uint64
			for i := range min(64, max(0, len(blocks)/blockSize-64*column)) {
				for w, word := range blocks[(64*column+i)*blockSize+first:][:width] {
					squares[w][i] = word
				}
			}
			for w := range width {
				transposeSquare(&squares[w])
				for i, word := range &squares[w] {
					rows[(64*(first+w)+i)*rowSize+column] = word
				}
			}
		}
		return nil
	})
}

// transposeSquare swaps bit j of word i with bit i of word j, by ever smaller quarters.
func transposeSquare(square *[64]uint64) {
	low := uint64(1<<32 - 1) // the low half of each square's row
	for half := uint(32); half > 0; half /= 2 {
		// i visits the words in the upper half of each square.
		for i := uint(0); i < 64; i = (i + half + 1) &^ half {
			swap := (square[i]>>(half%64) ^ square[(i+half)%64]) & low
			square[i] ^= swap << (half % 64)
			square[(i+half)%64] ^= swap
		}
		low ^= low << (half / 2)
	}
}
