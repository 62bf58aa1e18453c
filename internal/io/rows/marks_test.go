package rows

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"batch/internal/io/cases"
	"batch/internal/io/fastpath"
	"batch/internal/sys/simd"
)

// plainMarks is a markKernel, a byte at a time.
func plainMarks(text []byte, start, want int) (marks []int32, others int) {
	for ; start < len(text) && len(marks) < want; start += markStep {
		for i, c := range text[start : start+markStep] {
			if c == ',' || c == '\n' || c == '"' {
				marks = append(marks, int32(start+i))
			}
			if c == '\n' || c == '"' {
				others++
			}
		}
	}
	return marks, others
}

func FuzzMarkKernelsEqualALoop(f *testing.F) {
	for gap := range markStep + 2 {
		f.Add([]byte(strings.Repeat(strings.Repeat("\xac", gap)+",\n,\"", 40)), uint8(gap), uint8(3*gap+1))
	}
	f.Fuzz(func(t *testing.T, text []byte, start, want uint8) {
		text = slices.Concat(text, bytes.Repeat([]byte("a,"), markStep))[:len(text)]
		wantMarks, wantOthers := plainMarks(text, int(start), int(want))
		for _, kernel := range simd.Available() {
			find := markKernels.For(kernel)
			if find == nil {
				continue
			}
			room := int(want) + markStep
			marks := make([]int32, room+1)
			n, others := find(marks[:room], text, int(start), int(want), ',', '\n')
			if !slices.Equal(marks[:n], wantMarks) || others != wantOthers || marks[room] != 0 {
				t.Fatalf("%v: got %d and %d others, want %d and %d, in %q", kernel, marks[:n], others, wantMarks, wantOthers, text)
			}
		}
	})
}

// Where a stage ends among the kernel's steps decides which marks past it are listed, and must be left out again.
func TestAStageOfMarksEndsAtItsFirstOddRow(t *testing.T) {
	if markKernels.For(simd.Best()) == nil {
		t.Skip("no kernel finds marks")
	}
	const idBoardNote, good = 3, "1,413726058,a\r\n"
	plan := skeletonCases[idBoardNote].plan
	plan.Guesses = plainGuesses
	p := NewParser(&plan, Options{Kernel: simd.Best()})
	start := func(text string) {
		p.Start(slices.Grow([]byte(text), fastpath.Slack), firstLine)
		p.stage.text = p.text[:len(text)+fastpath.Slack]
	}
	start(strings.Repeat(good, 100))
	p.Parse(new(cases.Collector)) // learns the skeleton

	for _, odd := range []string{"1\n413726058,a\n", "1,413726058\na\n", "1\n413726058\na\n", "1,413726058,a,b\n", "1\"413726058,a\n", "1\"413726058\"a\n"} {
		for before := range 10 {
			for n := before + 1; n < before+10; n++ {
				start(strings.Repeat(good, before) + odd + strings.Repeat(good, 20))
				matched, ok := p.matchUnquoted(p.skeleton, 0, n)
				if hasQuote := strings.Contains(odd, `"`); ok == hasQuote || ok && matched != before {
					t.Fatalf("%q after %d rows, in a stage of %d: %d match, %t", odd, before, n, matched, ok)
				}
			}
		}
	}
}
