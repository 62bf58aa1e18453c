package answer

import (
	"fmt"
	"strings"
	"testing"

	"batch/internal/io"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/solve"
	"batch/internal/sys/simd"
)

// label writes a source's rows back with their moves.
func label(t *testing.T, source *io.Source, byTable bool) string {
	labels := &Labels{Rows: reference.Must(NewRows(source, []string{"moves"}, false)), Fields: []Field{MovesField}}
	request := Request{Need: labels.Need(), Workers: 2, NewWriter: labels.Writers()}
	if !byTable {
		request.NewWriter = func() Writer { return &labelWriter{Labels: labels} }
	}
	var output strings.Builder
	reference.Check(Run(t.Context(), solve.NewEngine(solve.Config{Workers: 2, Kernel: simd.Best()}), source, request, func(c *Chunk) error {
		output.Write(c.Text)
		return nil
	}))
	return output.String()
}

func TestSuffixesEqualLabellingEachRow(t *testing.T) {
	r := reference.Random(1)
	for name, c := range map[string]struct{ head, row, shortRow string }{
		"csv":   {"board,note\n", "%v,%s\r\n", "%v%.0s\n"},
		"jsonl": {"", `{"board": "%v", "note": "%s"}` + "\n", `{"board": "%v%.0s"}` + strings.Repeat(" ", 300) + "\n"},
	} {
		text := []byte(c.head)
		for i := range 3000 {
			row := c.row
			if r.IntN(50) == 0 {
				row = c.shortRow
			}
			text = fmt.Appendf(text, row, reference.Shuffled(r, puzzle.Square(3)), strings.Repeat("abcdefg", 50)[:i%330])
		}
		got, want := label(t, openFile(t, string(text), name), true), label(t, openFile(t, string(text), name), false)
		if got != want || strings.Count(got, "\n") != 3000 {
			t.Errorf("%s: %d bytes, not %d, or other ones", name, len(got), len(want))
		}
	}
}
