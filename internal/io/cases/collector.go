package cases

import (
	"slices"

	"batch/internal/fault"
	"batch/internal/puzzle"
)

// Collector gathers the batches of one block, in buffers that a worker reuses.
// A buffer that must grow is replaced, so batches already cut from it stay valid.
type Collector struct {
	// Text is what the rows that are added lie in.
	Text []byte

	batches []Batch
	open    Batch // is being added to; its data lies past the lengths of the buffers
	cells   []byte
	goals   []byte
	lines   []int64
	shapes  []puzzle.Shape
	rows    []Row
	mixed   bool // the open batch takes boards of any size that fits
	hasRows bool

	runs    []byte
	scratch []byte
}

const (
	// maxBatches bounds the memory of a block full of errors or short sections.
	maxBatches = 256
	// A batch of mixed sizes has room for boards of at least mixedCells cells, and
	// ends after mixedBoards, in case the sizes have settled.
	mixedCells  = 16
	mixedBoards = 1024
)

// Full reports whether the batches should be taken before more are added.
func (c *Collector) Full() bool { return len(c.batches) >= maxBatches }

// Batches returns all that has been added. They stay valid until the next Add after Reset.
func (c *Collector) Batches() []Batch {
	c.seal()
	return c.batches
}

// Truncate keeps only the first n of the Batches.
func (c *Collector) Truncate(n int) { c.batches = c.batches[:n] }

// Reset forgets the batches.
func (c *Collector) Reset() {
	c.batches, c.open = c.batches[:0], Batch{}
	c.cells, c.goals, c.runs = c.cells[:0], c.goals[:0], c.runs[:0]
	c.lines, c.shapes, c.rows = c.lines[:0], c.shapes[:0], c.rows[:0]
}

// Lanes returns where the cells of one more board go, and those of its goal if
// withGoal is set, puzzle.Lanes bytes apart. The board counts once Accept is called.
func (c *Collector) Lanes(shape puzzle.Shape, withGoal bool) (board, goal []uint8) {
	if shape != c.open.Shape {
		c.admit(shape)
	}
	open := &c.open
	group := uint(open.Len) / puzzle.Lanes * puzzle.Lanes * uint(open.Cells)
	lane := group + uint(open.Len)%puzzle.Lanes
	if lane == group {
		size := int(group) + puzzle.Lanes*open.Cells
		c.cells, open.Data = extend(c.cells, open.Data, size)
		if withGoal {
			c.goals, open.Goals.Data = extend(c.goals, open.Goals.Data, size)
		}
	}
	if withGoal {
		goal = open.Goals.Data[lane:]
	}
	return open.Data[lane:], goal
}

// extend makes tail, which lies just past the length of buffer, size bytes long.
func extend(buffer, tail []byte, size int) (_, _ []byte) {
	if cap(buffer)-len(buffer) < size {
		buffer = make([]byte, 0, max(2*size, cap(buffer)+cap(buffer)/2))
		copy(buffer[:size], tail)
	}
	return buffer, buffer[len(buffer):][:size]
}

// admit prepares for a board whose size is not that of the open batch.
func (c *Collector) admit(shape puzzle.Shape) {
	if c.mixed && c.open.Len > 0 && shape.Cells() <= c.open.Cells && c.open.Len < mixedBoards {
		return
	}
	// A batch for each change of size would cost more than a batch of mixed sizes.
	mix := 0 < c.open.Len && c.open.Len < puzzle.Lanes
	cells := max(shape.Cells(), c.open.Cells, mixedCells)
	c.seal()
	c.mixed = mix
	if mix {
		c.open.Cells = cells
	} else {
		c.open.Shape, c.open.Cells = shape, shape.Cells()
	}
}

// Accept counts the board that was written to the last Lanes. Its row may be nil.
func (c *Collector) Accept(shape puzzle.Shape, line int64, row *Row) {
	c.open.Len++
	c.lines = append(c.lines, line)
	if c.mixed {
		c.shapes = append(c.shapes, shape)
	}
	if c.hasRows = row != nil; c.hasRows {
		c.rows = append(c.rows, *row)
	}
}

// Add adds one board. Its goal and its row may be nil.
func (c *Collector) Add(shape puzzle.Shape, board, goal puzzle.Board, line int64, row *Row) {
	boardLane, goalLane := c.Lanes(shape, goal != nil)
	for cell, tile := range board {
		boardLane[cell*puzzle.Lanes] = tile
	}
	for cell, tile := range goal {
		goalLane[cell*puzzle.Lanes] = tile
	}
	c.Accept(shape, line, row)
}

// seal makes a batch of the boards that have been added since the last one.
func (c *Collector) seal() {
	b, n := c.open, c.open.Len
	c.open = Batch{}
	if n == 0 {
		return
	}
	size := puzzle.GroupBytes(n, b.Cells)
	b.Data, b.Lines = b.Data[:size], LineList(c.lines[len(c.lines)-n:])
	c.cells = c.cells[:len(c.cells)+size]
	if b.Goals.Data != nil {
		b.Goals = puzzle.Boards{Cells: b.Cells, Len: n, Data: b.Goals.Data[:size]}
		c.goals = c.goals[:len(c.goals)+size]
	}
	if c.mixed {
		b.Shapes = c.shapes[len(c.shapes)-n:]
	}
	if c.hasRows {
		b.Rows, b.Text = c.rows[len(c.rows)-n:], c.Text
	}
	c.batches = append(c.batches, b)
}

// AddWithoutBoard adds a bad board or, if cause is nil, an empty row, and returns its batch. The row may be nil.
func (c *Collector) AddWithoutBoard(cause *fault.Input, row *Row) *Batch {
	c.seal()
	b := Batch{Fault: cause}
	if row != nil {
		c.rows = append(c.rows, *row)
		b.Rows, b.Text = c.rows[len(c.rows)-1:], c.Text
	}
	c.batches = append(c.batches, b)
	return &c.batches[len(c.batches)-1]
}

// RunRoom returns room for the cells of a run, which AddRun then claims.
func (c *Collector) RunRoom(size int) []byte {
	if cap(c.runs)-len(c.runs) < size {
		c.runs = make([]byte, 0, max(size+size/8, cap(c.runs)+size/2))
	}
	return c.runs[len(c.runs):][:size]
}

// RowRoom returns an empty list with room for the rows of a run, which AddRun then claims.
func (c *Collector) RowRoom(n int) []Row {
	c.rows = slices.Grow(c.rows, n)
	return c.rows[len(c.rows):]
}

// AddRun adds boards that a fast path has written to the first size bytes of RunRoom, and any rows in RowRoom.
func (c *Collector) AddRun(run Batch, size int) {
	c.seal()
	c.runs = c.runs[:len(c.runs)+size]
	if run.Rows != nil {
		c.rows, run.Text = c.rows[:len(c.rows)+run.Len], c.Text
	}
	c.batches = append(c.batches, run)
}

// Scratch returns at least size bytes that no batch refers to.
func (c *Collector) Scratch(size int) []byte {
	c.scratch = slices.Grow(c.scratch[:0], size)
	return c.scratch[:size]
}

// Number numbers batches that follow so many boards, and returns the new total.
func Number(batches []Batch, before int64) int64 {
	for i := range batches {
		b := &batches[i]
		b.First = before + 1
		if b.Fault != nil {
			b.Fault.Board = b.First
		}
		before += int64(b.Count())
	}
	return before
}
