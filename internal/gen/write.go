package gen

import (
	"context"
	"fmt"
	stdio "io"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/puzzle"
)

// chunkCells makes a chunk about 200 KB of text.
const chunkCells = 128 << 10

// Write writes the header and every board. done hears how many each write held.
func (g *Generator) Write(ctx context.Context, w stdio.Writer, workers int, done func(boards int64)) error {
	var err error
	switch g.Format.Header {
	case format.Count:
		_, err = fmt.Fprintln(w, g.Count)
	case format.Side:
		_, err = fmt.Fprintln(w, g.Shape.Rows)
	}
	if err != nil {
		return err
	}
	size := int64(chunkCells / g.Shape.Cells() / g.Format.BoardsPerCase())
	chunks := (g.Count-1)/size + 1
	workers = int(max(1, min(int64(workers), chunks)))
	group, ctx := errgroup.WithContext(ctx)
	turn := io.NewTurn(workers, workers <= runtime.GOMAXPROCS(0))
	var claimed atomic.Int64
	fast := g.newStencil()
	for range workers {
		group.Go(func() error {
			var text []byte
			for chunk := claimed.Add(1) - 1; chunk < chunks; chunk = claimed.Add(1) - 1 {
				n := min(size, g.Count-chunk*size)
				if fast != nil {
					text = fast.fill(text, chunk*size, n)
				} else {
					text = g.appendCases(text[:0], chunk*size, n)
				}
				if !turn.Wait(chunk, ctx.Done()) {
					return ctx.Err()
				}
				if _, err := w.Write(text); err != nil {
					return err
				}
				done(n)
				turn.Pass()
			}
			return nil
		})
	}
	return group.Wait()
}

// appendCases is the plain way to write cases, at any size.
func (g *Generator) appendCases(text []byte, first, n int64) []byte {
	b, goal, layout := make(puzzle.Board, g.Shape.Cells()), make(puzzle.Board, g.Shape.Cells()), g.Format.Layout.For(g.Shape)
	copy(goal, g.Goal)
	for k := first; k < first+n; k++ {
		g.board(k, b, goal)
		if text = layout.Append(text, g.Shape, b); g.Format.Paired {
			text = layout.Append(text, g.Shape, goal)
		}
	}
	return text
}
