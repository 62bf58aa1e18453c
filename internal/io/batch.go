package io

import "batch/internal/puzzle"

// Batch is consecutive valid boards, or stands for one bad board if Fault is set.
// In a paired format each holds a board's cells and then its goal's.
type Batch struct {
	puzzle.Boards
	First int64 // the first board's number in its file, from 1
	Fault *InputError
	// GaveUp is for a step to tell Deliver why a single board has no answer.
	GaveUp error

	// Lines are listed by the scanner, and found again in the text of a run.
	lines    []int64
	text     []byte
	textLine int64
	skipped  int // boards of text before this batch
	marker   cellMarker
}

// CountBoards counts the boards of some batches, bad ones too.
func CountBoards(batches []Batch) (n int64) {
	for i := range batches {
		n += int64(max(1, batches[i].Len))
	}
	return n
}

// Line returns the line on which board i starts. It is meant for reports, and may be slow.
func (b *Batch) Line(i int) int64 {
	if b.lines != nil {
		return b.lines[i]
	}
	return b.textLine + lineEnds(b.text[:b.marker.offset(b.text, (b.skipped+i)*b.Cells)])
}

// part returns n boards starting at first, a multiple of puzzle.Lanes.
func (b *Batch) part(first, n int) Batch {
	part := *b
	part.Boards, part.First, part.skipped = b.Slice(first, n), b.First+int64(first), b.skipped+first
	if b.lines != nil {
		part.lines = b.lines[first:]
	}
	return part
}

// collector gathers the batches of one block, in buffers that a worker reuses.
// A buffer that must grow is replaced, so batches already cut from it stay valid.
type collector struct {
	batches []Batch

	scanned   puzzle.Boards
	lines     []int64
	open      int   // boards of scanned that belong to earlier batches
	openFirst int64 // the number of the board at open

	converted []byte // by fast paths
	squeezed  []byte
}

// maxBatches bounds the memory of a block full of errors or short sections.
const maxBatches = 256

func (c *collector) full() bool { return c != nil && len(c.batches) >= maxBatches }

func (c *collector) reset() {
	c.batches, c.lines, c.converted = c.batches[:0], c.lines[:0], c.converted[:0]
	c.scanned.Len, c.open = 0, 0
}

func (c *collector) addBoard(b puzzle.Board, number, line int64) {
	if c.scanned.Len == c.open {
		c.scanned.Cells, c.openFirst = len(b), number
	}
	c.scanned.Add(b)
	c.lines = append(c.lines, line)
}

// seal makes a batch of the boards that the scanner has added since the last one.
func (c *collector) seal() {
	if n := c.scanned.Len - c.open; n > 0 {
		c.batches = append(c.batches, Batch{Boards: c.scanned.Slice(c.open, n), First: c.openFirst, lines: c.lines[len(c.lines)-n:]})
		c.open += puzzle.GroupBytes(n, 1)
		c.scanned.Len = c.open
	}
}

func (c *collector) addFault(fault *InputError) {
	c.seal()
	c.batches = append(c.batches, Batch{First: fault.Board, Fault: fault})
}

// boardRoom returns room for a run, which addRun then claims.
func (c *collector) boardRoom(boards, cells int) []byte {
	size := puzzle.GroupBytes(boards, cells)
	if cap(c.converted)-len(c.converted) < size {
		c.converted = make([]byte, 0, max(size+size/8, cap(c.converted)+size/2))
	}
	return c.converted[len(c.converted):][:size]
}

func (c *collector) addRun(boards puzzle.Boards, number, line int64, text []byte, oneDigit bool) {
	c.seal()
	c.converted = c.converted[:len(c.converted)+len(boards.Data)]
	c.batches = append(c.batches, Batch{Boards: boards, First: number, text: text, textLine: line, marker: cellMarker{oneDigit, blankSign}})
}

func (c *collector) squeezeRoom(size int) []byte {
	if len(c.squeezed) < size {
		c.squeezed = make([]byte, size+size/8)
	}
	return c.squeezed
}
