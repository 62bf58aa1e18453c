package fastpath

import (
	"slices"
	"testing"

	"batch/internal/fault"
	"batch/internal/format"
	"batch/internal/io/syntax"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/sys/simd"
)

// fixture writes random boards in a layout, and learns the template of the first.
func fixture(shape puzzle.Shape, layout format.Layout, n int, oneBlank bool, kernel simd.Kernel) (Template, []byte) {
	r := reference.Random(1)
	var text []byte
	for range n {
		text = layout.Append(text, shape, reference.Shuffled(r, shape))
	}
	text = slices.Grow(text, Slack)
	sample, field := Sample{Text: text[:len(text)/n], OneBlank: oneBlank}, syntax.Field{Grammar: syntax.Grammar{Shape: shape}}
	field.Parse(sample.Text, fault.Position{Line: 1, Column: 1})
	for i := range field.Tokens.Len() - 1 {
		sample.Cells = field.AppendCells(sample.Cells, field.Tokens.Peek(i))
	}
	return Learn(sample, kernel), text
}

// Each kernel must stop at exactly the board where any one byte is wrong, and
// take only what the grammar takes for the same board.
func TestEveryWrongByteIsCaught(t *testing.T) {
	const boards = 70
	three := puzzle.Square(3)
	for _, c := range []struct {
		shape          puzzle.Shape
		gap, end       string
		oneBlank, warm bool
	}{
		{three, "", "\n", false, false}, {three, " ", "\n", true, false}, {three, " ", "\n", false, false}, {three, "    ", "\n", false, false},
		{three, "      ", "\n", false, false},
		{three, "", "\n", false, true}, {three, "", "\n\n", false, true}, {three, " ", "\n", true, true}, {three, " ", "\n\n", false, true},
		{puzzle.Shape{Rows: 3, Cols: 4}, " ", "\n", false, false}, {puzzle.Square(4), ", ", "\n", false, false},
		{puzzle.Shape{Rows: 2, Cols: 5}, "", "\n", false, false}, {puzzle.Shape{Rows: 7, Cols: 2}, "-", "\n", false, false},
	} {
		for _, kernel := range simd.Available() {
			layout := format.Layout{CellGap: c.gap, RowGap: "\n", Close: c.end, Blank: '#'}
			template, clean := fixture(c.shape, layout, boards, c.oneBlank, kernel)
			size, field := template.Size(), syntax.Field{Grammar: syntax.Grammar{Shape: c.shape}}
			got := puzzle.Boards{Cells: c.shape.Cells(), Data: make([]byte, puzzle.GroupBytes(boards, c.shape.Cells()))}
			lane, b := make([]byte, len(got.Data)), c.shape.Ordered(0)
			// Some kernels change their way once they have seen enough boards.
			for i := 0; c.warm && i <= pairsRepaid; i++ {
				template.Gather(got.Data, clean, size, boards)
			}
			for i := range size * 256 {
				if !c.warm && i%256 == 0 {
					template, _ = fixture(c.shape, layout, 1, c.oneBlank, kernel)
				}
				board := i % 67
				record := clean[board*size:][:size]
				original := record[i/256]
				record[i/256] = byte(i)
				want := board
				if template.Read(lane, record) {
					want = boards
				}
				n := template.Gather(got.Data, clean, size, boards)
				if got.Get(b, board); n != want || n > board && !slices.Equal(b, field.Parse(record, fault.Position{Line: 1}).Board) {
					t.Fatalf("%v takes %d boards, not %d, with %q as %v", kernel, n, want, record, b)
				}
				record[i/256] = original
			}
		}
	}
}

func BenchmarkGather(b *testing.B) {
	const boards = 8192
	for _, shape := range []puzzle.Shape{puzzle.Square(3), {Rows: 3, Cols: 4}, puzzle.Square(4)} {
		for _, kernel := range simd.Available() {
			b.Run(shape.String()+"/"+kernel.String(), func(b *testing.B) {
				template, text := fixture(shape, format.Layout{CellGap: " ", RowGap: "\n", Close: "\n", Blank: '0'}, boards, false, kernel)
				dst := make([]byte, puzzle.GroupBytes(boards, shape.Cells()))
				for b.Loop() {
					if template.Gather(dst, text, template.Size(), boards) != boards {
						b.Fatal("a board was refused")
					}
				}
				reference.ReportPerBoard(b, boards)
			})
		}
	}
}
