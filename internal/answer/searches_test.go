package answer

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"batch/internal/format"
	"batch/internal/io"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/solve"
	"batch/internal/sys/simd"
)

// openFile opens a text as a file, whose size is known.
func openFile(t *testing.T, text, formatName string) *io.Source {
	path := filepath.Join(t.TempDir(), "in")
	write(path, text)
	file := reference.Must(os.Open(path))
	t.Cleanup(func() { reference.Check(file.Close()) })
	options := io.Options{KeepRows: true}
	options.Format, _ = format.Named(formatName)
	return reference.Must(io.Open(file, options))
}

// wordy gives each part an answer of a fixed size, and counts them.
type wordy struct {
	size  int
	parts atomic.Int64
}

func (w *wordy) Append(text []byte, _ *Part) []byte {
	w.parts.Add(1)
	return append(text, make([]byte, w.size)...)
}

func TestWhatWaitsBehindASlowBoardIsBoundedInBytes(t *testing.T) {
	const rows, long = 100, 300 << 10
	for _, c := range []struct{ rowSize, answerSize int }{{long, 1}, {1, long}} {
		source := openFile(t, "board,note\n"+strings.Repeat(nearly(1)+","+strings.Repeat("a", c.rowSize)+"\n", rows), "csv")
		writer, ahead, delivered := &wordy{size: c.answerSize}, int64(0), 0
		request := Request{Need: Need{Moves: true}, Workers: 2, NewWriter: func() Writer { return writer }}
		reference.Check(Run(t.Context(), solve.NewEngine(solve.Config{Workers: 2}), source, request, func(chunk *Chunk) error {
			// The first stands for the slow board, until the others have gone as far as they can.
			for delivered == 0 && (ahead < 10 || ahead != writer.parts.Load()) {
				ahead = writer.parts.Load()
				time.Sleep(50 * time.Millisecond)
			}
			delivered += len(chunk.Text)
			return nil
		}))
		if ahead > maxWaiting/long+3 || delivered != rows*c.answerSize {
			t.Errorf("%+v: %d rows were ahead, and %d bytes delivered", c, ahead, delivered)
		}
	}
}

// solveFile returns the moves of each board, and the tables that were built for them.
func solveFile(t *testing.T, text, formatName string) (moves []int, tables int, err error) {
	e := solve.NewEngine(solve.Config{Workers: 2, Kernel: simd.Best()})
	defer e.Tables.Close()
	request := Request{OwnGoals: true, Need: Need{Moves: true}, Workers: 2, KeepParts: true}
	err = Run(t.Context(), e, openFile(t, text, formatName), request, func(c *Chunk) error {
		for _, p := range c.Parts {
			for i := range p.Len {
				moves = append(moves, p.Result(i).Moves)
			}
		}
		return nil
	})
	return moves, e.Tables.Stats().Tables, err
}

func slashed(shape puzzle.Shape, b puzzle.Board) string {
	return string(format.Slashed.Append(nil, shape, b))
}

func TestEasyRowsOfManySizesAndGoalsNeedNoTables(t *testing.T) {
	r, text := reference.Random(1), []byte("board,goal\n")
	sizes := strings.Fields("3x4 2x6 2x7 4x4 2x10 4x5 3x7 5x5")
	for i := range 2400 {
		shape := reference.Must(puzzle.ParseShape(sizes[i%len(sizes)]))
		scramble := func() string {
			return slashed(shape, reference.Scrambled(r, shape, shape.Ordered(shape.Cells()-1), 14))
		}
		text = fmt.Appendf(text, "%s,%s\n", scramble(), scramble())
	}
	if moves, tables, err := solveFile(t, string(text), "csv"); len(moves) != 2400 || tables > 0 || err != nil {
		t.Errorf("%d answers, with %d tables: %v", len(moves), tables, err)
	}
}

func TestBoardsOfOtherSizesPayForNoTables(t *testing.T) {
	if testing.Short() {
		t.Skip()
	}
	const smallFifteenTables = 3
	r, text := reference.Random(1), ""
	for range 100 {
		text += reference.Scrambled(r, fifteen, fifteen.Ordered(15), 500).String() + "\n"
	}
	text += strings.Repeat("4 1 3 7 2 6 0 5 8\n", 1_000_000)
	if moves, tables, err := solveFile(t, text, "lines"); len(moves) != 1_000_100 || moves[100] != 6 || tables > smallFifteenTables+1 || err != nil {
		t.Errorf("%d answers, with %d tables: %v", len(moves), tables, err)
	}
	// Read as one size, it ends at the first small board.
	if moves, tables, err := solveFile(t, text, "auto"); len(moves) != 100 || tables > smallFifteenTables || err == nil {
		t.Errorf("%d answers, with %d tables: %v", len(moves), tables, err)
	}
}

func TestWorkThatIsComingBringsTablesEarly(t *testing.T) {
	shape := puzzle.Shape{Rows: 4, Cols: 5}
	board := reference.Scrambled(reference.Random(3), shape, shape.Ordered(19), 30)
	for _, formatName := range []string{"auto", "lines"} {
		e := solve.NewEngine(solve.Config{Workers: 1, Kernel: simd.Best()})
		var nodes []int64
		source := openFile(t, strings.Repeat(slashed(shape, board)+"\n", 4000), formatName)
		reference.Check(Run(t.Context(), e, source, Request{Need: Need{Moves: true}, Workers: 1, KeepParts: true}, func(c *Chunk) error {
			nodes = append(nodes, c.Parts[0].Result(0).Nodes)
			return nil
		}))
		// The work done alone would bring them after 600,000 states.
		without := slices.IndexFunc(nodes, func(n int64) bool { return n != nodes[0] })
		if without < 0 || int64(without)*nodes[0] > 200_000 {
			t.Errorf("%s: %d boards of %d states were searched without tables", formatName, without, nodes[0])
		}
	}
}

func TestManyBoardsOfTwelveCellsAreTakenInBulk(t *testing.T) {
	const boards = 50_000
	for _, formatName := range []string{"auto", "lines"} {
		e, chunks := solve.NewEngine(solve.Config{Workers: 1}), 0
		source := openFile(t, strings.Repeat("2 1 3 4/5 6 7 8/9 10 11 0\n", boards), formatName)
		reference.Check(Run(t.Context(), e, source, Request{Need: Need{Moves: true}, Workers: 1}, func(*Chunk) error { chunks++; return nil }))
		if most := map[bool]int{true: 100, false: 10_100}[source.HasOneSize()]; chunks > most || e.Tables.Stats().Tables > 0 {
			t.Errorf("%s: unsolvable boards came in %d chunks, with %d tables", formatName, chunks, e.Tables.Stats().Tables)
		}
	}
}

func TestACompleteTableTakesOverFromTheSearchAndChangesNoAnswer(t *testing.T) {
	if testing.Short() {
		t.Skip()
	}
	r, shape := reference.Random(1), puzzle.Shape{Rows: 2, Cols: 6}
	near, text, want := reference.Search(shape, shape.Ordered(11), 12), "", []int{}
	for i := range 600 {
		if i == 300 {
			text, want = text+"0 6 4 3 8 1/11 5 10 9 2 7\n", append(want, 80)
		}
		b := near.Boards[r.IntN(len(near.Boards))]
		text += slashed(shape, b) + "\n413726058\n123456708\n"
		want = append(want, near.Distance(b), 6, 1)
	}
	moves, tables, err := solveFile(t, text, "lines")
	if fmt.Sprint(moves) != fmt.Sprint(want) || tables != 2 || err != nil {
		t.Errorf("%d tables and %v, or other answers", tables, err)
	}
}
