// Fitbeam fits the weights of the beam search's score, and prints them beside those in use.
//
// It runs beams on random boards of 5x5 to 7x7. At each level, the board that led to
// the goal should score below the rest. Logistic regression finds the weights under
// which that is likeliest. Better weights lead to other paths, so it repeats.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"batch/internal/puzzle"
	"batch/internal/solve/beam"
)

const terms = 11

// vector has a number for each weight.
type vector [terms]float64

func (v vector) minus(other vector) vector {
	for i := range v {
		v[i] -= other[i]
	}
	return v
}

func fieldsOf(w *beam.Weights) [terms]*int {
	return [terms]*int{
		&w.SquareStep, &w.Diagonal, &w.Corner, &w.NearlyHome, &w.HomeEdge, &w.CellEdge, &w.FarHome,
		&w.Conflict, &w.EdgeConflict, &w.Difference, &w.Crossing,
	}
}

func main() {
	seed := flag.Uint64("seed", 1, "of the random boards")
	boards := flag.Int("boards", 60, "in each round")
	width := flag.Int("width", 500, "of the beams")
	rounds := flag.Int("rounds", 2, "of searching and fitting")
	flag.Parse()

	w := beam.DefaultWeights()
	for round := 0; ; round++ {
		// Every round has the same boards, so that the lengths can be compared.
		pairs, lengths, err := observe(w, *seed, *boards, *width)
		if err != nil || len(pairs) == 0 {
			log.Fatalf("nothing to fit: %d beams arrived, error %v", len(lengths), err)
		}
		fmt.Printf("round %d: %+v\n\t%d of %d beams arrive, in %.1f moves on average\n", round, w, len(lengths), *boards, mean(lengths))
		if round >= *rounds {
			return
		}
		w = rounded(fit(pairs), w.SquareStep)
	}
}

// observe runs some beams. It returns the lengths of those that arrive, and pairs
// of boards from their levels: a rival's counts less those of the board on the path.
func observe(w beam.Weights, seed uint64, boards, width int) (pairs []vector, lengths []float64, err error) {
	const rivals = 2 // at each level
	for i := range boards {
		random := rand.New(rand.NewPCG(seed, uint64(i)))
		shape := puzzle.Square(5 + i%3)
		goal := shape.Ordered(shape.Cells() - 1)
		levels, err := w.Trace(context.Background(), shape, randomBoard(random, shape, goal), goal, width)
		if err != nil {
			return nil, nil, err
		}
		if levels != nil {
			lengths = append(lengths, float64(len(levels)))
		}
		count := counter(w, shape, goal)
		for _, level := range levels {
			onPath := count(level.OnPath)
			for range rivals {
				rival := count(level.Boards[random.IntN(len(level.Boards))])
				pairs = append(pairs, rival.minus(onPath))
			}
		}
	}
	return pairs, lengths, nil
}

func randomBoard(random *rand.Rand, shape puzzle.Shape, goal puzzle.Board) puzzle.Board {
	b := shape.Ordered(0)
	random.Shuffle(len(b), func(i, j int) { b[i], b[j] = b[j], b[i] })
	if shape.Parity(b) != shape.Parity(goal) {
		b.SwapTiles()
	}
	return b
}

// counter returns how often a board's score counts each weight, which is what the score gains when that rises by one.
func counter(w beam.Weights, shape puzzle.Shape, goal puzzle.Board) func(puzzle.Board) vector {
	score := w.Score(shape, goal)
	var raisedScores [terms]func(puzzle.Board) int
	for i := range raisedScores {
		raised := w
		*fieldsOf(&raised)[i]++
		raisedScores[i] = raised.Score(shape, goal)
	}
	return func(b puzzle.Board) (counts vector) {
		before := score(b)
		for i, raised := range raisedScores {
			counts[i] = float64(raised(b) - before)
		}
		return counts
	}
}

// fit minimises the sum of log(1 + exp(-w·pair)), by Newton's method in one weight at a time.
func fit(pairs []vector) (w vector) {
	const sweeps = 200
	const ridge = 1 // keeps a weight finite if the pairs say little about it
	margins := make([]float64, len(pairs))
	for step := range sweeps * terms {
		i := step % terms
		slope, curvature := ridge*w[i], float64(ridge)
		for p := range pairs {
			wrong := 1 / (1 + math.Exp(margins[p])) // the chance that the rival is preferred
			slope -= wrong * pairs[p][i]
			curvature += wrong * (1 - wrong) * pairs[p][i] * pairs[p][i]
		}
		change := -slope / curvature
		w[i] += change
		for p := range pairs {
			margins[p] += change * pairs[p][i]
		}
	}
	return w
}

// rounded scales fitted weights to a given first one. The beam's tables have no room for negative costs.
func rounded(fitted vector, first int) (w beam.Weights) {
	for i, field := range fieldsOf(&w) {
		*field = max(0, int(math.Round(fitted[i]/fitted[0]*float64(first))))
	}
	return w
}

func mean(values []float64) (m float64) {
	for _, value := range values {
		m += value / float64(len(values))
	}
	return m
}
