package gen

import (
	"context"
	"fmt"
	stdio "io"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/puzzle"
)

// chunkCells makes a chunk about 100 KB of text.
const chunkCells = 64 << 10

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
	turn := io.NewTurn(workers)
	var claimed atomic.Int64
	for range workers {
		group.Go(func() error {
			var text []byte
			for chunk := claimed.Add(1) - 1; chunk < chunks; chunk = claimed.Add(1) - 1 {
				n := min(size, g.Count-chunk*size)
				text = g.appendCases(text[:0], chunk*size, n)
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

func (g *Generator) appendCases(text []byte, first, n int64) []byte {
	var room [2 * puzzle.MaxCells]uint8
	b, goal := room[:g.Shape.Cells()], room[puzzle.MaxCells:][:g.Shape.Cells()]
	copy(goal, g.Goal)
	p := newPrinter(g.Format.Layout.For(g.Shape), g.Shape)
	for k := first; k < first+n; k++ {
		g.board(k, b, goal)
		if text = p.append(text, b); g.Format.Paired {
			text = p.append(text, goal)
		}
	}
	return text
}

// printer is the fast path of Layout.Append: where tiles have one digit, every
// board is the same text but for the cells.
type printer struct {
	layout  format.Layout
	shape   puzzle.Shape
	size    int // 0 if boards have no such text
	text    [stencilSize]byte
	offsets [16]uint8
	chars   [16]byte
}

const stencilSize = 32

func newPrinter(layout format.Layout, shape puzzle.Shape) *printer {
	p := &printer{layout: layout, shape: shape}
	sample := layout.Append(nil, shape, shape.Ordered(0))
	if !shape.OneDigit() || len(sample) > stencilSize {
		return p
	}
	p.size = copy(p.text[:], sample)
	at := 0
	for cell := range shape.Cells() {
		at += len(layout.Before(shape, cell))
		p.offsets[cell], p.chars[cell] = uint8(at), sample[at]
		at++
	}
	return p
}

func (p *printer) append(dst []byte, b puzzle.Board) []byte {
	if p.size == 0 {
		return p.layout.Append(dst, p.shape, b)
	}
	dst = slices.Grow(dst, stencilSize)
	record := (*[stencilSize]byte)(dst[len(dst):][:stencilSize])
	*record = p.text
	for cell, tile := range b {
		record[p.offsets[cell%16]%stencilSize] = p.chars[tile%16]
	}
	return dst[:len(dst)+p.size]
}
