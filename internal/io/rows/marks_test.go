package rows

import (
	"bytes"
	"slices"
	"strings"
	"testing"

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
