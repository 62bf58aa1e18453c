package format

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/sys/simd"
)

func TestSpellerEqualsWording(t *testing.T) {
	r := reference.Random(1)
	for _, word := range []string{"-1", "no", "none", "impossible", "unsolvable", "elevenchars"} {
		w := Wording{Print: Moves, Unsolvable: word}
		for _, n := range []int{0, 1, 17, minBulk, minBulk + 1, 3*minBulk + 5, 3*minBulk + 6} {
			most := []int{99, 99, 254}[n%3]
			moves, want := make([]uint8, n), []byte("before\n")
			for i := range moves {
				a := Answer{Moves: r.IntN([]int{10, most + 1}[r.IntN(2)])}
				if moves[i] = uint8(a.Moves); r.IntN(3) == 0 {
					moves[i], a.Outcome = Unsolved, Unsolvable
				}
				want = w.Append(want, &a)
			}
			for _, kernel := range simd.Available() {
				if got := w.Speller(kernel, most).Append([]byte("before\n"), moves); string(got) != string(want) {
					t.Errorf("%v spells %d answers with %q differently", kernel, n, word)
				}
			}
		}
	}
}

func TestStepsWrapToTheWidth(t *testing.T) {
	w := Wording{Print: Steps, Width: 20}
	a := Answer{Index: 2, Shape: puzzle.Square(2), Board: puzzle.Board{0, 1, 3, 2}, Moves: 2, Path: []byte("rd")}
	want := `
Board 2: 2 moves, rd

start     1 right
┌─────┐   ┌─────┐
│ · 1 │   │ 1 · │
│ 3 2 │   │ 3 2 │
└─────┘   └─────┘

2 down
┌─────┐
│ 1 2 │
│ 3 · │
└─────┘
`
	if got := string(w.Append(nil, &a)); got != want {
		t.Errorf("got\n%s", got)
	}
}

func FuzzJSONKeepsNamesAsText(f *testing.F) {
	f.Add("a\"\\\n\x7f\u009b\U000e0001😀\xff.in")
	f.Fuzz(func(t *testing.T, name string) {
		line := (&Wording{Print: JSONL}).Append(nil, &Answer{File: name, Board: puzzle.Board{1, 2, 3, 0}})
		var object struct{ File string }
		if err := json.Unmarshal(line, &object); err != nil || utf8.ValidString(name) && object.File != name ||
			strings.ContainsFunc(string(line[:len(line)-1]), unicode.IsControl) {
			t.Errorf("%q gives %q: %v", name, line, err)
		}
	})
}

func BenchmarkSpell(b *testing.B) {
	r, moves := reference.Random(1), make([]uint8, 8192)
	for i := range moves {
		moves[i] = []uint8{uint8(r.IntN(32)), Unsolved}[r.IntN(2)]
	}
	for _, kernel := range simd.Available() {
		b.Run(kernel.String(), func(b *testing.B) {
			speller, text := (&Wording{Print: Moves, Unsolvable: "impossible"}).Speller(kernel, 31), []byte(nil)
			for b.Loop() {
				text = speller.Append(text[:0], moves)
			}
			reference.ReportPerBoard(b, len(moves))
		})
	}
}
