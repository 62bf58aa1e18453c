package main

import (
	"math"
	"reflect"
	"testing"

	"batch/internal/reference"
	"batch/internal/solve/beam"
)

func TestEveryWeightIsFitted(t *testing.T) {
	var w beam.Weights
	for _, field := range fieldsOf(&w) {
		*field++
	}
	for field, value := range reflect.ValueOf(w).Fields() {
		if value.Int() != 1 {
			t.Errorf("%s is listed %d times", field.Name, value.Int())
		}
	}
}

func TestFitRecoversTheWeightsBehindItsPairs(t *testing.T) {
	r, want := reference.Random(1), vector{1, -0.5, 0, 0.25}
	pairs := make([]vector, 2000)
	for p := range pairs {
		margin := 0.0
		for i := range terms {
			pairs[p][i] = r.NormFloat64()
			margin += want[i] * pairs[p][i]
		}
		if rivalWins := r.Float64() < 1/(1+math.Exp(margin)); rivalWins {
			pairs[p] = vector{}.minus(pairs[p])
		}
	}
	for i, got := range fit(pairs) {
		if math.Abs(got-want[i]) > 0.15 {
			t.Errorf("weight %d is %.2f, want %.2f", i, got, want[i])
		}
	}
}

func TestBeamsShowThatCrossingsCostThoughTheyIgnoreThem(t *testing.T) {
	const seed, boards, width = 1, 2, 300
	pairs, _, err := observe(beam.Weights{SquareStep: 6, Conflict: 12, EdgeConflict: 12}, seed, boards, width)
	reference.Check(err)
	fitted := fit(pairs)
	if w := rounded(fitted, 6); fitted[0] <= 0 || w.SquareStep != 6 || w.Conflict <= 0 || w.Crossing <= 0 {
		t.Errorf("got %+v from %v", w, fitted)
	}
}
