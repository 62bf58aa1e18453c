package suite

import (
	"testing"

	"batch/internal/format"
	"batch/internal/puzzle"
	"batch/internal/reference"
	"batch/internal/solve"
)

func BenchmarkKinds(b *testing.B) {
	f, _ := format.Named("boj11112")
	spec := Spec{Format: f, Shape: f.Shape, Goal: puzzle.Goal{}.At(f.Shape), PerFile: 100}
	for b.Loop() {
		reference.Must(choose(b.Context(), solve.NewEngine(solve.Config{}), spec))
	}
}
