package gen

import (
	"context"
	"io"
	"runtime"
	"sync/atomic"

	"batch/internal/puzzle"
	"batch/internal/sys/parallel"
)

// chunkCells makes a chunk about 200 KB of text.
const chunkCells = 128 << 10

// chunk is the text of some consecutive cases.
type chunk struct {
	first, cases int64
	text         []byte
}

type chunkMaker struct {
	*Generator
	fast    *template // or nil
	size    int64
	claimed atomic.Int64
}

// Write writes the header and every board. done hears how many each write held.
func (g *Generator) Write(ctx context.Context, w io.Writer, workers int, done func(boards int64)) (workersUsed int, err error) {
	if _, err := w.Write(g.Format.AppendHead(nil, g.Shape, g.Count)); err != nil {
		return 0, err
	}
	maker := &chunkMaker{Generator: g, fast: g.newTemplate(), size: int64(chunkCells / g.Shape.Cells() / g.Format.BoardsPerCase())}
	w, finish := g.Format.Enclose(w)
	workersUsed, err = parallel.Runner[chunk]{
		Workers: workers, Poll: workers <= runtime.GOMAXPROCS(0),
		NewWorker: func() parallel.Worker[chunk] { return maker },
		Deliver: func(c *chunk) error {
			_, err := w.Write(c.text)
			done(c.cases)
			return err
		},
	}.Run(ctx)
	if err != nil {
		return workersUsed, err
	}
	return workersUsed, finish()
}

func (m *chunkMaker) Claim(_ context.Context, c *chunk) parallel.Ticket {
	seq := m.claimed.Add(1) - 1
	c.first = seq * m.size
	c.cases = max(0, min(m.size, m.Count-c.first))
	return parallel.Ticket{Seq: seq, Backlog: c.first+c.cases < m.Count}
}

func (m *chunkMaker) Process(_ context.Context, c *chunk, _ func() error) error {
	if m.fast != nil {
		c.text = m.fast.fill(c.text, c.first, c.cases)
	} else {
		c.text = m.appendCases(c.text[:0], c.first, c.cases)
	}
	if c.first+c.cases >= m.Count {
		return parallel.ErrDone
	}
	return nil
}

// appendCases is the plain way to write cases, at any size.
func (g *Generator) appendCases(text []byte, first, n int64) []byte {
	b, goal := make(puzzle.Board, g.Shape.Cells()), make(puzzle.Board, g.Shape.Cells())
	copy(goal, g.Goal)
	var written puzzle.Board
	if g.Format.Paired {
		written = goal
	}
	for k := first; k < first+n; k++ {
		g.board(k, b, goal)
		text = g.Format.AppendCase(text, g.Shape, b, written)
	}
	return text
}
